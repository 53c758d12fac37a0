package dev.carryover.spi;

import dev.carryover.Role;
import dev.carryover.store.DerivedTable;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/// A ranker's read-only snapshot of one partition of one project. A partition of memories includes
/// the owner's memories of user scope. No statistic includes another project's text.
///
/// A _doc_ (document number) is the non-negative `long` that identifies an item within a corpus, as
/// in Lucene. It differs from [dev.carryover.Item#id()], and is meaningful only for corpora with
/// the same [#key]. In the journal, consecutive turns of a session have consecutive docs, and
/// [#getSessionNumber] identifies the session.
public interface Corpus {
  /// Returns a cache key that differs between owners, projects, partitions and stores.
  String key();

  /// Returns the partition that this corpus covers.
  Partition getPartition();

  /// Returns the size statistics of the corpus.
  PartitionSize getSize();

  /// Returns, for each of `terms`, the number of items that contain it. This is cheaper than
  /// reading the postings.
  int[] getDocumentFrequencies(List<String> terms);

  /// Returns the occurrences of `term`. For a term of the search, they include its inflected forms
  /// and, if it is a prefix, its completions.
  Postings getPostings(String term);

  /// Returns true if the item with `doc` matches the search's filter.
  boolean allows(long doc);

  /// Returns the sorted docs of the items whose time is between `since` and `until`.
  long[] findDocsBetween(Instant since, Instant until);

  /// Returns a number that is equal for two docs of the journal only if they are in one session.
  long getSessionNumber(long doc);

  /// Returns the role of each turn in the session of `doc`, by doc; empty if they are unknown.
  default SortedMap<Long, Role> getTurnRoles(long doc) {
    return Collections.emptySortedMap();
  }

  /// Returns the names of the journal's speakers.
  Set<String> getSpeakers();

  /// Returns the number of days since `time` on which the project had activity.
  int countWorkingDaysSince(Instant time);

  /// Passes this ranker's derived data that was stored after `position` to `reader`.
  ///
  /// @param position empty to read all data, or the result of an earlier call on a corpus with the
  ///   same [#key]
  /// @param onReset run first if data was erased since `position`; all data is then passed again
  /// @return the position for the next call
  String derived(String position, Runnable onReset, DerivedTable.Reader reader);
}
