package dev.carryover.store;

import java.time.Instant;
import java.util.List;

/// The ranges of one project's journal that extractors have not yet processed.
public interface WorkQueue {
  /// A range of turns of one session that is queued for one extractor.
  ///
  /// @param extractor the extractor's name, with a suffix for each of its additional queues
  /// @param firstDoc the doc of the first turn; together with `extractor`, the primary key
  /// @param lastDoc the doc of the last turn
  /// @param session the session id
  /// @param splitDepth the number of times that a rejected batch was halved to give this item
  /// @param retryAt the earliest time of the next automatic attempt
  /// @param failedAttempts the number of attempts that have failed
  record WorkItem(
      String extractor,
      long firstDoc,
      long lastDoc,
      String session,
      int splitDepth,
      Instant retryAt,
      int failedAttempts) {}

  /// Inserts `item`, replacing any item with the same primary key.
  void putItem(WorkItem item);

  /// Deletes the item with the primary key of `item`.
  void deleteItem(WorkItem item);

  /// Returns the items of `extractor` whose first doc is between `firstDoc` and `lastDoc`, both
  /// inclusive, ordered by first doc.
  List<WorkItem> listItems(String extractor, long firstDoc, long lastDoc);
}
