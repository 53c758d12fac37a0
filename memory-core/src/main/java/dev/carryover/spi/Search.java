package dev.carryover.spi;

import static java.util.Objects.requireNonNull;

import dev.carryover.text.QueryMatcher;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The input of a [Ranker]. Instances are immutable.
public final class Search {
  /// The purpose of a search.
  public enum Purpose {
    /// To order memories for a brief. There is no query, and no ranker adds candidates.
    BRIEF,
    /// To answer an explicit query of a user or an agent.
    RECALL,
    /// To select the items that are injected automatically with a prompt.
    PROMPT
  }

  private final Purpose purpose;
  private final String text;
  private final List<String> terms;
  private final QueryMatcher matcher;
  private final List<String> paths;
  private final Corpus corpus;
  private final Clock clock;

  private Search(Builder builder) {
    purpose = requireNonNull(builder.purpose, "purpose");
    text = requireNonNull(builder.text, "text");
    terms = List.copyOf(requireNonNull(builder.terms, "terms"));
    matcher = builder.matcher != null ? builder.matcher : QueryMatcher.ofPrompt(text);
    paths = List.copyOf(requireNonNull(builder.paths, "paths"));
    corpus = requireNonNull(builder.corpus, "corpus");
    clock = requireNonNull(builder.clock, "clock");
  }

  /// Returns a builder of a search without a query.
  public static Builder builder(Purpose purpose, Corpus corpus, Clock clock) {
    return new Builder(purpose, corpus, clock);
  }

  /// Returns the purpose of the search.
  public Purpose purpose() {
    return purpose;
  }

  /// Returns the query or prompt; empty for a brief.
  public String text() {
    return text;
  }

  /// Returns the distinct [terms][dev.carryover.text.Analyzer] of the text, in order and without
  /// function words. The [#corpus] merges inflected forms and completions into their postings.
  public List<String> terms() {
    return terms;
  }

  /// Returns the matcher that finds the [#terms], in any inflected form, in an item's text.
  public QueryMatcher matcher() {
    return matcher;
  }

  /// Returns the paths of the current task's files, relative to the project.
  public List<String> paths() {
    return paths;
  }

  /// Returns the corpus to search.
  public Corpus corpus() {
    return corpus;
  }

  /// Returns the engine's clock.
  public Clock clock() {
    return clock;
  }

  /// Builds a [Search]. Each method sets the value of the accessor with the same name.
  public static final class Builder {
    private final Purpose purpose;
    private String text = "";
    private List<String> terms = List.of();
    private @Nullable QueryMatcher matcher;
    private List<String> paths = List.of();
    private final Corpus corpus;
    private final Clock clock;

    private Builder(Purpose purpose, Corpus corpus, Clock clock) {
      this.purpose = purpose;
      this.corpus = corpus;
      this.clock = clock;
    }

    public Builder text(String text) {
      this.text = text;
      return this;
    }

    public Builder terms(List<String> terms) {
      this.terms = terms;
      return this;
    }

    public Builder matcher(QueryMatcher matcher) {
      this.matcher = requireNonNull(matcher, "matcher");
      return this;
    }

    public Builder paths(List<String> paths) {
      this.paths = paths;
      return this;
    }

    /// Validates the values and returns the [Search].
    public Search build() {
      return new Search(this);
    }
  }
}
