package dev.carryover.internal.capture;

import dev.carryover.Entry;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.store.StoredItem;
import dev.carryover.store.WorkQueue;
import dev.carryover.store.WorkQueue.WorkItem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The turns of one project that each extractor has yet to read, within one transaction. A
/// `queueName` is a result of [QueueType#getQueueName].
public record ExtractionQueue(ProjectTransaction transaction) {
  private static final Duration MAX_BACKOFF = Duration.ofHours(6);

  List<WorkItem> listRows(String queueName) {
    return getQueue().listItems(queueName, 0, Long.MAX_VALUE);
  }

  /// Returns the rows of the session that contains `doc`.
  List<WorkItem> listSessionRows(String queueName, long doc) {
    int sessionNumber = JournalRepository.getSessionNumber(doc);
    return getQueue()
        .listItems(
            queueName,
            JournalRepository.getFirstDoc(sessionNumber),
            JournalRepository.getLastDoc(sessionNumber));
  }

  /// Returns the rows that `extractorName` will read without a further request.
  List<WorkItem> listPendingWork(String extractorName) {
    return Stream.of(QueueType.CAPTURED, QueueType.BACKFILL)
        .flatMap(type -> listRows(type.getQueueName(extractorName)).stream())
        .toList();
  }

  public int countPendingTurns(String extractorName) {
    return WorkBatch.countTurns(listPendingWork(extractorName));
  }

  public int countTurns(String extractorName, QueueType type) {
    return WorkBatch.countTurns(listRows(type.getQueueName(extractorName)));
  }

  /// Queues the docs from `firstDoc`, inclusive, to `endDoc`, exclusive.
  void enqueueDocs(String queueName, String sessionId, long firstDoc, long endDoc) {
    createRows(queueName, sessionId, firstDoc, endDoc).forEach(getQueue()::putItem);
  }

  /// Returns the rows for the docs from `firstDoc`, inclusive, to `endDoc`, exclusive.
  static List<WorkItem> createRows(String queueName, String sessionId, long firstDoc, long endDoc) {
    List<WorkItem> rows = new ArrayList<>();
    for (long start = firstDoc; start < endDoc; start += WorkBatch.MAX_TURNS) {
      long lastDoc = Math.min(endDoc, start + WorkBatch.MAX_TURNS) - 1;
      rows.add(new WorkItem(queueName, start, lastDoc, sessionId, 0, Instant.EPOCH, 0));
    }
    return rows;
  }

  /// Queues the docs from `firstDoc`, inclusive, to `endDoc`, exclusive, as one part of `batch`.
  void enqueuePart(WorkBatch batch, long firstDoc, long endDoc) {
    getQueue()
        .putItem(
            new WorkItem(
                batch.getQueueName(),
                firstDoc,
                endDoc - 1,
                batch.getSessionId(),
                batch.getSplitDepth() + 1,
                Instant.EPOCH,
                0));
  }

  void clearQueue(String queueName) {
    listRows(queueName).forEach(getQueue()::deleteItem);
  }

  /// Copies every queue of `extractorName` from `source`, whose turns have been copied to this
  /// project.
  public void copyQueues(ExtractionQueue source, String extractorName) {
    for (QueueType type : QueueType.values()) {
      for (WorkItem work : source.listRows(type.getQueueName(extractorName))) {
        long[] keys =
            source
                .transaction()
                .getJournal()
                .getTable()
                .listRange(work.firstDoc(), work.lastDoc(), Integer.MAX_VALUE)
                .stream()
                .mapToLong(StoredItem::key)
                .toArray();
        enqueueEntries(work.extractor(), transaction.getJournal().getTable().findByKeys(keys));
      }
    }
  }

  /// Queues those of `entries` that are not queued yet, with one range for consecutive docs.
  private void enqueueEntries(String queueName, List<StoredItem<Entry>> entries) {
    Map<String, List<StoredItem<Entry>>> entriesBySession =
        entries.stream().collect(Collectors.groupingBy(entry -> entry.item().turn().session()));
    entriesBySession.forEach((session, sessionEntries) -> {
      List<WorkItem> rows = listSessionRows(queueName, sessionEntries.getFirst().doc());
      long[] docs =
          sessionEntries.stream()
              .mapToLong(StoredItem::doc)
              .filter(doc ->
                  rows.stream().noneMatch(row -> row.firstDoc() <= doc && doc <= row.lastDoc()))
              .sorted()
              .toArray();
      int start = 0;
      for (int end = 1; end <= docs.length; end++) {
        if (end == docs.length || docs[end] != docs[end - 1] + 1) {
          enqueueDocs(queueName, session, docs[start], docs[end - 1] + 1);
          start = end;
        }
      }
    });
  }

  /// Delays the next attempt of `batch` with exponential backoff.
  void scheduleRetry(WorkBatch batch) {
    for (WorkItem work : reloadRows(batch)) {
      long backoffMinutes =
          Math.min(1L << Math.min(work.failedAttempts(), 20), MAX_BACKOFF.toMinutes());
      Instant retryAt = transaction.getCurrentTime().plus(Duration.ofMinutes(backoffMinutes));
      putRow(work, work.firstDoc(), retryAt, work.failedAttempts() + 1);
    }
  }

  /// Dequeues the docs of `batch` before `endDoc`. Returns false and changes nothing if another
  /// worker has dequeued them, or its turns were erased.
  boolean dequeueDocs(WorkBatch batch, long endDoc) {
    List<WorkItem> rows = reloadRows(batch);
    if (rows.isEmpty() || rows.getFirst().firstDoc() != batch.getFirstDoc()) {
      return false;
    }
    for (WorkItem work : rows) {
      getQueue().deleteItem(work);
      if (work.lastDoc() >= endDoc) {
        putRow(work, Math.max(work.firstDoc(), endDoc), Instant.EPOCH, 0);
      }
    }
    return true;
  }

  private List<WorkItem> reloadRows(WorkBatch batch) {
    return getQueue().listItems(batch.getQueueName(), batch.getFirstDoc(), batch.getLastDoc());
  }

  private void putRow(WorkItem work, long firstDoc, Instant retryAt, int failedAttempts) {
    getQueue()
        .putItem(
            new WorkItem(
                work.extractor(),
                firstDoc,
                work.lastDoc(),
                work.session(),
                work.splitDepth(),
                retryAt,
                failedAttempts));
  }

  private WorkQueue getQueue() {
    return transaction.tables().getWorkQueue(transaction.getProjectId());
  }
}
