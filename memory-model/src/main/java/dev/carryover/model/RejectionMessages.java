package dev.carryover.model;

import java.util.regex.Pattern;

/// Recognizes the error messages with which servers and CLIs reject a particular input. Any other
/// error is treated as an outage, which retains the turns.
final class RejectionMessages {
  private static final Pattern REJECTION_PATTERN =
      Pattern.compile(
          String.join(
              "|",
              "(prompt|input) is too long",
              "context.(window|length|size)",
              "input token count",
              "output token maximum",
              "max_output_tokens",
              "content.(filter|policy|management)",
              "invalid.prompt",
              "flagged"),
          Pattern.CASE_INSENSITIVE);

  private RejectionMessages() {}

  /// Returns true if `message` reports that the input was refused or too long, or that the response
  /// was truncated.
  static boolean isRejection(String message) {
    return REJECTION_PATTERN.matcher(message).find();
  }
}
