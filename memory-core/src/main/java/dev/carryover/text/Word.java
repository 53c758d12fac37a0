package dev.carryover.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// A run of letters and digits in a script with spaces, and its offsets in a text.
///
/// @param isProse false for an acronym, a quoted identifier, an option or a part of a path, none of
///   which is a function word: `MIT`, `-la`, `os.path`
record Word(String text, int start, int end, boolean isProse) {
  /// Returns the words of `text` in order.
  static List<Word> scanWords(String text) {
    List<Word> words = new ArrayList<>();
    for (int start = 0; start < text.length(); start++) {
      int end = start;
      while (Analyzer.isWordCharacterAt(text, end)) {
        end++;
      }
      if (end > start) {
        words.add(new Word(text.substring(start, end), start, end, isProse(text, start, end)));
        start = end;
      }
    }
    return words;
  }

  private static boolean isProse(String text, int start, int end) {
    if (end - start > 1 && Character.isUpperCase(text.charAt(end - 1))) {
      return false;
    }
    if (start > 0 && "`._-/\\$@=".indexOf(text.charAt(start - 1)) >= 0) {
      return false;
    }
    return end == text.length()
        || ("`_/\\(=".indexOf(text.charAt(end)) < 0
            && !(text.charAt(end) == '.' && Analyzer.isWordCharacterAt(text, end + 1)));
  }

  String toLowerCase() {
    return text.toLowerCase(Locale.ROOT);
  }

  boolean isCyrillic() {
    return text.charAt(0) >= 0x400 && text.charAt(0) <= 0x4FF;
  }

  List<String> extractTerms() {
    return Analyzer.extractTerms(text);
  }
}
