package dev.carryover.internal.capture;

import dev.carryover.Session;
import dev.carryover.StoreException;
import dev.carryover.internal.capture.BatchOutcomeWriter.PortionResult;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.util.EventPublisher;
import dev.carryover.spi.BatchRejectedException;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.store.JournalTable;
import dev.carryover.store.StoreLock;
import dev.carryover.store.WorkQueue.WorkItem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Processes the queues of a slow extractor, and stores the outcome of each call before the next.
///
/// A session is locked during each call, so that no two workers pay for the same turns. The lock
/// ends with its process, so the work of a killed worker is available at once.
final class SlowQueueProcessor {
  private final BatchReader reader;
  private final BatchOutcomeWriter writer;
  private final ProjectStore store;
  private final SessionRoutes routes;
  private final RunningExtractions runningExtractions;
  private final EventPublisher events;
  private final boolean urgent;

  /// The agents for whose sessions a call has failed. An extractor may use a separate back end for
  /// each agent, so the others' sessions are still attempted.
  private final Set<String> failedAgents = new HashSet<>();

  /// A session with queued turns.
  private record QueuedSession(WorkBatch firstBatch, String agent, Instant lastActivity) {
    int getFailedAttempts() {
      return firstBatch.rows().getFirst().failedAttempts();
    }
  }

  SlowQueueProcessor(
      BatchReader reader,
      BatchOutcomeWriter writer,
      RunningExtractions runningExtractions,
      EventPublisher events,
      boolean urgent) {
    this.events = events;
    this.reader = reader;
    this.writer = writer;
    this.store = reader.store();
    this.routes = new SessionRoutes(store, reader.extractorName(), reader.extractor());
    this.runningExtractions = runningExtractions;
    this.urgent = urgent;
  }

  /// Processes the captured turns in order, and then the backfill, newest session first. A session
  /// that has failed goes last, so that it cannot block the others.
  void processQueues() {
    List<QueuedSession> sessions = listSessions(QueueType.CAPTURED);
    sessions.addAll(
        listSessions(QueueType.BACKFILL).stream()
            .sorted(Comparator.comparing(QueuedSession::lastActivity).reversed())
            .toList());
    sessions.sort(Comparator.comparingInt(QueuedSession::getFailedAttempts));
    for (QueuedSession session : sessions) {
      boolean hasProgressed = !failedAgents.contains(session.agent());
      while (hasProgressed) {
        hasProgressed = runningExtractions.runUnlessClosed(() -> processNextBatch(session));
      }
    }
  }

  private List<QueuedSession> listSessions(QueueType type) {
    String queueName = type.getQueueName(reader.extractorName());
    List<WorkItem> pendingWork =
        store.readInTransaction(
            transaction -> new ExtractionQueue(transaction).listRows(queueName));
    List<QueuedSession> sessions = new ArrayList<>();
    for (List<WorkItem> rows : WorkBatch.groupBySession(pendingWork)) {
      WorkBatch firstBatch = WorkBatch.splitIntoBatches(rows, reader.extractor()).getFirst();
      Optional<Session> session =
          reader.findSession(firstBatch.getSessionId()).map(JournalTable.SessionRow::session);
      sessions.add(
          new QueuedSession(
              firstBatch,
              session.map(Session::agent).orElse(""),
              session.map(Session::last).orElse(Instant.EPOCH)));
    }
    return sessions;
  }

  /// Makes one call for `session`. Returns false if none is due, another worker has locked the
  /// session, or the call fails.
  private boolean processNextBatch(QueuedSession session) {
    String lockName = reader.extractorName() + "/" + session.firstBatch().getSessionId();
    Optional<StoreLock> lock = store.tryAcquireLock(lockName);
    if (lock.isEmpty()) {
      return false;
    }
    try (StoreLock _ = lock.get()) {
      return findNextBatch(session).map(batch -> processBatch(batch, session)).orElse(false);
    }
  }

  /// Reloads the rows of `session`, which another worker may have processed since they were listed.
  private Optional<WorkBatch> findNextBatch(QueuedSession session) {
    WorkBatch listedBatch = session.firstBatch();
    List<WorkItem> rows =
        store.readInTransaction(transaction ->
            new ExtractionQueue(transaction)
                .listSessionRows(listedBatch.getQueueName(), listedBatch.getFirstDoc()));
    return WorkBatch.splitIntoBatches(rows, reader.extractor()).stream().findFirst();
  }

  private boolean processBatch(WorkBatch batch, QueuedSession session) {
    long startNanos = System.nanoTime();
    try {
      // Memory may have been switched off during an earlier call.
      if (!reader.isBatchDue(batch, urgent)
          || !routes.matchesRoute(batch.getSessionId(), session.agent())
          || !store.readInTransaction(reader.context()::isEnabled)) {
        return false;
      }
      extractPortion(reader.readPortion(batch));
      return true;
    } catch (StoreException | ExtractionInterruptedException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      events.publishExtractionFailure(startNanos, reader.extractorName(), e);
      writer.saveFailure(batch, e);
      failedAgents.add(session.agent());
      return false;
    }
  }

  private void extractPortion(BatchPortion portion) {
    long startNanos = System.nanoTime();
    try {
      ExtractionResult result =
          runningExtractions.callInterruptibly(() -> portion.extractWith(reader.extractor()));
      events.publishExtraction(
          startNanos, reader.extractorName(), portion.turns().size(), result.proposals().size());
      writer.saveResults(List.of(new PortionResult(portion, result)));
    } catch (BatchRejectedException e) {
      events.publishExtractionFailure(startNanos, reader.extractorName(), e);
      writer.saveRejection(portion, e);
    }
  }
}
