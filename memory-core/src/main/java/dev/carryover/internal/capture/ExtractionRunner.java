package dev.carryover.internal.capture;

import dev.carryover.Journal;
import dev.carryover.MemoryException;
import dev.carryover.StoreException;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.reconcile.SuggestionVerifier;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.util.EventPublisher;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Extractor;
import dev.carryover.store.WorkQueue.WorkItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Passes the pending turns to the extractors and stores their results. The fast extractors run
/// first, since a model's result replaces their memories of the same turns.
public record ExtractionRunner(
    ProjectContext context,
    ProjectStore store,
    Map<String, Lazy<Extractor>> extractors,
    TextSanitizer sanitizer,
    StatementAnalyzer analyzer,
    RunningExtractions runningExtractions,
    EventPublisher events) {

  /// Runs each extractor that `effort` allows, and verifies the agent's pending quotes. Returns
  /// false if the engine was closed or the thread was interrupted meanwhile.
  public boolean runExtractors(Journal.Effort effort) {
    boolean urgent = effort == Journal.Effort.IMMEDIATE;
    List<BatchReader> slowReaders = new ArrayList<>();
    for (Map.Entry<String, Lazy<Extractor>> entry : extractors.entrySet()) {
      Optional<BatchReader> reader = createReaderIfPending(entry.getKey(), entry.getValue());
      if (reader.isPresent() && reader.get().extractor().slow()) {
        slowReaders.add(reader.get());
      } else if (reader.isPresent()) {
        runFastExtractor(reader.get(), urgent);
      }
    }
    SuggestionVerifier.verifyPendingQuotes(store, analyzer);
    return effort == Journal.Effort.FOREGROUND || runSlowExtractors(slowReaders, urgent);
  }

  /// Creates the extractor only if it has pending turns. Returns empty if it cannot be created.
  private Optional<BatchReader> createReaderIfPending(
      String extractorName, Lazy<Extractor> extractor) {
    List<WorkItem> pendingWork = listPendingWork(extractorName);
    // Without its redactors the engine would drop every proposal, so the turns stay queued.
    if (pendingWork.isEmpty() || !sanitizer.canRedact()) {
      return Optional.empty();
    }
    try {
      // Every capture runs the extractors, so the first process to get here captured these turns.
      new SessionRoutes(store, extractorName, extractor.get())
          .bindSessions(
              pendingWork.stream().filter(row -> row.extractor().equals(extractorName)).toList());
      return Optional.of(new BatchReader(context, store, extractorName, extractor.get()));
    } catch (StoreException e) {
      throw e;
    } catch (MemoryException e) {
      store.updateInTransaction(
          transaction -> createWriter(extractorName).recordPluginFailure(transaction, e));
      return Optional.empty();
    }
  }

  private void runFastExtractor(BatchReader reader, boolean urgent) {
    FastQueueProcessor processor =
        new FastQueueProcessor(reader, createWriter(reader.extractorName()), events, urgent);
    boolean hasRemainingRows = true;
    while (hasRemainingRows) {
      hasRemainingRows = processor.processRows(listPendingWork(reader.extractorName()));
    }
  }

  private boolean runSlowExtractors(List<BatchReader> readers, boolean urgent) {
    try {
      for (BatchReader reader : readers) {
        BatchOutcomeWriter writer = createWriter(reader.extractorName());
        new SlowQueueProcessor(reader, writer, runningExtractions, events, urgent).processQueues();
      }
      return true;
    } catch (ExtractionInterruptedException _) {
      return false;
    }
  }

  private List<WorkItem> listPendingWork(String extractorName) {
    return store.readInTransaction(
        transaction -> new ExtractionQueue(transaction).listPendingWork(extractorName));
  }

  private BatchOutcomeWriter createWriter(String extractorName) {
    return new BatchOutcomeWriter(context, store, sanitizer, analyzer, extractorName);
  }
}
