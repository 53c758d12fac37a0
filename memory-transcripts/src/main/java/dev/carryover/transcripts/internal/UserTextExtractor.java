package dev.carryover.transcripts.internal;

import dev.carryover.text.MarkupStripper;
import java.util.List;
import java.util.StringJoiner;

/// Separates user-authored text from the text that an agent's client, or a front end that drives
/// the client, adds to the same message.
public final class UserTextExtractor {
  /// Prefixes of messages that the client generates entirely.
  private static final List<String> GENERATED_TEXT_PREFIXES =
      List.of(
          "<task-notification",
          "<command-",
          "<local-command-",
          "<bash-",
          "<teammate-message",
          "<user-prompt-submit-hook",
          "<hook_prompt",
          "<subagent_notification",
          "<turn_aborted",
          "<environment_context",
          "<user_shell_command",
          "<session_context",
          "<state_snapshot",
          "<heartbeat",
          "<codex_delegation",
          "<realtime_delegation",
          "[Request interrupted by user",
          "This session is being continued from a previous conversation",
          "Caveat: The messages below were generated",
          "Operation stopped by hook:",
          "Stop hook feedback:",
          "Background execution update:\n",
          "The user wants to clarify these questions.");

  /// The namespaces of the elements that programs insert next to the user's text, as in
  /// `system-reminder`, `system_instruction` and `ide_selection`.
  private static final List<String> INJECTED_ELEMENT_PREFIXES =
      List.of("system-", "system_", "ide_", "ide-", "hook_", "environment_");

  /// Prefixes of messages in which the client's instructions surround a `user_input` element.
  private static final List<String> STEERING_PREFIXES =
      List.of("User steering update:\n", "User hints:\n");

  private UserTextExtractor() {}

  /// Returns the user-authored text of the message `parts`, joined by line breaks; often empty.
  public static String extractUserText(List<String> parts) {
    StringJoiner userText = new StringJoiner("\n");
    for (String part : parts) {
      String partText = extractUserText(part);
      if (!partText.isBlank()) {
        userText.add(partText);
      }
    }
    return userText.toString();
  }

  /// Returns the user-authored part of `text`.
  public static String extractUserText(String text) {
    String remainingText =
        text.indexOf('<') < 0
            ? text
            : MarkupStripper.stripClosedElements(
                text, name -> startsWithAny(name, INJECTED_ELEMENT_PREFIXES));
    String strippedText = remainingText.stripLeading();
    if (startsWithAny(strippedText, GENERATED_TEXT_PREFIXES)) {
      return "";
    }
    if (startsWithAny(strippedText, STEERING_PREFIXES) && strippedText.contains("</user_input>")) {
      return MarkupStripper.getElementContent(strippedText, "user_input");
    }
    // A front end that marks the user's text has generated everything around it.
    return strippedText.startsWith("<") && strippedText.contains("</user_query>")
        ? MarkupStripper.getElementContent(strippedText, "user_query")
        : remainingText;
  }

  private static boolean startsWithAny(String text, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (text.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
