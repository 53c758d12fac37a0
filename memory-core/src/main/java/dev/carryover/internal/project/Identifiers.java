package dev.carryover.internal.project;

import java.util.LinkedHashSet;
import java.util.Set;

/// Finds the identifiers of source code in prose.
final class Identifiers {
  private static final int MIN_LENGTH = 3;

  private Identifiers() {}

  /// Returns the names in each backtick span that is one name or call, such as `Cart.total()`, and
  /// each other word in lower camel case or snake case. Parts of file paths are excluded.
  static Set<String> findIdentifiers(String text) {
    Set<String> identifiers = new LinkedHashSet<>();
    String[] spans = text.split("`", -1);
    for (int index = 0; index < spans.length; index++) {
      boolean isQuoted = index % 2 == 1 && index < spans.length - 1;
      if (isQuoted && isNameOrCall(spans[index])) {
        addWords(spans[index].split("\\(", -1)[0], true, identifiers);
      } else {
        for (String token : spans[index].split(" ", -1)) {
          if (!token.contains("/")) {
            addWords(token, false, identifiers);
          }
        }
      }
    }
    return identifiers;
  }

  private static boolean isNameOrCall(String span) {
    for (int i = 0; i < span.length() && span.charAt(i) != '('; i++) {
      if (!isWordCharacter(span.charAt(i)) && ".:#@".indexOf(span.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  private static void addWords(String text, boolean isQuoted, Set<String> identifiers) {
    for (int start = 0; start < text.length(); start++) {
      String word = text.substring(start, findWordEnd(text, start));
      if (word.length() >= MIN_LENGTH
          && !Character.isDigit(word.charAt(0))
          && (isQuoted || hasIdentifierShape(word))) {
        identifiers.add(word);
      }
      start += word.length();
    }
  }

  /// Product names such as GitHub, iPhone and macOS do not have this shape.
  private static boolean hasIdentifierShape(String word) {
    for (int i = 1; i < word.length() - 1; i++) {
      boolean startsCamelCasePart =
          i > 1
              && Character.isLowerCase(word.charAt(0))
              && Character.isUpperCase(word.charAt(i))
              && Character.isLowerCase(word.charAt(i + 1));
      if (startsCamelCasePart || word.charAt(i) == '_') {
        return true;
      }
    }
    return false;
  }

  /// Returns the index after the word at `start`, which is `start` if no word is there.
  static int findWordEnd(String text, int start) {
    int end = start;
    while (end < text.length() && isWordCharacter(text.charAt(end))) {
      end++;
    }
    return end;
  }

  private static boolean isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  }
}
