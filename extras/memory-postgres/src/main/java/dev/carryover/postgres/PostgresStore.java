package dev.carryover.postgres;

import dev.carryover.MemoryException;
import dev.carryover.jdbc.JdbcInjectionLog;
import dev.carryover.jdbc.JdbcTables;
import dev.carryover.jdbc.Schema;
import dev.carryover.store.InjectionLog;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.StoreLock;
import dev.carryover.store.Tables;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;

/// A store in one schema of a PostgreSQL database, which any number of processes may share. A read
/// sees one snapshot and never waits for a writer. The writes of one owner are serialized;
/// different owners write concurrently.
///
/// ```java
/// Carryover memory = Carryover.builder().store(new PostgresStore(dataSource)).build();
/// ```
public final class PostgresStore implements MemoryStore {
  static final String DEFAULT_SCHEMA = "carryover";
  static final Duration DEFAULT_LOCK_TIMEOUT = Duration.ofSeconds(30);

  private final PostgresDatabase database;
  private final SchemaMigrator migrator;
  private final OwnerLocks ownerLocks;
  private final SessionLocks sessionLocks;
  private final Runnable onClose;

  /// Opens the store in the schema `carryover`.
  ///
  /// @param dataSource as for [#PostgresStore(DataSource, String)]
  public PostgresStore(DataSource dataSource) {
    this(dataSource, DEFAULT_SCHEMA);
  }

  /// Opens the store, and creates or migrates its tables if necessary.
  ///
  /// @param dataSource should be a pool. The caller remains responsible for closing it, and each
  ///   connection is returned with its original settings.
  /// @param schema a name of lowercase letters, digits and underscores
  /// @throws dev.carryover.StoreException if the server is unusable, or if a newer version has
  ///   migrated the tables
  public PostgresStore(DataSource dataSource, String schema) {
    this(
        new PostgresDatabase(
            dataSource,
            new PostgresExceptionTranslator("PostgreSQL", schema),
            DEFAULT_LOCK_TIMEOUT),
        () -> {});
  }

  PostgresStore(PostgresDatabase database, Runnable onClose) {
    this.database = database;
    this.onClose = onClose;
    migrator = new SchemaMigrator(database);
    ownerLocks = new OwnerLocks(database);
    sessionLocks = new SessionLocks(database);
    migrator.upgradeSchema();
  }

  @Override
  public <T> T read(String owner, Function<Tables, T> action) {
    return database.runTransaction(false, sql -> action.apply(new JdbcTables(sql, owner)));
  }

  @Override
  public <T> T write(String owner, Function<Tables, T> action) {
    return ownerLocks.runLockedTransaction(
        owner,
        sql -> {
          migrator.requireLatestVersion(sql);
          return action.apply(new JdbcTables(sql, owner));
        });
  }

  @Override
  public List<String> listOwners() {
    return database.runTransaction(false, JdbcTables::listOwners);
  }

  @Override
  public InjectionLog log(String owner, String project) {
    return new JdbcInjectionLog(database::runVoidTransaction, owner, project);
  }

  @Override
  public Optional<StoreLock> tryAcquireLock(long key) {
    return sessionLocks.tryAcquireLock(key);
  }

  /// Reclaims the space of deleted rows. Does not rewrite the tables, which would block every other
  /// owner, and does not affect the server's write-ahead log, replicas or backups.
  @Override
  public void purgeDeletedData() {
    database.vacuumTables(Schema.getTableNames());
  }

  /// Always throws, with a message that names the equivalent `pg_dump` command.
  @Override
  public void writeBackup(Path target) {
    throw new MemoryException(
        "The postgres store does not support backup. Run: pg_dump --schema=%s --format=custom --file=FILE DATABASE"
            .formatted(database.getSchema()));
  }

  @Override
  public List<String> checkIntegrity() {
    try {
      return database.runTransaction(false, migrator::findProblems);
    } catch (MemoryException e) {
      return List.of(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    database.callTracker().close();
    sessionLocks.closeConnection();
    onClose.run();
  }
}
