package dev.carryover.internal.capture;

import dev.carryover.StoreException;
import dev.carryover.internal.capture.BatchOutcomeWriter.PortionResult;
import dev.carryover.internal.util.EventPublisher;
import dev.carryover.spi.BatchRejectedException;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.store.WorkQueue.WorkItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Processes the queue of a fast extractor, with many batches in one transaction. It takes no lock:
/// the first worker to finish stores its result.
final class FastQueueProcessor {
  private static final int TURNS_PER_TRANSACTION = 2_000;

  private final BatchReader reader;
  private final BatchOutcomeWriter writer;
  private final EventPublisher events;
  private final boolean urgent;
  private final List<PortionResult> unsavedResults = new ArrayList<>();

  /// The sessions whose next batch is not due, or has failed.
  private final Set<String> blockedSessions = new HashSet<>();

  /// The sessions whose rows have changed since the queue was listed.
  private final Set<String> staleSessions = new HashSet<>();

  private int unsavedTurnCount;

  FastQueueProcessor(
      BatchReader reader, BatchOutcomeWriter writer, EventPublisher events, boolean urgent) {
    this.events = events;
    this.reader = reader;
    this.writer = writer;
    this.urgent = urgent;
  }

  /// Processes `rows`, and returns true if the queue must be listed and processed again.
  boolean processRows(List<WorkItem> rows) {
    staleSessions.clear();
    for (WorkBatch batch : WorkBatch.splitIntoBatches(rows, reader.extractor())) {
      if (blockedSessions.contains(batch.getSessionId())
          || staleSessions.contains(batch.getSessionId())) {
        continue;
      }
      long startNanos = System.nanoTime();
      try {
        processBatch(batch);
      } catch (StoreException e) {
        throw e;
      } catch (RuntimeException | Error e) {
        events.publishExtractionFailure(startNanos, reader.extractorName(), e);
        saveResults();
        writer.saveFailure(batch, e);
        blockedSessions.add(batch.getSessionId());
      }
      if (unsavedTurnCount >= TURNS_PER_TRANSACTION) {
        saveResults();
      }
    }
    saveResults();
    return !staleSessions.isEmpty();
  }

  private void processBatch(WorkBatch batch) {
    if (!reader.isBatchDue(batch, urgent)) {
      blockedSessions.add(batch.getSessionId());
      return;
    }
    BatchPortion portion = reader.readPortion(batch);
    long startNanos = System.nanoTime();
    try {
      ExtractionResult result = portion.extractWith(reader.extractor());
      events.publishExtraction(
          startNanos, reader.extractorName(), portion.turns().size(), result.proposals().size());
      unsavedResults.add(new PortionResult(portion, result));
      unsavedTurnCount += portion.turns().size();
      if (portion.isPartial()) {
        staleSessions.add(batch.getSessionId());
      }
    } catch (BatchRejectedException e) {
      events.publishExtractionFailure(startNanos, reader.extractorName(), e);
      saveResults();
      writer.saveRejection(portion, e);
      staleSessions.add(batch.getSessionId());
    }
  }

  private void saveResults() {
    writer.saveResults(unsavedResults);
    unsavedResults.clear();
    unsavedTurnCount = 0;
  }
}
