package dev.carryover.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// The index terms by which the inflected forms of a Spanish, Portuguese, French, German or Russian
/// word match each other.
///
/// They are indexed in addition to the terms of [Analyzer], which depend on no language. A wrongly
/// detected language therefore loses no match, and affects no comparison of two texts.
///
/// The stores persist these terms, so a change requires a migration that rebuilds the index.
public final class StemTerms {
  private StemTerms() {}

  /// Returns a marker for each language of `text`, and the stems of its words in those languages,
  /// including duplicates. Returns an empty list for a text in any other language.
  public static List<String> extractTerms(String text) {
    DetectedText detected = DetectedText.of(text);
    if (detected.languages().isEmpty()) {
      return List.of();
    }
    List<String> terms = new ArrayList<>();
    for (Language language : detected.languages()) {
      terms.add(language.getMarkerTerm());
    }
    for (Word word : detected.words()) {
      terms.addAll(detected.listStemTerms(word));
    }
    return Collections.unmodifiableList(terms);
  }

  /// Returns the marker terms of all languages.
  public static List<String> listMarkerTerms() {
    List<String> markerTerms = new ArrayList<>();
    for (Language language : Language.values()) {
      markerTerms.add(language.getMarkerTerm());
    }
    return markerTerms;
  }
}
