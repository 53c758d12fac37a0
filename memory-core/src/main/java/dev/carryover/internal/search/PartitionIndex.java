package dev.carryover.internal.search;

import dev.carryover.Filter;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.spi.Partition;
import dev.carryover.spi.PartitionSize;
import dev.carryover.spi.Postings;
import dev.carryover.store.TermIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/// The term indexes of one partition as one index.
///
/// @param includesUserScope true to read the user scope after the project's
public record PartitionIndex(
    ProjectTransaction transaction, Partition partition, boolean includesUserScope) {
  /// Creates the index that a project reads. A partition of memories includes the user scope.
  public PartitionIndex(ProjectTransaction transaction, Partition partition) {
    this(transaction, partition, partition != Partition.JOURNAL);
  }

  List<String> getScopeIds() {
    return includesUserScope ? transaction.getScopeIds() : List.of(transaction.getProjectId());
  }

  public boolean isEmpty() {
    return listNonEmptyIndexes().isEmpty();
  }

  public PartitionSize getSize() {
    long documentCount = 0;
    long totalLength = 0;
    for (TermIndex index : listNonEmptyIndexes()) {
      documentCount += index.getSize().documentCount();
      totalLength += index.getSize().totalLength();
    }
    return new PartitionSize(documentCount, totalLength);
  }

  public Postings getPostings(String term) {
    List<TermIndex> indexes = listNonEmptyIndexes();
    Postings merged = indexes.isEmpty() ? new Postings(0) : indexes.getFirst().getPostings(term);
    if (indexes.size() > 1) {
      Postings userPostings = indexes.getLast().getPostings(term);
      for (int i = 0; i < userPostings.size(); i++) {
        merged.add(
            userPostings.getDoc(i),
            userPostings.getTermFrequency(i),
            userPostings.getDocumentLength(i));
      }
    }
    return merged;
  }

  int[] getDocumentFrequencies(List<String> terms) {
    int[] totalFrequencies = new int[terms.size()];
    for (TermIndex index : listNonEmptyIndexes()) {
      int[] indexFrequencies = index.getDocumentFrequencies(terms);
      for (int i = 0; i < totalFrequencies.length; i++) {
        totalFrequencies[i] += indexFrequencies[i];
      }
    }
    return totalFrequencies;
  }

  /// Returns up to `limit` terms of each scope that start with `prefix`.
  List<String> findTermsByPrefix(String prefix, int limit) {
    return listNonEmptyIndexes().stream()
        .flatMap(index -> index.findTermsByPrefix(prefix, limit).stream())
        .toList();
  }

  /// Returns the docs that match `filter`, in ascending order.
  long[] findDocs(Filter filter) {
    if (partition == Partition.JOURNAL) {
      return transaction.getJournal().findDocs(filter);
    }
    return getScopeIds().stream()
        .flatMapToLong(
            scopeId -> LongStream.of(transaction.getMemories().findDocs(scopeId, filter)))
        .sorted()
        .toArray();
  }

  private List<TermIndex> listNonEmptyIndexes() {
    List<TermIndex> indexes = new ArrayList<>();
    for (String scopeId : getScopeIds()) {
      TermIndex index = transaction.tables().getTermIndex(scopeId, partition);
      if (index.getSize().documentCount() > 0) {
        indexes.add(index);
      }
    }
    return indexes;
  }
}
