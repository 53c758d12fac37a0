package dev.carryover.model;

import dev.carryover.Entry;
import dev.carryover.Turn;
import dev.carryover.text.ErrorSignature;
import dev.carryover.text.Texts;

/// One turn of an [Outline]. Its text is on one line, so it cannot imitate another turn's label.
///
/// @param entry the turn
/// @param type the turn's part in the session
/// @param textTokens the token count of the complete text
record OutlineLine(Entry entry, Type type, int textTokens) {
  private static final int LABEL_TOKENS = 7;

  /// A shorter excerpt of a longer text is unreadable.
  private static final int MIN_EXCERPT_TOKENS = 24;

  /// The part of a turn in the session.
  enum Type {
    USER("u", "USER", 1.5, 2_000),
    APPROVAL("u", "USER APPROVED", 1, 300),
    QUESTION("a", "AGENT ASKED", 1, 300),
    PLAN("a", "AGENT'S PLAN", 1.5, 1_200),
    /// The agent's last reply before the user's next turn.
    CONCLUSION("a", "AGENT", 1, 1_500),
    /// An earlier reply that explains something.
    FINDING("a", "AGENT", 0.35, 600),
    /// An earlier reply that only announces the next step.
    NARRATION("a", "AGENT", 0.03, 45),
    FAILURE("t", "FAILED", 0.45, 160),
    /// A command that succeeded shortly after a failure.
    COMMAND("t", "SUCCEEDED", 0.16, 50),
    /// A file that was changed shortly after a failure.
    EDIT("t", "EDITED", 0.12, 30),
    AUTOMATION("x", "SCRIPT, NOT THE USER", 0.2, 150);

    private final String idPrefix;
    private final String label;
    private final double weight;
    private final int maxTokens;

    Type(String idPrefix, String label, double weight, int maxTokens) {
      this.idPrefix = idPrefix;
      this.label = label;
      this.weight = weight;
      this.maxTokens = maxTokens;
    }
  }

  static OutlineLine of(Entry entry, Type type) {
    String text = type == Type.FAILURE ? entry.text() : entry.turn().text();
    return new OutlineLine(entry, type, Texts.estimateTokenCount(text));
  }

  /// Returns the line's token count at `detailLevel`, or 0 if it is then omitted.
  ///
  /// @param detailLevel the token limit of a [Type#CONCLUSION]; other types get a multiple of it
  int countTokens(int detailLevel) {
    int limit = getTokenLimit(detailLevel);
    return limit < MIN_EXCERPT_TOKENS ? 0 : LABEL_TOKENS + Math.min(textTokens, limit);
  }

  String formatId(int number) {
    return type.idPrefix + number;
  }

  String formatLine(String id, int detailLevel) {
    int limit = getTokenLimit(detailLevel);
    Turn turn = entry.turn();
    String text =
        switch (type) {
          case FAILURE -> formatFailure(turn, limit);
          case COMMAND, EDIT -> truncateLine(turn.text(), limit);
          default -> TextCondenser.condenseMessage(turn.text(), limit);
        };
    return "[" + id + "] " + type.label + ": " + text;
  }

  private int getTokenLimit(int detailLevel) {
    return (int) Math.min(type.maxTokens, type.weight * detailLevel);
  }

  /// Returns the command and its output, or the output's error line and as much else as fits.
  private static String formatFailure(Turn failure, int maxTokens) {
    String command = truncateLine(failure.text(), maxTokens / 3);
    int outputTokens = maxTokens - Texts.estimateTokenCount(command);
    String output = truncateLine(failure.detail(), outputTokens);
    String errorLine = ErrorSignature.extractExcerpt(failure.detail());
    if (!output.contains(errorLine) && Texts.estimateTokenCount(failure.detail()) > outputTokens) {
      output =
          truncateLine(errorLine, outputTokens / 2)
              + " … "
              + truncateLine(failure.detail(), outputTokens / 2);
    }
    return command + " => " + output;
  }

  private static String truncateLine(String text, int maxTokens) {
    return TextCondenser.truncateMiddle(Texts.collapseWhitespace(text), maxTokens);
  }
}
