package dev.carryover.internal.inject;

import dev.carryover.text.Texts;
import org.jspecify.annotations.Nullable;

/// The text that an agent has loaded by itself, such as its instruction files.
final class LoadedInstructions {
  /// A sentence of this length that occurs inside another is the same statement, not part of its
  /// negation.
  private static final int MIN_SUBSTRING_MATCH_LENGTH = 25;

  private final String text;
  private @Nullable String normalizedText;

  LoadedInstructions(String text) {
    this.text = text;
  }

  /// Returns true if each sentence of `statement` occurs in the instructions.
  boolean containsStatement(String statement) {
    if (text.isEmpty()) {
      return false;
    }
    if (normalizedText == null) {
      normalizedText = normalizeSentences(text);
    }
    for (String sentence : Texts.splitSentences(statement)) {
      String normalizedSentence = normalizeSentences(sentence);
      if (!normalizedText.contains(
          normalizedSentence.length() < MIN_SUBSTRING_MATCH_LENGTH
              ? normalizedSentence
              : normalizedSentence.substring(1, normalizedSentence.length() - 1))) {
        return false;
      }
    }
    return true;
  }

  /// Returns the letters and digits of `text` in lower case, with '|' around each line and
  /// sentence.
  private static String normalizeSentences(String text) {
    StringBuilder normalized = new StringBuilder(text.length() + 2).append('|');
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : '\n';
      if (Character.isLetterOrDigit(c)) {
        normalized.append(Character.toLowerCase(c));
      } else if ("\n.!?。！？".indexOf(c) >= 0 && normalized.charAt(normalized.length() - 1) != '|') {
        normalized.append('|');
      }
    }
    return normalized.toString();
  }
}
