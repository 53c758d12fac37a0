package dev.carryover.postgres;

import dev.carryover.jdbc.SqlConnection;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/// Serializes the writers of each owner. An advisory lock excludes other processes. Threads of this
/// process queue before they acquire a connection, so that waiting writers cannot exhaust the pool.
final class OwnerLocks {
  private final PostgresDatabase database;
  private final ReentrantLock[] threadLocks = new ReentrantLock[256];

  OwnerLocks(PostgresDatabase database) {
    this.database = database;
    Arrays.setAll(threadLocks, _ -> new ReentrantLock(true));
  }

  <T> T runLockedTransaction(String owner, Function<SqlConnection, T> action) {
    ReentrantLock threadLock = threadLocks[Math.floorMod(owner.hashCode(), threadLocks.length)];
    database.callTracker().waitInterruptibly(() -> acquireThreadLock(threadLock));
    try {
      return database.runLockedTransaction(database.getSchema() + " owner " + owner, action);
    } finally {
      threadLock.unlock();
    }
  }

  /// Returns `threadLock` once the current thread holds it.
  private ReentrantLock acquireThreadLock(ReentrantLock threadLock) {
    try {
      if (!threadLock.tryLock(database.lockTimeout().toMillis(), TimeUnit.MILLISECONDS)) {
        throw database.exceptionTranslator().createBusyException(null);
      }
      return threadLock;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw database.exceptionTranslator().createBusyException(e);
    }
  }

  /// Waits for the advisory lock `lockName`, and holds it until the transaction ends.
  static void acquireAdvisoryLock(SqlConnection sql, String lockName) {
    sql.execute("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", "carryover " + lockName);
  }
}
