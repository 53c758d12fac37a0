package dev.carryover.postgres;

import dev.carryover.MemoryConfigException;
import dev.carryover.StoreException;
import dev.carryover.jdbc.SqlConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/// Runs transactions in the store's schema, each on a connection acquired from `dataSource`.
record PostgresDatabase(
    DataSource dataSource,
    PostgresExceptionTranslator exceptionTranslator,
    Duration lockTimeout,
    CallTracker callTracker) {
  /// After a server restart, a pool may return each of its broken connections once.
  private static final int MAX_CONNECTION_ATTEMPTS = 100;

  private static final String READ_TRANSACTION_PREFIX =
      "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; ";

  /// A writer must see what was committed while it waited for its lock, and a writer whose host has
  /// failed must not retain that lock.
  private static final String WRITE_TRANSACTION_PREFIX =
      "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
          + " SET LOCAL idle_in_transaction_session_timeout = '5min'; ";

  /// An open transaction binds a client to one server connection even behind a transaction pooler,
  /// and at this isolation level does not delay vacuuming. The timeout releases the locks of a host
  /// that has failed without closing its socket.
  private static final String LOCK_TRANSACTION_PREFIX =
      "SET TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY;"
          + " SET LOCAL idle_in_transaction_session_timeout = '15min'; ";

  PostgresDatabase {
    if (!exceptionTranslator.schema().matches("[a-z_][a-z0-9_]{0,62}")) {
      throw new MemoryConfigException(
          "schema must be up to 63 lowercase letters, digits and underscores, and not start with a digit, but was '%s'."
              .formatted(exceptionTranslator.schema()));
    }
  }

  PostgresDatabase(
      DataSource dataSource,
      PostgresExceptionTranslator exceptionTranslator,
      Duration lockTimeout) {
    this(dataSource, exceptionTranslator, lockTimeout, new CallTracker(exceptionTranslator));
  }

  String getSchema() {
    return exceptionTranslator.schema();
  }

  void runVoidTransaction(boolean writable, Consumer<SqlConnection> action) {
    runTransaction(
        writable,
        sql -> {
          action.accept(sql);
          return true;
        });
  }

  <T> T runTransaction(boolean writable, Function<SqlConnection, T> action) {
    return callTracker.trackTransaction(
        () -> runAndCommit(writable, lease -> action.apply(lease.sql)));
  }

  /// Runs `action` in a write transaction that holds the advisory lock `lockName`.
  <T> T runLockedTransaction(String lockName, Function<SqlConnection, T> action) {
    return callTracker.trackTransaction(() ->
        runAndCommit(
            true,
            lease -> {
              // An interrupt does not end a socket read.
              callTracker.waitCancellably(
                  () -> {
                    OwnerLocks.acquireAdvisoryLock(lease.sql, lockName);
                    return true;
                  },
                  lease::abortConnection);
              return action.apply(lease.sql);
            }));
  }

  private <T> T runAndCommit(boolean writable, Function<ConnectionLease, T> action) {
    try (ConnectionLease lease =
        beginTransaction(writable ? WRITE_TRANSACTION_PREFIX : READ_TRANSACTION_PREFIX)) {
      T result = action.apply(lease);
      try {
        lease.connection.commit();
      } catch (SQLException e) {
        throw writable && PostgresExceptionTranslator.isConnectionFailure(e)
            ? exceptionTranslator.createUnknownCommitOutcomeException(e)
            : exceptionTranslator.translateException(e);
      }
      return result;
    }
  }

  /// Begins the transaction in which [SessionLocks] holds its locks.
  ConnectionLease beginLockTransaction() {
    return beginTransaction(LOCK_TRANSACTION_PREFIX);
  }

  /// Begins a transaction. Retrying on a broken connection is safe, because the caller's action has
  /// not started.
  private ConnectionLease beginTransaction(String prefix) {
    // Every query has a suitable index. On a nearly empty table the planner would choose a
    // sequential scan instead, and cache that plan while an import fills the table.
    // In PostgreSQL, a timeout of 0 disables the timeout.
    String settings =
        ("SET LOCAL search_path = \"%s\", pg_temp; SET LOCAL lock_timeout = %s;"
                + " SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
            .formatted(getSchema(), Math.max(1, lockTimeout.toMillis()));
    for (int attempt = 1; ; attempt++) {
      ConnectionLease lease = acquireConnection();
      try {
        lease.executeScript(false, prefix + settings);
        return lease;
      } catch (SQLException e) {
        lease.close();
        if (!PostgresExceptionTranslator.isConnectionFailure(e)
            || attempt == MAX_CONNECTION_ATTEMPTS) {
          throw exceptionTranslator.translateException(e);
        }
      }
    }
  }

  void vacuumTables(List<String> tableNames) {
    try (ConnectionLease lease = acquireConnection()) {
      lease.executeScript(
          true,
          tableNames.stream()
              .map(table -> '"' + getSchema() + "\"." + table)
              .collect(Collectors.joining(", ", "VACUUM (SKIP_LOCKED, TRUNCATE false) ", "")));
    } catch (SQLException e) {
      throw exceptionTranslator.translateException(e);
    }
  }

  private ConnectionLease acquireConnection() {
    return callTracker.waitInterruptibly(this::takePooledConnection);
  }

  private ConnectionLease takePooledConnection() {
    try {
      return new ConnectionLease(dataSource.getConnection(), exceptionTranslator);
    } catch (SQLException e) {
      throw exceptionTranslator.translateException(e);
    }
  }

  /// A pooled connection that, on close, is rolled back and returned with its original settings.
  static final class ConnectionLease implements AutoCloseable {
    private final Connection connection;
    private final SqlConnection sql;
    private boolean originalAutoCommit = true;

    ConnectionLease(Connection connection, PostgresExceptionTranslator exceptionTranslator) {
      this.connection = connection;
      sql = new SqlConnection(connection, exceptionTranslator::translateException);
    }

    SqlConnection getSql() {
      return sql;
    }

    /// Closes the socket, so that a statement that another thread is executing fails.
    void abortConnection() {
      try {
        connection.abort(Runnable::run);
      } catch (SQLException e) {
        System.getLogger("dev.carryover.postgres")
            .log(System.Logger.Level.WARNING, "Cannot abort a waiting connection.", e);
      }
    }

    void executeScript(boolean autoCommit, String script) throws SQLException {
      originalAutoCommit = connection.getAutoCommit();
      connection.setAutoCommit(autoCommit);
      try (Statement statement = connection.createStatement()) {
        statement.execute(script);
      }
    }

    @Override
    public void close() {
      try (sql) {
        if (!connection.getAutoCommit()) {
          connection.rollback();
        }
        connection.setAutoCommit(originalAutoCommit);
      } catch (SQLException | StoreException e) {
        // The outcome is already determined: the server rolls back when it loses a connection.
        System.getLogger("dev.carryover.postgres")
            .log(
                System.Logger.Level.DEBUG,
                "A connection was lost before it was returned to the pool.",
                e);
      }
    }
  }
}
