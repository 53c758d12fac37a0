package dev.carryover.postgres;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.carryover.MemoryConfigException;
import dev.carryover.spi.Options;
import dev.carryover.spi.StoreProvider;
import dev.carryover.store.MemoryStore;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.postgresql.ds.PGSimpleDataSource;

/// Provides the `postgres` store, with a dedicated connection pool. Its options are `url`, `user`,
/// `password_env` (the name of the environment variable that contains the password), `schema`,
/// `pool_size` and `wait_ms`, the timeout for the write lock.
public final class PostgresProvider implements StoreProvider {
  private static final int DEFAULT_POOL_SIZE = 10;
  private static final int CONNECTION_TIMEOUT_MILLIS = 10_000;

  /// Called by [java.util.ServiceLoader].
  public PostgresProvider() {}

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public MemoryStore create(Options options) {
    return createStore(options, System.getenv());
  }

  static MemoryStore createStore(Options options, Map<String, String> environment) {
    PGSimpleDataSource dataSource =
        PostgresUrlParser.createDataSource(options.required("url").strip());
    options.text("user").ifPresent(dataSource::setUser);
    Optional<String> passwordVariable = options.text("password_env");
    String schema = options.text("schema").orElse(PostgresStore.DEFAULT_SCHEMA);
    int poolSize = (int) options.getNumber("pool_size", DEFAULT_POOL_SIZE);
    Duration lockTimeout =
        Duration.ofMillis(
            (long)
                options.getNumber(
                    "wait_ms", (double) PostgresStore.DEFAULT_LOCK_TIMEOUT.toMillis()));
    // A misspelled option is a likely cause of an authentication failure, so it is reported first.
    options.rejectUnreadKeys();
    if (poolSize < 2) {
      throw new MemoryConfigException(
          "The option 'pool_size' of the store 'postgres' must be >= 2, so that a read never waits for a writer's connection, but was %d."
              .formatted(poolSize));
    }
    passwordVariable.ifPresent(name -> dataSource.setPassword(readPassword(name, environment)));

    PostgresExceptionTranslator exceptionTranslator =
        new PostgresExceptionTranslator(
            "PostgreSQL at %s:%d/%s"
                .formatted(
                    dataSource.getServerNames()[0],
                    dataSource.getPortNumbers()[0],
                    dataSource.getDatabaseName()),
            schema);
    HikariDataSource pool = createPool(dataSource, poolSize, exceptionTranslator);
    try {
      return new PostgresStore(
          new PostgresDatabase(pool, exceptionTranslator, lockTimeout), pool::close);
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  private static String readPassword(String passwordVariable, Map<String, String> environment) {
    String password = environment.getOrDefault(passwordVariable, "");
    if (password.isEmpty()) {
      // The message omits passwordVariable, because the user may have set the option to the
      // password.
      throw new MemoryConfigException(
          "The environment variable that the option 'password_env' of the store 'postgres' names"
              + " is not set. Set it to the password; the option takes only the variable name.");
    }
    return password;
  }

  private static HikariDataSource createPool(
      PGSimpleDataSource dataSource,
      int poolSize,
      PostgresExceptionTranslator exceptionTranslator) {
    HikariConfig config = new HikariConfig();
    config.setDataSource(dataSource);
    config.setPoolName("carryover");
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(poolSize);
    config.setConnectionTimeout(CONNECTION_TIMEOUT_MILLIS);
    try {
      return new HikariDataSource(config);
    } catch (HikariPool.PoolInitializationException e) {
      throw exceptionTranslator.translateException(
          e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getMessage(), e));
    }
  }
}
