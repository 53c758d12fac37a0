package dev.carryover.text;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// The incomplete last word of a query.
///
/// @param text the word in lower case and without accents
/// @param queryTerm the term that represents the word among the query's terms
/// @param shorterStems the terms of those completions whose stem does not start with `text`, such
///   as `configur` for `configurat`
public record Prefix(String text, String queryTerm, Set<String> shorterStems) {
  private static final int MIN_STEM_LENGTH = 3;

  /// The English suffixes that the stemmer removes or rewrites.
  private static final String SUFFIXES =
      """
      ability able al ally ance ant ate ated ating ation ative ator ed ement ence ency ent er \
      ful ibility ible ic ical ication ier ies ility ing ion ism ity ive ization ize ized izer \
      izing ly ment ness ous\
      """;

  static Prefix of(Word word) {
    String text = Analyzer.foldAccents(word.toLowerCase());
    Set<String> stems = new HashSet<>();
    for (String suffix : SUFFIXES.split(" ", -1)) {
      for (int length = 1; length < suffix.length(); length++) {
        if (text.length() - length >= MIN_STEM_LENGTH
            && text.endsWith(suffix.substring(0, length))) {
          stems.addAll(Analyzer.extractTerms(text + suffix.substring(length)));
        }
      }
    }
    for (String form : IrregularForms.listFormsStartingWith(text)) {
      stems.addAll(Analyzer.extractTerms(form));
    }
    stems.removeIf(stem -> stem.startsWith(text));
    List<String> terms = word.extractTerms();
    return new Prefix(text, terms.isEmpty() ? text : terms.getLast(), Set.copyOf(stems));
  }

  boolean matchesTerm(String term) {
    return term.startsWith(text) || shorterStems.contains(term);
  }
}
