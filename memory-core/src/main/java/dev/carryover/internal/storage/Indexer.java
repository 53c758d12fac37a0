package dev.carryover.internal.storage;

import dev.carryover.internal.score.ScoreAccumulator;
import dev.carryover.spi.Partition;
import dev.carryover.spi.Postings;
import dev.carryover.store.IndexDocuments;
import dev.carryover.store.StoredItem;
import dev.carryover.store.Tables;
import dev.carryover.store.TermIndex;
import dev.carryover.text.Analyzer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Keeps the term index and the rankers' derived data consistent with the stored items.
public final class Indexer {
  private Indexer() {}

  static void addItems(
      Tables tables, String scopeId, Partition partition, List<? extends StoredItem<?>> items) {
    tables.getTermIndex(scopeId, partition).addDocuments(IndexDocuments.toDocuments(items));
  }

  static void removeItems(
      Tables tables, String scopeId, Partition partition, List<? extends StoredItem<?>> items) {
    if (!items.isEmpty()) {
      tables
          .getTermIndex(scopeId, partition)
          .removeDocuments(items.stream().map(IndexDocuments::toDocument).toList());
      if (tables.getDerivedTable(scopeId, partition).deleteByDocs(getDocs(items))) {
        new DerivedDataVersion(tables.getStateTable(scopeId), partition).renewEpoch();
      }
    }
  }

  static long[] getDocs(List<? extends StoredItem<?>> items) {
    long[] docs = new long[items.size()];
    for (int i = 0; i < docs.length; i++) {
      docs[i] = items.get(i).doc();
    }
    return docs;
  }

  /// Returns a superset of the docs that contain `text`: those with its rarest term. Returns
  /// nothing if `text` has no term, so that any doc can contain it.
  public static Optional<List<Long>> findCandidateDocs(TermIndex index, String text) {
    List<String> terms = List.copyOf(Analyzer.extractDistinctTerms(text));
    int[] frequencies = index.getDocumentFrequencies(terms);
    return IntStream.range(0, terms.size())
        .boxed()
        .min(Comparator.comparingInt(i -> frequencies[i]))
        .map(rarestTermIndex -> listDocs(index.getPostings(terms.get(rarestTermIndex))));
  }

  /// Returns the docs that have any of `terms`.
  static long[] findDocsWithAnyTerm(TermIndex index, Collection<String> terms) {
    return terms.stream()
        .flatMap(term -> listDocs(index.getPostings(term)).stream())
        .mapToLong(Long::longValue)
        .distinct()
        .toArray();
  }

  private static List<Long> listDocs(Postings postings) {
    return IntStream.range(0, postings.size()).mapToObj(postings::getDoc).toList();
  }

  /// Returns the docs that best match `queryTerms`, weighted by inverse document frequency. The
  /// engine's internal lookups use this, since they must not depend on the enabled rankers.
  static long[] findNearestDocs(TermIndex index, Collection<String> queryTerms, int limit) {
    long documentCount = index.getSize().documentCount();
    if (documentCount == 0) {
      return new long[0];
    }
    List<String> terms = queryTerms.stream().limit(64).toList();
    int[] frequencies = index.getDocumentFrequencies(terms);
    List<Integer> termIndexesByRarity =
        IntStream.range(0, terms.size())
            .boxed()
            .sorted(Comparator.comparingInt(i -> frequencies[i]))
            .toList();
    ScoreAccumulator scores = new ScoreAccumulator(256);
    int postingsRead = 0;
    for (int i : termIndexesByRarity) {
      if (postingsRead > 0 && postingsRead + frequencies[i] > 5_000) {
        break;
      }
      Postings postings = frequencies[i] == 0 ? new Postings(0) : index.getPostings(terms.get(i));
      double weight = Math.log(1 + (double) documentCount / frequencies[i]);
      for (int position = 0; position < postings.size(); position++) {
        scores.addScore(postings.getDoc(position), weight);
      }
      postingsRead += postings.size();
    }
    return scores.selectTopDocs(limit, _ -> true);
  }
}
