package dev.carryover.sqlite;

import dev.carryover.StoreBusyException;
import dev.carryover.StoreException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/// A bounded pool of connections to the file that is currently at the database's path.
final class ConnectionPool implements AutoCloseable {
  static final int MAX_READERS = 16;

  private final Path file;
  private final Function<Deadline, DatabaseConnection> connectionFactory;
  private final SqliteExceptionTranslator exceptionTranslator;
  private final Deque<DatabaseConnection> idleConnections = new ArrayDeque<>();
  private final Semaphore readPermits = new Semaphore(MAX_READERS, true);

  /// SQLite's busy handler polls and is not fair, so the writers of this process queue here.
  private final Semaphore writePermit = new Semaphore(1, true);

  /// Shared with the busy handlers of the connections.
  private final AtomicBoolean closed;

  ConnectionPool(
      Path file,
      Function<Deadline, DatabaseConnection> connectionFactory,
      SqliteExceptionTranslator exceptionTranslator,
      AtomicBoolean closed) {
    this.closed = closed;
    this.file = file;
    this.connectionFactory = connectionFactory;
    this.exceptionTranslator = exceptionTranslator;
  }

  /// Runs `action` with a pooled connection. Queueing, connecting and SQLite's busy handler share
  /// `deadline`.
  <T> T withConnection(
      boolean writable, Deadline deadline, Function<DatabaseConnection, T> action) {
    Semaphore permits = writable ? writePermit : readPermits;
    acquirePermit(permits, deadline);
    try {
      DatabaseConnection connection = takeConnection(deadline);
      boolean reusable = false;
      try {
        connection.setBusyTimeout(deadline.getRemainingMillis());
        T result = action.apply(connection);
        reusable = true;
        return result;
      } catch (RuntimeException e) {
        // After an SQLite error, the connection's page cache is not trusted.
        reusable = !(e instanceof StoreException) && connection.tryRollback();
        throw e;
      } finally {
        if (!reusable || !offerIdleConnection(connection)) {
          connection.close();
        }
      }
    } catch (StoreBusyException e) {
      requireOpen();
      throw e;
    } finally {
      permits.release();
    }
  }

  private void acquirePermit(Semaphore permits, Deadline deadline) {
    try {
      if (!permits.tryAcquire(deadline.getRemainingMillis(), TimeUnit.MILLISECONDS)) {
        throw exceptionTranslator.createBusyException(null);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      if (!permits.tryAcquire()) {
        throw exceptionTranslator.createBusyException(e);
      }
    }
  }

  private DatabaseConnection takeConnection(Deadline deadline) {
    synchronized (idleConnections) {
      requireOpen();
      while (!idleConnections.isEmpty()) {
        DatabaseConnection connection = idleConnections.pop();
        if (!connection.isStale()) {
          return connection;
        }
        connection.closeStaleConnection();
      }
    }
    return connectionFactory.apply(deadline);
  }

  private void requireOpen() {
    if (closed.get()) {
      throw new StoreException("The store at " + file + " has been closed.", null);
    }
  }

  private boolean offerIdleConnection(DatabaseConnection connection) {
    synchronized (idleConnections) {
      return !closed.get() && idleConnections.offerFirst(connection);
    }
  }

  void closeIdleConnections() {
    synchronized (idleConnections) {
      while (!idleConnections.isEmpty()) {
        DatabaseConnection connection = idleConnections.pop();
        if (connection.isStale()) {
          connection.closeStaleConnection();
        } else {
          connection.close();
        }
      }
    }
  }

  @Override
  public void close() {
    synchronized (idleConnections) {
      closed.set(true);
      // Each queued thread acquires the extra permit, fails, and releases it to the next.
      readPermits.release();
      writePermit.release();
      closeIdleConnections();
    }
  }
}
