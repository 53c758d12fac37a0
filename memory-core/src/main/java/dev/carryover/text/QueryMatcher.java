package dev.carryover.text;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The terms of a query or a prompt, and the words of other texts that match them. It is
/// thread-safe.
///
/// A short query has no reliable language, so its words are stemmed in the language of each text
/// that they are compared with. Its own language only determines which are function words.
public final class QueryMatcher {
  private final List<Word> words;
  private final Set<String> terms;
  private final @Nullable Prefix prefix;

  /// For each language that has been used, the query's term for each stem term.
  private final Map<Language, Map<String, String>> termsByStem = new ConcurrentHashMap<>();

  private QueryMatcher(List<Word> words, Set<String> terms, @Nullable Prefix prefix) {
    this.words = words;
    this.terms = terms;
    this.prefix = prefix;
  }

  /// Returns the matcher of a prompt, whose function words match nothing.
  public static QueryMatcher ofPrompt(String text) {
    if (text.isEmpty()) {
      // A brief has no text, and need not load the analyzer.
      return new QueryMatcher(List.of(), Set.of(), null);
    }
    DetectedText detected = DetectedText.of(text);
    Set<String> terms = Analyzer.extractDistinctTerms(text);
    terms.removeAll(detected.collectFunctionTerms());
    return new QueryMatcher(detected.words(), terms, null);
  }

  /// Returns the matcher of an explicit query. One that has only function words of another language
  /// retains them, since they may be names.
  ///
  /// @param matchesPrefix true if the last word also matches the words that start with it
  public static QueryMatcher ofQuery(String text, boolean matchesPrefix) {
    QueryMatcher matcher = ofPrompt(text);
    Set<String> terms =
        matcher.terms.isEmpty() ? Analyzer.extractDistinctTerms(text) : matcher.terms;
    Prefix prefix = null;
    if (matchesPrefix && !matcher.words.isEmpty()) {
      prefix = Prefix.of(matcher.words.getLast());
      terms.add(prefix.queryTerm());
    }
    return new QueryMatcher(matcher.words, terms, prefix);
  }

  /// Returns the distinct terms of the query, in order.
  public List<String> getTerms() {
    return List.copyOf(terms);
  }

  /// Returns the last word, if it is matched as a prefix.
  public Optional<Prefix> getPrefix() {
    return Optional.ofNullable(prefix);
  }

  /// Returns the query's term for each of its [StemTerms] in the language of `markerTerm`.
  public Map<String, String> getTermsByStem(String markerTerm) {
    for (Language language : Language.values()) {
      if (language.getMarkerTerm().equals(markerTerm)) {
        return termsByStem.computeIfAbsent(language, this::stemWords);
      }
    }
    throw new IllegalArgumentException("markerTerm must mark a language, but was " + markerTerm);
  }

  private Map<String, String> stemWords(Language language) {
    Map<String, String> stemmed = new HashMap<>();
    for (Word word : words) {
      List<String> wordTerms = word.extractTerms();
      if (wordTerms.size() == 1 && terms.contains(wordTerms.getFirst())) {
        language
            .findStemTerm(word)
            .ifPresent(stem -> stemmed.putIfAbsent(stem, wordTerms.getFirst()));
      }
    }
    return Collections.unmodifiableMap(stemmed);
  }

  /// Returns the terms of `text` as [Analyzer#extractTerms] does, but without its function words,
  /// and with each inflected form of a query's word replaced by that word's term.
  public List<String> extractTerms(String text) {
    List<String> textTerms = Analyzer.extractTerms(text);
    DetectedText detected = DetectedText.of(text);
    if (detected.languages().isEmpty()) {
      return textTerms;
    }
    Map<String, String> replacements = new HashMap<>();
    for (Word word : detected.words()) {
      findInflectedTerm(detected, word)
          .ifPresent(term -> word.extractTerms().forEach(form -> replacements.put(form, term)));
    }
    textTerms.removeAll(detected.collectFunctionTerms());
    textTerms.replaceAll(
        term -> terms.contains(term) ? term : replacements.getOrDefault(term, term));
    return textTerms;
  }

  /// Returns the query's term of which `word` is an inflected form in a language of `detected`.
  private Optional<String> findInflectedTerm(DetectedText detected, Word word) {
    for (String stemTerm : detected.listStemTerms(word)) {
      for (Language language : detected.languages()) {
        String term = termsByStem.computeIfAbsent(language, this::stemWords).get(stemTerm);
        if (term != null) {
          return Optional.of(term);
        }
      }
    }
    return Optional.empty();
  }

  /// Returns the ranges of the words of `text` that match the query, in order and without overlap.
  public List<TextRange> findMatches(String text) {
    DetectedText detected = DetectedText.of(text);
    return MatchFinder.findMatches(
        text,
        detected.words(),
        this::matchesTerm,
        word -> findInflectedTerm(detected, word).isPresent());
  }

  private boolean matchesTerm(String term) {
    return terms.contains(term) || (prefix != null && prefix.matchesTerm(term));
  }
}
