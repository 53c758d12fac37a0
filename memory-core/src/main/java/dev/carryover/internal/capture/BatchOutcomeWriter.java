package dev.carryover.internal.capture;

import dev.carryover.MemoryException;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.StalenessChecker;
import dev.carryover.internal.reconcile.ResultApplier;
import dev.carryover.internal.storage.PluginHealth;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.spi.BatchRejectedException;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.store.StoredItem;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Stores the outcome of an extractor's call, a result, a rejection or a failure, in one
/// transaction with the change to its queue.
record BatchOutcomeWriter(
    ProjectContext context,
    ProjectStore store,
    TextSanitizer sanitizer,
    StatementAnalyzer analyzer,
    String extractorName) {
  /// Isolates a rejected turn to a sixteenth of its batch, in nine calls.
  private static final int MAX_SPLIT_DEPTH = 4;

  /// More than one rejected turn causes. Beyond it the extractor is at fault, so splitting stops.
  private static final int MAX_CONSECUTIVE_REJECTIONS = 10;

  private static final String DROPPED_PROPOSALS_KEY = "dropped proposals";
  private static final String REJECTIONS_KEY = "rejected calls";
  private static final String CONSECUTIVE_REJECTIONS_KEY = "consecutive rejections";

  /// The result of one successful call.
  record PortionResult(BatchPortion portion, ExtractionResult result) {}

  void saveResults(List<PortionResult> results) {
    if (results.isEmpty()) {
      return;
    }
    store.updateInTransaction(transaction -> {
      results.forEach(result -> applyResult(transaction, result.portion(), result.result()));
      StoredExtractorState.deleteValue(transaction, extractorName, CONSECUTIVE_REJECTIONS_KEY);
      clearResolvedFailure(transaction);
    });
  }

  /// An invalid proposal is logged, counted and dropped, so that it cannot block the queue.
  private void applyResult(
      ProjectTransaction transaction, BatchPortion portion, ExtractionResult result) {
    if (hasUndoneTurn(transaction, portion)
        || !new ExtractionQueue(transaction).dequeueDocs(portion.batch(), portion.endDoc())
        || portion.turns().isEmpty()) {
      return;
    }
    ResultApplier applier =
        new ResultApplier(
            transaction, analyzer, sanitizer, new StalenessChecker(context), extractorName);
    for (RuntimeException failure : applier.applyResult(portion.extraction(), result)) {
      Diagnostics.logFailure("A proposal of the " + getPluginKey(), failure);
      StoredExtractorState.incrementCounter(transaction, extractorName, DROPPED_PROPOSALS_KEY);
    }
  }

  /// Returns true if the user rewound a turn of `portion` during the call. Any part of the result
  /// may rest on that turn, so the others stay queued and are read again without it.
  private static boolean hasUndoneTurn(ProjectTransaction transaction, BatchPortion portion) {
    Set<Long> docs = portion.turns().stream().map(StoredItem::doc).collect(Collectors.toSet());
    return transaction
        .getJournal()
        .getTable()
        .listRange(portion.batch().getFirstDoc(), portion.endDoc() - 1, Integer.MAX_VALUE)
        .stream()
        .anyMatch(turn -> BatchReader.isUndone(turn) && docs.contains(turn.doc()));
  }

  /// Queues the two halves of `portion` in its place or, at the limits of splitting, skips it.
  void saveRejection(BatchPortion portion, BatchRejectedException rejection) {
    Diagnostics.logFailure("A batch of the " + getPluginKey(), rejection);
    store.updateInTransaction(transaction -> {
      StoredExtractorState.incrementCounter(transaction, extractorName, REJECTIONS_KEY);
      long consecutiveCount =
          StoredExtractorState.incrementCounter(
              transaction, extractorName, CONSECUTIVE_REJECTIONS_KEY);
      boolean isExtractorAtFault = consecutiveCount >= MAX_CONSECUTIVE_REJECTIONS;
      splitOrSkipPortion(new ExtractionQueue(transaction), portion, !isExtractorAtFault);
      if (isExtractorAtFault) {
        recordPluginFailure(
            transaction,
            new MemoryException(
                "%d consecutive calls were rejected; `carryover journal --relearn %s --skipped` retries their turns. %s"
                    .formatted(consecutiveCount, extractorName, rejection.getMessage())));
      } else {
        clearResolvedFailure(transaction);
      }
    });
  }

  private void splitOrSkipPortion(ExtractionQueue queue, BatchPortion portion, boolean maySplit) {
    WorkBatch batch = portion.batch();
    if (!queue.dequeueDocs(batch, portion.endDoc())) {
      return;
    }
    if (maySplit && portion.turns().size() > 1 && batch.getSplitDepth() < MAX_SPLIT_DEPTH) {
      long splitDoc = portion.selectSplitDoc();
      queue.enqueuePart(batch, batch.getFirstDoc(), splitDoc);
      queue.enqueuePart(batch, splitDoc, portion.endDoc());
    } else {
      queue.enqueueDocs(
          QueueType.SKIPPED.getQueueName(extractorName),
          batch.getSessionId(),
          batch.getFirstDoc(),
          portion.endDoc());
    }
  }

  /// Records a `failure` that is not caused by the turns of `batch`, which stay queued.
  void saveFailure(WorkBatch batch, Throwable failure) {
    store.updateInTransaction(transaction -> {
      new ExtractionQueue(transaction).scheduleRetry(batch);
      recordPluginFailure(transaction, failure);
    });
  }

  void recordPluginFailure(ProjectTransaction transaction, Throwable failure) {
    new PluginHealth(transaction.getUserState()).recordFailure(getPluginKey(), failure, sanitizer);
  }

  private void clearResolvedFailure(ProjectTransaction transaction) {
    PluginHealth health = new PluginHealth(transaction.getUserState());
    if (health.findFailure(getPluginKey()).isPresent()
        && new ExtractionQueue(transaction)
            .listPendingWork(extractorName).stream().allMatch(work -> work.failedAttempts() == 0)) {
      health.clearFailure(getPluginKey());
    }
  }

  private String getPluginKey() {
    return PluginHealth.getExtractorKey(extractorName);
  }
}
