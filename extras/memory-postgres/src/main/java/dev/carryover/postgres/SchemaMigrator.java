package dev.carryover.postgres;

import dev.carryover.StoreException;
import dev.carryover.jdbc.IndexRebuilder;
import dev.carryover.jdbc.Schema;
import dev.carryover.jdbc.SqlConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Migrates the schema to the latest version, in one transaction that only one process runs.
record SchemaMigrator(PostgresDatabase database) {
  private static final Schema SCHEMA =
      new Schema("BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "BYTEA", "");
  private static final List<List<String>> DATA_MIGRATIONS = buildDataMigrations();
  private static final List<List<String>> LOG_MIGRATIONS = SCHEMA.getLogMigrations();
  private static final String VERSION_TABLE = "carryover_version";
  private static final SchemaVersion LATEST_VERSION =
      new SchemaVersion(DATA_MIGRATIONS.size(), LOG_MIGRATIONS.size());

  private record SchemaVersion(int dataVersion, int logVersion) {
    @Override
    public String toString() {
      return "data version %d and log version %d".formatted(dataVersion, logVersion);
    }
  }

  private static List<List<String>> buildDataMigrations() {
    List<List<String>> migrations = new ArrayList<>(SCHEMA.getMigrations());
    List<String> secondMigration = new ArrayList<>(migrations.get(1));
    // A prefix search reads a range of terms, which requires byte order in any locale.
    secondMigration.add("ALTER TABLE posting ALTER COLUMN term TYPE TEXT COLLATE \"C\"");
    migrations.set(1, secondMigration);
    return migrations;
  }

  /// Only reads a schema that is up to date, which therefore requires no CREATE privilege.
  void upgradeSchema() {
    SchemaVersion storedVersion =
        database.runTransaction(
            false,
            sql -> {
              requireUtf8(sql);
              return listRelationNames(sql).contains(VERSION_TABLE)
                  ? readVersion(sql)
                  : new SchemaVersion(0, 0);
            });
    if (!storedVersion.equals(LATEST_VERSION)) {
      database.runVoidTransaction(true, this::applyMigrations);
    }
  }

  private void applyMigrations(SqlConnection sql) {
    OwnerLocks.acquireAdvisoryLock(sql, database.getSchema() + " migration");
    if (sql.queryLong("SELECT count(*) FROM pg_namespace WHERE nspname = ?", database.getSchema())
        == 0) {
      sql.execute("CREATE SCHEMA \"" + database.getSchema() + '"');
    }
    if (!listRelationNames(sql).contains(VERSION_TABLE)) {
      sql.execute(
          "CREATE TABLE " + VERSION_TABLE + " (data INTEGER NOT NULL, log INTEGER NOT NULL)");
      sql.execute("INSERT INTO " + VERSION_TABLE + " VALUES (0, 0)");
    }
    // Every writer reads this table first, so the lock excludes all writers during the migration.
    sql.execute("LOCK TABLE " + VERSION_TABLE);
    SchemaVersion storedVersion = readVersion(sql);
    Stream.concat(
            DATA_MIGRATIONS.stream().skip(storedVersion.dataVersion()),
            LOG_MIGRATIONS.stream().skip(storedVersion.logVersion()))
        .flatMap(List::stream)
        .forEach(statement -> sql.execute(statement));
    IndexRebuilder.rebuildIfOutdated(sql, storedVersion.dataVersion());
    sql.execute(
        "UPDATE " + VERSION_TABLE + " SET data = ?, log = ?",
        LATEST_VERSION.dataVersion(),
        LATEST_VERSION.logVersion());
  }

  /// Throws unless the schema has the latest version. Another process may have migrated it since
  /// this one started.
  void requireLatestVersion(SqlConnection sql) {
    SchemaVersion storedVersion = readVersion(sql);
    if (!storedVersion.equals(LATEST_VERSION)) {
      throw createException(
          "was downgraded from %s to %s after this program started. Restart this program."
              .formatted(LATEST_VERSION, storedVersion));
    }
  }

  private SchemaVersion readVersion(SqlConnection sql) {
    List<SchemaVersion> rows =
        sql.queryList(
            "SELECT data, log FROM " + VERSION_TABLE,
            row -> new SchemaVersion(row.getInt(1), row.getInt(2)));
    if (rows.size() != 1) {
      throw createException(
          "has %d rows in %s, but expected 1. Restore a backup."
              .formatted(rows.size(), VERSION_TABLE));
    }
    SchemaVersion storedVersion = rows.getFirst();
    if (storedVersion.dataVersion() > LATEST_VERSION.dataVersion()
        || storedVersion.logVersion() > LATEST_VERSION.logVersion()) {
      throw createException(
          "was migrated by a newer Carryover to %s, and was not modified. Upgrade Carryover."
              .formatted(storedVersion));
    }
    return storedVersion;
  }

  private void requireUtf8(SqlConnection sql) {
    String encoding = sql.queryList("SHOW server_encoding", row -> row.getString(1)).getFirst();
    if (!encoding.equals("UTF8")) {
      throw createException(
          "is encoded in %s, which cannot represent all of Unicode. Use a database that was created with ENCODING 'UTF8'."
              .formatted(encoding));
    }
  }

  List<String> findProblems(SqlConnection sql) {
    requireLatestVersion(sql);
    List<String> relationNames = listRelationNames(sql);
    return Stream.concat(Schema.getTableNames().stream(), Schema.getIndexNames().stream())
        .filter(name -> !relationNames.contains(name))
        .map(name ->
            database
                .exceptionTranslator()
                .formatMessage("is missing the table or index " + name + ". Restore a backup."))
        .toList();
  }

  private StoreException createException(String problem) {
    return database.exceptionTranslator().createException(problem);
  }

  private List<String> listRelationNames(SqlConnection sql) {
    return sql.queryList(
        "SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ?",
        row -> row.getString(1),
        database.getSchema());
  }
}
