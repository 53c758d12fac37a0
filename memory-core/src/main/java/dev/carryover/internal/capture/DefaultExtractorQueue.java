package dev.carryover.internal.capture;

import dev.carryover.ExtractorQueue;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Extractor;
import dev.carryover.store.JournalTable;
import dev.carryover.store.WorkQueue.WorkItem;
import java.util.ArrayList;
import java.util.List;

/// The implementation of [ExtractorQueue].
public record DefaultExtractorQueue(
    ProjectContext context, ProjectStore store, String extractorName, Lazy<Extractor> lazyExtractor)
    implements ExtractorQueue {
  @Override
  public int countTurns(Selection selection) {
    return WorkBatch.countTurns(readRows(selection));
  }

  @Override
  public int estimateCalls(Selection selection) {
    Extractor extractor = lazyExtractor.get();
    if (!extractor.slow()) {
      return 0;
    }
    BatchReader reader = new BatchReader(context, store, extractorName, extractor);
    return WorkBatch.splitIntoBatches(readRows(selection), extractor).stream()
        .mapToInt(reader::countPortions)
        .sum();
  }

  @Override
  public void enqueueTurns(Selection selection) {
    Extractor extractor = lazyExtractor.get();
    new SessionRoutes(store, extractorName, extractor).bindSessions(readRows(selection));
    QueueType targetType = extractor.slow() ? QueueType.BACKFILL : QueueType.CAPTURED;
    String targetName = targetType.getQueueName(extractorName);
    store.updateInTransaction(transaction -> {
      ExtractionQueue queue = new ExtractionQueue(transaction);
      List<WorkItem> rows = listRows(transaction, selection);
      listSourceTypes(selection)
          .forEach(type -> queue.clearQueue(type.getQueueName(extractorName)));
      rows.forEach(
          row -> queue.enqueueDocs(targetName, row.session(), row.firstDoc(), row.lastDoc() + 1));
    });
  }

  private static List<QueueType> listSourceTypes(Selection selection) {
    return switch (selection) {
      case ALL -> List.of(QueueType.values());
      case DEFERRED -> List.of(QueueType.DEFERRED);
      case SKIPPED -> List.of(QueueType.SKIPPED);
    };
  }

  private List<WorkItem> readRows(Selection selection) {
    return store.readInTransaction(transaction -> listRows(transaction, selection));
  }

  private List<WorkItem> listRows(ProjectTransaction transaction, Selection selection) {
    ExtractionQueue queue = new ExtractionQueue(transaction);
    return switch (selection) {
      case ALL -> createJournalRows(transaction);
      case DEFERRED -> queue.listRows(QueueType.DEFERRED.getQueueName(extractorName));
      case SKIPPED -> queue.listRows(QueueType.SKIPPED.getQueueName(extractorName));
    };
  }

  private List<WorkItem> createJournalRows(ProjectTransaction transaction) {
    List<WorkItem> rows = new ArrayList<>();
    for (JournalTable.SessionRow row : transaction.getJournal().listSessions()) {
      rows.addAll(
          ExtractionQueue.createRows(
              extractorName,
              row.session().id(),
              JournalRepository.getFirstDoc(row.number()),
              JournalRepository.toDoc(row.number(), row.length())));
    }
    return rows;
  }
}
