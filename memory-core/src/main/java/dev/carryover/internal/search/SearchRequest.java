package dev.carryover.internal.search;

import dev.carryover.spi.Corpus;
import dev.carryover.spi.Search;
import dev.carryover.text.PathScanner;
import dev.carryover.text.QueryMatcher;
import dev.carryover.text.Texts;
import java.time.Clock;
import java.util.List;

/// The input of a search, which is the same for every partition.
public record SearchRequest(
    Search.Purpose purpose, String text, QueryMatcher matcher, List<String> paths) {
  /// A longer text is truncated in the middle, since its start and end identify the topic.
  private static final int MAX_TEXT_LENGTH = 6_000;

  /// Returns the request for a prompt or a brief.
  public static SearchRequest of(Search.Purpose purpose, String text, List<String> paths) {
    String truncated = Texts.truncateMiddle(text, MAX_TEXT_LENGTH);
    return new SearchRequest(purpose, truncated, QueryMatcher.ofPrompt(truncated), paths);
  }

  /// Returns the request for an explicit query.
  static SearchRequest ofQuery(String text, boolean matchesPrefix) {
    String truncated = Texts.truncateMiddle(text, MAX_TEXT_LENGTH);
    return new SearchRequest(
        Search.Purpose.RECALL,
        truncated,
        QueryMatcher.ofQuery(truncated, matchesPrefix),
        PathScanner.findPaths(text));
  }

  /// Returns the distinct terms of the text, without function words.
  public List<String> terms() {
    return matcher.getTerms();
  }

  /// Returns this request as a ranker receives it.
  Search toSearch(Corpus corpus, Clock clock) {
    return Search.builder(purpose, corpus, clock)
        .text(text)
        .terms(terms())
        .matcher(matcher)
        .paths(paths)
        .build();
  }
}
