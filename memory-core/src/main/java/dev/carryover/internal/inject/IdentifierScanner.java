package dev.carryover.internal.inject;

import dev.carryover.text.Texts;
import java.util.LinkedHashSet;
import java.util.Set;

/// Finds the identifiers and file names in prose. A hook loads it, so it uses no regular
/// expression.
final class IdentifierScanner {
  private static final int MAX_SCANNED_LENGTH = 2_000;
  private static final int MIN_LENGTH = 4;

  private IdentifierScanner() {}

  /// Returns the words of `text` that are in camel case or snake case or have a file extension,
  /// without their directories.
  static Set<String> findIdentifiers(String text) {
    return scanWords(text, false);
  }

  /// Returns the identifiers of `text`, and the capitalized words that do not start a sentence.
  static Set<String> findNames(String text) {
    return scanWords(text, true);
  }

  private static Set<String> scanWords(String fullText, boolean includeCapitalized) {
    String text = Texts.truncate(fullText, MAX_SCANNED_LENGTH);
    Set<String> words = new LinkedHashSet<>();
    for (int start = 0; start < text.length(); start++) {
      int end = findWordEnd(text, start);
      String word = text.substring(start, end);
      if (word.length() >= MIN_LENGTH
          && Character.isLetter(word.charAt(0))
          && !text.startsWith("/", end)
          && (isIdentifier(word) || (includeCapitalized && isProperNoun(text, start)))) {
        words.add(word);
      }
      start = end;
    }
    return words;
  }

  private static int findWordEnd(String text, int start) {
    int end = start;
    while (isAlphanumericAt(text, end)
        || (end > start
            && isAlphanumericAt(text, end + 1)
            && "._-".indexOf(text.charAt(end)) >= 0)) {
      end++;
    }
    return end;
  }

  private static boolean isAlphanumericAt(String text, int offset) {
    return offset < text.length()
        && text.charAt(offset) < 0x80
        && Character.isLetterOrDigit(text.charAt(offset));
  }

  private static boolean isIdentifier(String word) {
    for (int i = 1; i + 1 < word.length(); i++) {
      char c = word.charAt(i);
      if (c == '_'
          || (c == '.' && Character.isLetter(word.charAt(i + 1)))
          || (Character.isUpperCase(c) && Character.isLowerCase(word.charAt(i - 1)))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isProperNoun(String text, int start) {
    return start >= 2
        && text.charAt(start - 1) == ' '
        && Character.isLowerCase(text.charAt(start - 2))
        && Character.isUpperCase(text.charAt(start))
        && Character.isLowerCase(text.charAt(start + 1));
  }
}
