package dev.carryover.sqlite;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.BusyHandler;

/// Waits for another connection's lock as SQLite's default busy handler does, but stops waiting
/// when the store is closed.
final class CancellableBusyHandler extends BusyHandler {
  /// The pause between attempts doubles from 1 ms to 32 ms.
  private static final int MAX_BACKOFF_EXPONENT = 5;

  private final AtomicBoolean storeClosed;
  private int timeoutMillis;
  private Deadline deadline = Deadline.afterMillis(0);

  CancellableBusyHandler(AtomicBoolean storeClosed) {
    this.storeClosed = storeClosed;
  }

  /// Sets the timeout of each later wait.
  void setTimeout(int timeoutMillis) {
    this.timeoutMillis = timeoutMillis;
  }

  /// Returns 1 to retry the lock, or 0 to fail with `SQLITE_BUSY`.
  @Override
  protected int callback(int previousCallCount) {
    if (previousCallCount == 0) {
      deadline = Deadline.afterMillis(timeoutMillis);
    }
    if (deadline.hasExpired()) {
      return 0;
    }
    int backoffMillis = 1 << Math.min(previousCallCount, MAX_BACKOFF_EXPONENT);
    // An interrupted thread would not park, and so would spin until the deadline.
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(
        TimeUnit.MILLISECONDS.toNanos(Math.min(backoffMillis, deadline.getRemainingMillis())));
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return storeClosed.get() ? 0 : 1;
  }
}
