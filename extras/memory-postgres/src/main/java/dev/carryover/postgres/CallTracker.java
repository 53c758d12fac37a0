package dev.carryover.postgres;

import dev.carryover.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// The calls in progress in one store, so that closing it can fail those that are waiting for a
/// lock or a connection, and let the others finish.
final class CallTracker {
  /// Limits the wait for a long transaction.
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  private final PostgresExceptionTranslator exceptionTranslator;

  /// The thread of each running transaction.
  private final List<Thread> transactionThreads = new ArrayList<>();

  /// The action that ends the wait of each waiting thread.
  private final Map<Thread, Runnable> cancelActions = new HashMap<>();

  private final Set<Thread> interruptedThreads = new HashSet<>();
  private boolean closed;

  CallTracker(PostgresExceptionTranslator exceptionTranslator) {
    this.exceptionTranslator = exceptionTranslator;
  }

  /// Runs `transaction`, for which [#close] waits, and returns its result.
  <T> T trackTransaction(Supplier<T> transaction) {
    synchronized (this) {
      requireOpen();
      transactionThreads.add(Thread.currentThread());
    }
    try {
      return transaction.get();
    } finally {
      synchronized (this) {
        transactionThreads.remove(Thread.currentThread());
        notifyAll();
      }
    }
  }

  /// Runs `blockingCall`, which [#close] interrupts, and returns its result.
  <T> T waitInterruptibly(Supplier<T> blockingCall) {
    Thread thread = Thread.currentThread();
    return waitCancellably(blockingCall, () -> interruptThread(thread));
  }

  private synchronized void interruptThread(Thread thread) {
    if (!thread.isInterrupted()) {
      interruptedThreads.add(thread);
      thread.interrupt();
    }
  }

  /// Runs `blockingCall`, which [#close] ends with `cancelAction`, and returns its result.
  <T> T waitCancellably(Supplier<T> blockingCall, Runnable cancelAction) {
    Thread thread = Thread.currentThread();
    synchronized (this) {
      requireOpen();
      cancelActions.put(thread, cancelAction);
    }
    try {
      return blockingCall.get();
    } catch (StoreException e) {
      requireOpen();
      throw e;
    } finally {
      synchronized (this) {
        cancelActions.remove(thread);
        // The thread belongs to the application, which has not interrupted it.
        if (interruptedThreads.remove(thread)) {
          Thread.interrupted();
        }
      }
    }
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw exceptionTranslator.createException(
          "was not called, because the store has been closed.");
    }
  }

  /// Cancels the waits, and waits for the transactions of other threads to end.
  synchronized void close() {
    closed = true;
    cancelActions.values().forEach(Runnable::run);
    long deadlineNanos = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
    try {
      while (!transactionThreads.stream().allMatch(Thread.currentThread()::equals)
          && deadlineNanos - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
