package dev.carryover.internal.capture;

import dev.carryover.spi.Extractor;
import dev.carryover.store.WorkQueue.WorkItem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/// Consecutive work rows of one session, of which an extractor selects the portion for one call.
///
/// @param rows the rows, in order; never empty
/// @param backlogTurns the number of that session's pending turns, from this batch on
record WorkBatch(List<WorkItem> rows, int backlogTurns) {
  /// The maximum number of turns in one row, and in one batch of a fast extractor.
  static final int MAX_TURNS = 200;

  /// A slow extractor is paid by the call, so its batch is normally an entire session.
  private static final int MAX_SLOW_EXTRACTOR_TURNS = 5_000;

  /// Groups `pendingWork` into batches for `extractor`. A row that results from a split is never
  /// joined with another.
  static List<WorkBatch> splitIntoBatches(List<WorkItem> pendingWork, Extractor extractor) {
    int maxTurns = extractor.slow() ? MAX_SLOW_EXTRACTOR_TURNS : MAX_TURNS;
    List<WorkBatch> batches = new ArrayList<>();
    for (List<WorkItem> rows : groupBySession(pendingWork)) {
      int backlogTurns = countTurns(rows);
      int startIndex = 0;
      for (int endIndex = 1; endIndex <= rows.size(); endIndex++) {
        if (endIndex == rows.size()
            || !isJoinable(rows.get(endIndex - 1), rows.get(endIndex))
            || rows.get(endIndex).lastDoc() - rows.get(startIndex).firstDoc() >= maxTurns) {
          batches.add(new WorkBatch(rows.subList(startIndex, endIndex), backlogTurns));
          backlogTurns -= countTurns(rows.subList(startIndex, endIndex));
          startIndex = endIndex;
        }
      }
    }
    return batches;
  }

  static Collection<List<WorkItem>> groupBySession(List<WorkItem> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(WorkItem::session, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static boolean isJoinable(WorkItem previous, WorkItem next) {
    return next.firstDoc() == previous.lastDoc() + 1
        && previous.splitDepth() == 0
        && next.splitDepth() == 0;
  }

  static int countTurns(List<WorkItem> rows) {
    return rows.stream().mapToInt(work -> (int) (work.lastDoc() - work.firstDoc() + 1)).sum();
  }

  String getQueueName() {
    return rows.getFirst().extractor();
  }

  String getSessionId() {
    return rows.getFirst().session();
  }

  int getSplitDepth() {
    return rows.getFirst().splitDepth();
  }

  long getFirstDoc() {
    return rows.getFirst().firstDoc();
  }

  long getLastDoc() {
    return rows.getLast().lastDoc();
  }
}
