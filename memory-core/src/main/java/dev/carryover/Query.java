package dev.carryover;

import static java.util.Objects.requireNonNull;

import dev.carryover.text.QueryMatcher;

/// A search request. Any text is valid: it is parsed as words, never as query syntax.
///
/// @param text the words to search for
/// @param in the item types to search
/// @param limit the maximum number of hits
/// @param filter the conditions that a hit must match
/// @param matchesPrefix true if the last word of `text` also matches the words that start with it
public record Query(String text, In in, int limit, Filter filter, boolean matchesPrefix) {
  /// The item types that a search covers.
  public enum In {
    /// Memories only.
    MEMORIES,
    /// Journal entries only.
    JOURNAL,
    /// Both memories and journal entries.
    ALL
  }

  /// Rejects null values and a `limit` below 1.
  public Query {
    requireNonNull(text, "text");
    requireNonNull(in, "in");
    requireNonNull(filter, "filter");
    if (limit < 1) {
      throw new IllegalArgumentException("limit must be >= 1, but was " + limit + ".");
    }
  }

  /// Creates a query that matches only complete words.
  public Query(String text, In in, int limit, Filter filter) {
    this(text, in, limit, filter, false);
  }

  /// Returns a query for the ten live memories and turns that best match `text`.
  public static Query of(String text) {
    return new Query(text, In.ALL, 10, Filter.LIVE);
  }

  /// Returns a copy that searches the item types `in`.
  public Query withIn(In in) {
    return new Query(text, in, limit, filter, matchesPrefix);
  }

  /// Returns a copy with `limit`.
  public Query withLimit(int limit) {
    return new Query(text, in, limit, filter, matchesPrefix);
  }

  /// Returns a copy with `filter`.
  public Query withFilter(Filter filter) {
    return new Query(text, in, limit, filter, matchesPrefix);
  }

  /// Returns a copy whose last word also matches as a prefix, for searching while the user types.
  public Query withPrefixMatching() {
    return new Query(text, in, limit, filter, true);
  }

  /// Returns a matcher that [finds][QueryMatcher#findMatches] this query's words in a hit's text. A
  /// journal hit without a match was found by an adjacent turn or by its date.
  public QueryMatcher createMatcher() {
    return QueryMatcher.ofQuery(text, matchesPrefix);
  }
}
