package dev.carryover.store;

import dev.carryover.spi.PartitionSize;
import dev.carryover.spi.Postings;
import java.util.List;
import java.util.Map;

/// The inverted index of one partition. A term is an opaque string of up to 64 characters.
public interface TermIndex {
  /// The indexed form of an item.
  ///
  /// @param doc the document number
  /// @param termFrequencies how often each term occurs in the item
  /// @param length the item's length in terms
  record Document(long doc, Map<String, Integer> termFrequencies, int length) {}

  /// Adds `documents`, none of which is in the index yet. They may be generated lazily, so an
  /// implementation must iterate over them only once.
  void addDocuments(Iterable<Document> documents);

  /// Removes `documents`, which must equal those that were added. A term that no longer occurs is
  /// deleted from the index.
  void removeDocuments(List<Document> documents);

  /// Returns the postings of `term`, in any order.
  Postings getPostings(String term);

  /// Returns, for each of `terms`, the number of documents in which it occurs.
  int[] getDocumentFrequencies(List<String> terms);

  /// Returns up to `limit` terms that start with `prefix`, by descending document frequency. An
  /// index that does not override this method matches only complete words.
  default List<String> findTermsByPrefix(String prefix, int limit) {
    return List.of();
  }

  /// Returns the size of the partition.
  PartitionSize getSize();
}
