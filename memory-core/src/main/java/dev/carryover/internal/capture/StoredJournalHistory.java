package dev.carryover.internal.capture;

import dev.carryover.Entry;
import dev.carryover.Role;
import dev.carryover.internal.score.ScoreAccumulator;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.spi.JournalHistory;
import dev.carryover.spi.Postings;
import dev.carryover.store.StoredItem;
import dev.carryover.store.TermIndex;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/// Reads the journal of `store`, in one transaction for each call.
record StoredJournalHistory(ProjectStore store) implements JournalHistory {
  private static final int MAX_ENTRY_COUNT = 200;

  /// Limits the cost of a lookup, so that a backfill takes linear time.
  private static final int MAX_DOCUMENT_FREQUENCY = 3_000;

  @Override
  public List<Entry> findEntries(Role role, Set<String> terms, int minMatchCount) {
    return store.readInTransaction(transaction -> {
      JournalRepository journal = transaction.getJournal();
      long[] docs = findShortestDocs(journal.getIndex(), List.copyOf(terms), minMatchCount);
      return journal.getTable().findByDocs(docs).stream()
          .sorted(Comparator.comparingLong(StoredItem::doc))
          .map(StoredItem::item)
          .filter(entry -> entry.turn().role() == role)
          .sorted(Comparator.comparing(Entry::time))
          .toList();
    });
  }

  private static long[] findShortestDocs(TermIndex index, List<String> terms, int minMatchCount) {
    int[] frequencies = index.getDocumentFrequencies(terms);
    ScoreAccumulator matchCounts = new ScoreAccumulator(256);
    ScoreAccumulator inverseLengths = new ScoreAccumulator(256);
    for (int termIndex = 0; termIndex < terms.size(); termIndex++) {
      if (frequencies[termIndex] > 0 && frequencies[termIndex] <= MAX_DOCUMENT_FREQUENCY) {
        Postings postings = index.getPostings(terms.get(termIndex));
        for (int position = 0; position < postings.size(); position++) {
          long doc = postings.getDoc(position);
          matchCounts.addScore(doc, 1);
          inverseLengths.raiseScoreTo(doc, 1.0 / (1 + postings.getDocumentLength(position)));
        }
      }
    }
    return inverseLengths.selectTopDocs(
        MAX_ENTRY_COUNT, doc -> matchCounts.getSum(doc) >= minMatchCount);
  }

  @Override
  public List<Entry> listFollowingEntries(Entry entry, int maxCount) {
    return store.readInTransaction(transaction -> {
      JournalRepository journal = transaction.getJournal();
      return journal.findById(entry.id()).stream()
          .flatMap(
              stored -> journal.listAdjacentEntries(stored.doc(), 0, maxCount).stream().skip(1))
          .map(StoredItem::item)
          .toList();
    });
  }
}
