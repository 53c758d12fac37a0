package dev.carryover.postgres;

import dev.carryover.StoreException;
import dev.carryover.postgres.PostgresDatabase.ConnectionLease;
import dev.carryover.store.StoreLock;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Session-level advisory locks, which the server releases when their connection ends. All share
/// one connection, so that long-running holders cannot exhaust the pool. It is returned to the pool
/// when no lock is held.
final class SessionLocks {
  private static final String TRY_LOCK_QUERY =
      "SELECT pg_try_advisory_lock(hashtextextended(?, ?))::int";
  private static final String UNLOCK_QUERY = "SELECT pg_advisory_unlock(hashtextextended(?, ?))";

  private final PostgresDatabase database;

  /// An advisory lock is reentrant within its connection, so this set excludes other threads.
  private final Set<Long> lockedKeys = new HashSet<>();

  private @Nullable ConnectionLease lease;

  SessionLocks(PostgresDatabase database) {
    this.database = database;
  }

  synchronized Optional<StoreLock> tryAcquireLock(long key) {
    if (lockedKeys.contains(key)) {
      return Optional.empty();
    }
    ConnectionLease currentLease = lease == null ? database.beginLockTransaction() : lease;
    lease = currentLease;
    try {
      if (currentLease.getSql().queryLong(TRY_LOCK_QUERY, getLockNamespace(), key) == 0) {
        return Optional.empty();
      }
      lockedKeys.add(key);
      return Optional.of(() -> releaseLock(currentLease, key));
    } catch (StoreException e) {
      closeConnection();
      throw e;
    } finally {
      closeConnectionIfUnused();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized void releaseLock(ConnectionLease lockingLease, long key) {
    lockedKeys.remove(key);
    try {
      if (lockingLease == lease) {
        lockingLease.getSql().execute(UNLOCK_QUERY, getLockNamespace(), key);
      }
    } catch (StoreException _) {
      // The connection was lost, and the lock with it.
      closeConnection();
    }
    closeConnectionIfUnused();
  }

  private void closeConnectionIfUnused() {
    if (lockedKeys.isEmpty() && lease != null) {
      lease.close();
      lease = null;
    }
  }

  /// Releases all locks, which would otherwise stay with the pooled connection, and returns it.
  synchronized void closeConnection() {
    if (lease == null) {
      return;
    }
    try (ConnectionLease closingLease = lease) {
      lease = null;
      lockedKeys.forEach(
          key -> closingLease.getSql().execute(UNLOCK_QUERY, getLockNamespace(), key));
    } catch (StoreException _) {
      // The connection was lost, and the locks with it.
    }
  }

  private String getLockNamespace() {
    return "carryover " + database.getSchema() + " lock";
  }
}
