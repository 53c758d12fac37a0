package dev.carryover.internal.capture;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/// The calls of slow extractors that are in progress in one engine, so that closing the engine can
/// interrupt them and wait until any result is stored.
public final class RunningExtractions {
  /// Limits the wait for an extractor that ignores the interrupt.
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

  private final Set<Thread> callingThreads = new HashSet<>();
  private final Set<Thread> interruptedThreads = new HashSet<>();
  private int runningTaskCount;
  private boolean closed;

  /// Runs `task`, for which [#close] waits, and returns its result.
  boolean runUnlessClosed(BooleanSupplier task) {
    synchronized (this) {
      requireNotInterrupted();
      runningTaskCount++;
    }
    try {
      return task.getAsBoolean();
    } finally {
      synchronized (this) {
        runningTaskCount--;
        notifyAll();
      }
    }
  }

  /// Runs `call`, which [#close] interrupts, and returns its result.
  <T> T callInterruptibly(Supplier<T> call) {
    Thread thread = Thread.currentThread();
    synchronized (this) {
      requireNotInterrupted();
      callingThreads.add(thread);
    }
    try {
      return call.get();
    } catch (RuntimeException e) {
      requireNotInterrupted();
      throw e;
    } finally {
      synchronized (this) {
        callingThreads.remove(thread);
        // The thread belongs to the application, which has not interrupted it.
        if (interruptedThreads.remove(thread)) {
          Thread.interrupted();
        }
      }
    }
  }

  /// Throws if the engine is closed or the current thread is interrupted.
  private synchronized void requireNotInterrupted() {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw new ExtractionInterruptedException();
    }
  }

  /// Interrupts the calls in progress, and waits for their tasks to end.
  public synchronized void close() {
    closed = true;
    for (Thread thread : callingThreads) {
      if (!thread.isInterrupted()) {
        interruptedThreads.add(thread);
        thread.interrupt();
      }
    }
    long deadlineNanos = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
    try {
      while (runningTaskCount > 0 && deadlineNanos - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
