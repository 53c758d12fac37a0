package dev.carryover.text;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/// Finds the ranges of a text that produce matching terms. [Analyzer] cannot report offsets, since
/// it reads a normalized copy, so each word is analyzed separately.
final class MatchFinder {
  private final String text;
  private final Predicate<String> termFilter;
  private final BitSet matchedChars = new BitSet();

  private MatchFinder(String text, Predicate<String> termFilter) {
    this.text = text;
    this.termFilter = termFilter;
  }

  /// Returns the ranges of `text` that have a term that passes `termFilter`, and of those of its
  /// `words` that pass `wordFilter`.
  static List<TextRange> findMatches(
      String text, List<Word> words, Predicate<String> termFilter, Predicate<Word> wordFilter) {
    MatchFinder finder = new MatchFinder(text, termFilter);
    for (Word word : words) {
      if (wordFilter.test(word) || finder.hasMatchingTerm(word.start(), word.end())) {
        finder.matchedChars.set(word.start(), word.end());
      }
    }
    finder.markIdentifiers(words);
    finder.markUnspacedCharacters();
    return finder.listRanges();
  }

  /// Marks each identifier that matches only as a unit, as `upload_client` does `uploadclient`.
  private void markIdentifiers(List<Word> words) {
    for (int i = 0; i < words.size(); i++) {
      int first = i;
      while (i + 1 < words.size() && isJoined(words.get(i), words.get(i + 1))) {
        i++;
      }
      int start = words.get(first).start();
      int end = words.get(i).end();
      if (i > first && matchedChars.get(start, end).isEmpty() && hasMatchingTerm(start, end)) {
        matchedChars.set(start, end);
      }
    }
  }

  private boolean isJoined(Word word, Word nextWord) {
    return nextWord.start() == word.end() + 1 && "._-".indexOf(text.charAt(word.end())) >= 0;
  }

  private void markUnspacedCharacters() {
    int previousStart = -1;
    for (int start = 0; start < text.length(); ) {
      int end = start + Character.charCount(text.codePointAt(start));
      boolean isUnspaced = Analyzer.isUnspacedScript(text.codePointAt(start));
      if (isUnspaced && previousStart >= 0 && termFilter.test(text.substring(previousStart, end))) {
        matchedChars.set(previousStart, end);
      } else if (isUnspaced && hasMatchingTerm(start, end)) {
        matchedChars.set(start, end);
      }
      previousStart = isUnspaced ? start : -1;
      start = end;
    }
  }

  private boolean hasMatchingTerm(int start, int end) {
    return Analyzer.extractTerms(text.substring(start, end)).stream().anyMatch(termFilter);
  }

  private List<TextRange> listRanges() {
    List<TextRange> ranges = new ArrayList<>();
    for (int start = matchedChars.nextSetBit(0); start >= 0; ) {
      int end = matchedChars.nextClearBit(start);
      ranges.add(new TextRange(start, end));
      start = matchedChars.nextSetBit(end);
    }
    return List.copyOf(ranges);
  }
}
