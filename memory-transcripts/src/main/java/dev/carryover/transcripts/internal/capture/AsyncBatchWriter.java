package dev.carryover.transcripts.internal.capture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/// Stores batches on a second thread while the caller continues to read. Small batches are merged,
/// since each transaction waits for a disk sync.
public final class AsyncBatchWriter implements AutoCloseable {
  private final Consumer<TurnBatch> batchConsumer;
  private final ExecutorService executor = Executors.newSingleThreadExecutor();
  private CompletableFuture<Void> pendingWrite = CompletableFuture.allOf();
  private TurnBatch mergedBatch = new TurnBatch();

  /// Creates a writer that passes each merged batch to `batchConsumer`.
  public AsyncBatchWriter(Consumer<TurnBatch> batchConsumer) {
    this.batchConsumer = batchConsumer;
  }

  /// Queues `batch`. Throws if an earlier batch failed; no later batch is stored after a failure.
  public void addBatch(TurnBatch batch) {
    boolean isolated = batch.requiresIsolation();
    if (isolated) {
      submitMergedBatch();
    }
    mergedBatch.addBatch(batch);
    if (isolated || mergedBatch.isFull()) {
      submitMergedBatch();
    }
  }

  /// Returns true if a batch could not be stored.
  public boolean hasFailed() {
    return pendingWrite.isCompletedExceptionally();
  }

  private void submitMergedBatch() {
    awaitPendingWrite();
    TurnBatch batch = mergedBatch;
    mergedBatch = new TurnBatch();
    pendingWrite = CompletableFuture.runAsync(() -> batchConsumer.accept(batch), executor);
  }

  private void awaitPendingWrite() {
    try {
      pendingWrite.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    try {
      if (!hasFailed()) {
        submitMergedBatch();
        awaitPendingWrite();
      }
    } finally {
      executor.shutdown();
    }
  }
}
