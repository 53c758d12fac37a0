package dev.carryover.internal.search;

import dev.carryover.spi.Postings;
import dev.carryover.text.Prefix;
import dev.carryover.text.QueryMatcher;
import dev.carryover.text.StemTerms;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Reads each term of a query together with its variants in one partition: its stems in the
/// partition's languages, and the completions of a prefix. Rankers receive them as one term, so a
/// word counts once however many variants it has.
final class TermVariants {
  /// The maximum number of completions of a prefix in each scope. The most frequent are used.
  private static final int MAX_COMPLETIONS = 64;

  private final PartitionIndex index;
  private final Map<String, Set<String>> variantsByTerm = new HashMap<>();

  TermVariants(PartitionIndex index, QueryMatcher matcher) {
    this.index = index;
    List<String> markerTerms = StemTerms.listMarkerTerms();
    int[] markerFrequencies = index.getDocumentFrequencies(markerTerms);
    for (int i = 0; i < markerFrequencies.length; i++) {
      if (markerFrequencies[i] > 0) {
        matcher
            .getTermsByStem(markerTerms.get(i))
            .forEach((stemTerm, term) -> addVariants(term, List.of(stemTerm)));
      }
    }
    if (matcher.getPrefix().isPresent()) {
      Prefix prefix = matcher.getPrefix().get();
      addVariants(prefix.queryTerm(), index.findTermsByPrefix(prefix.text(), MAX_COMPLETIONS));
      addVariants(prefix.queryTerm(), prefix.shorterStems());
    }
  }

  private void addVariants(String term, Collection<String> variants) {
    variantsByTerm.computeIfAbsent(term, _ -> new LinkedHashSet<>(List.of(term))).addAll(variants);
  }

  /// Returns, for each of `terms`, the highest document frequency of its variants.
  int[] getDocumentFrequencies(List<String> terms) {
    int[] frequencies = index.getDocumentFrequencies(terms);
    for (int i = 0; i < frequencies.length; i++) {
      Set<String> variants = variantsByTerm.get(terms.get(i));
      if (variants != null) {
        for (int frequency : index.getDocumentFrequencies(new ArrayList<>(variants))) {
          frequencies[i] = Math.max(frequencies[i], frequency);
        }
      }
    }
    return frequencies;
  }

  /// Returns a posting for each doc that has a variant of `term`, with the highest term frequency.
  Postings getPostings(String term) {
    Set<String> variants = variantsByTerm.get(term);
    if (variants == null) {
      return index.getPostings(term);
    }
    record Occurrence(int termFrequency, int documentLength) {}
    Map<Long, Occurrence> occurrencesByDoc = new HashMap<>();
    for (String variant : variants) {
      Postings postings = index.getPostings(variant);
      for (int i = 0; i < postings.size(); i++) {
        occurrencesByDoc.merge(
            postings.getDoc(i),
            new Occurrence(postings.getTermFrequency(i), postings.getDocumentLength(i)),
            (first, second) -> first.termFrequency() >= second.termFrequency() ? first : second);
      }
    }
    Postings merged = new Postings(occurrencesByDoc.size());
    occurrencesByDoc.forEach((doc, occurrence) ->
        merged.add(doc, occurrence.termFrequency(), occurrence.documentLength()));
    return merged;
  }
}
