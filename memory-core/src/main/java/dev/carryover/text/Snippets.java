package dev.carryover.text;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// Selects the part of a long text that best matches a query.
public final class Snippets {
  private static final int MAX_SCANNED_LENGTH = 20_000;

  private Snippets() {}

  /// Returns `text` on one line if it has at most `maxLength` chars. Otherwise returns the sentence
  /// that contains the most `terms`, and as many following sentences as fit.
  public static String selectSnippet(String text, Set<String> terms, int maxLength) {
    return Texts.truncate(
        Texts.collapseWhitespace(selectPassage(text, terms, Analyzer::extractTerms, maxLength)),
        maxLength);
  }

  /// Returns the snippet for the terms of `matcher`, which also match in inflected forms.
  public static String selectSnippet(String text, QueryMatcher matcher, int maxLength) {
    return Texts.truncate(
        Texts.collapseWhitespace(
            selectPassage(text, matcher.getTerms(), matcher::extractTerms, maxLength)),
        maxLength);
  }

  /// Returns the same passage as [#selectSnippet], with its line breaks.
  public static String extractExcerpt(String text, Set<String> terms, int maxLength) {
    return Texts.truncate(
        selectPassage(text, terms, Analyzer::extractTerms, maxLength).strip(), maxLength);
  }

  /// Returns the excerpt for the terms of `matcher`, which also match in inflected forms.
  public static String extractExcerpt(String text, QueryMatcher matcher, int maxLength) {
    return Texts.truncate(
        selectPassage(text, matcher.getTerms(), matcher::extractTerms, maxLength).strip(),
        maxLength);
  }

  private static String selectPassage(
      String text,
      Collection<String> terms,
      Function<String, List<String>> analyzer,
      int maxLength) {
    if (text.length() <= maxLength) {
      return text;
    }
    List<String> sentences = Texts.splitSentences(Texts.truncate(text, MAX_SCANNED_LENGTH));
    int bestIndex = 0;
    int maxSharedCount = 0;
    for (int i = 0; i < sentences.size(); i++) {
      Set<String> sharedTerms = new HashSet<>(analyzer.apply(sentences.get(i)));
      sharedTerms.retainAll(terms);
      if (sharedTerms.size() > maxSharedCount) {
        maxSharedCount = sharedTerms.size();
        bestIndex = i;
      }
    }
    StringBuilder passage = new StringBuilder(sentences.get(bestIndex));
    for (int i = bestIndex + 1;
        i < sentences.size() && passage.length() + sentences.get(i).length() <= maxLength;
        i++) {
      passage.append(sentences.get(i));
    }
    return passage.toString();
  }
}
