package dev.carryover.internal.capture;

import dev.carryover.Entry;
import dev.carryover.Handoff;
import dev.carryover.Memory;
import dev.carryover.Turn;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.SessionState;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Partition;
import dev.carryover.store.JournalTable;
import dev.carryover.store.StoredItem;
import dev.carryover.store.WorkQueue.WorkItem;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Decides whether a batch is due for `extractor`, and reads the input of its next call.
record BatchReader(
    ProjectContext context, ProjectStore store, String extractorName, Extractor extractor) {
  private static final int PRECEDING_TURN_COUNT = 30;
  private static final int RELATED_MEMORY_COUNT = 10;
  private static final Duration SESSION_IDLE_TIMEOUT = Duration.ofMinutes(30);

  boolean isBatchDue(WorkBatch batch, boolean urgent) {
    if (!urgent && batch.rows().getFirst().retryAt().isAfter(store.getCurrentTime())) {
      return false;
    }
    // The parts of a split batch were due as a whole.
    boolean isComplete = batch.getSplitDepth() > 0 || hasSessionEnded(batch.getSessionId());
    return extractor.ready(
        new Extractor.Backlog(batch.backlogTurns(), isComplete, urgent, createState()));
  }

  /// Returns true if the session `sessionId` has ended, is idle or was erased.
  private boolean hasSessionEnded(String sessionId) {
    Optional<JournalTable.SessionRow> row = findSession(sessionId);
    return row.isEmpty()
        || SessionState.parse(row.get().state()).ended()
        || row.get().session().last().plus(SESSION_IDLE_TIMEOUT).isBefore(store.getCurrentTime());
  }

  Optional<JournalTable.SessionRow> findSession(String sessionId) {
    return store.readInTransaction(transaction -> transaction.getJournal().findSession(sessionId));
  }

  BatchPortion readPortion(WorkBatch batch) {
    List<StoredItem<Entry>> pendingTurns = readTurns(batch);
    int turnCount = pendingTurns.isEmpty() ? 0 : selectPortionSize(toEntries(pendingTurns));
    List<StoredItem<Entry>> turns = pendingTurns.subList(0, turnCount);
    Extraction.Builder extraction =
        Extraction.builder(toEntries(turns), context.getProject(), createState())
            .related(this::findRelatedMemories)
            .history(new StoredJournalHistory(store))
            .triggerWords(context.getSettings().triggerWords());
    store.scanInTransaction(transaction ->
        extraction
            .precedingTurns(readPrecedingTurns(transaction, batch.getFirstDoc()))
            .handoff(readHandoff(transaction, batch.getSessionId())));
    long endDoc =
        turnCount < pendingTurns.size()
            ? pendingTurns.get(turnCount).doc()
            : batch.getLastDoc() + 1;
    return new BatchPortion(batch, turns, endDoc, extraction.build());
  }

  /// Returns the number of calls in which the extractor would read `batch`.
  int countPortions(WorkBatch batch) {
    List<Entry> entries = toEntries(readTurns(batch));
    int portionCount = 0;
    for (int startIndex = 0; startIndex < entries.size(); portionCount++) {
      startIndex += selectPortionSize(entries.subList(startIndex, entries.size()));
    }
    return portionCount;
  }

  private int selectPortionSize(List<Entry> entries) {
    return Math.clamp(extractor.portion(entries), 1, entries.size());
  }

  private List<StoredItem<Entry>> readTurns(WorkBatch batch) {
    return store
        .readInTransaction(transaction ->
            transaction
                .getJournal()
                .getTable()
                .listRange(batch.getFirstDoc(), batch.getLastDoc(), Integer.MAX_VALUE))
        .stream()
        .filter(turn -> !isUndone(turn))
        .toList();
  }

  static boolean isUndone(StoredItem<Entry> turn) {
    return turn.item().turn().act() == Turn.Act.UNDONE;
  }

  /// Omits skipped turns, which would have this batch rejected too, and deferred ones, which the
  /// user has not agreed to send.
  private List<Entry> readPrecedingTurns(ProjectTransaction transaction, long firstDoc) {
    ExtractionQueue queue = new ExtractionQueue(transaction);
    List<WorkItem> excludedRows =
        Stream.of(QueueType.SKIPPED, QueueType.DEFERRED)
            .flatMap(
                type -> queue.listSessionRows(type.getQueueName(extractorName), firstDoc).stream())
            .toList();
    return transaction.getJournal().listAdjacentEntries(firstDoc, PRECEDING_TURN_COUNT, 0).stream()
        .filter(turn -> turn.doc() < firstDoc && !isUndone(turn))
        .filter(turn ->
            excludedRows.stream()
                .noneMatch(row -> row.firstDoc() <= turn.doc() && turn.doc() <= row.lastDoc()))
        .map(StoredItem::item)
        .toList();
  }

  private static Handoff readHandoff(ProjectTransaction transaction, String sessionId) {
    return transaction
        .getJournal()
        .findSession(sessionId)
        .map(row -> row.session().handoff())
        .orElse(Handoff.NONE);
  }

  private List<Memory> findRelatedMemories(String text) {
    return store.readInTransaction(transaction ->
        transaction.getMemories().findNearest(Partition.MEMORIES, text, RELATED_MEMORY_COUNT));
  }

  private Extractor.ExtractorState createState() {
    return new StoredExtractorState(store, extractorName);
  }

  private static List<Entry> toEntries(List<StoredItem<Entry>> turns) {
    return turns.stream().map(StoredItem::item).toList();
  }
}
