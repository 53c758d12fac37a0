package dev.carryover.jdbc;

import java.util.List;
import java.util.stream.Stream;

/// The numbered migrations that create the tables, in one SQL dialect. A store applies the
/// migrations after its current version, and then calls [IndexRebuilder]. A released migration
/// never changes.
///
/// @param serialType the column definition of a generated, monotonically increasing primary key
/// @param binaryType the column type of a byte string
/// @param clusteredClause the table option that stores rows in the primary key's index, or an empty
///   string if the database has none
public record Schema(String serialType, String binaryType, String clusteredClause) {
  /// The tables whose rows are keyed by project number.
  static final List<String> PROJECT_TABLES =
      List.of(
          "memory",
          "memory_detail",
          "memory_source",
          "session",
          "turn",
          "shelf",
          "posting",
          "derived",
          "work",
          "state");

  /// Returns the names of the tables that exist after all migrations, including those of the log.
  public static List<String> getTableNames() {
    return Stream.concat(Stream.of("project", "injection"), PROJECT_TABLES.stream()).toList();
  }

  /// Returns the names of the explicit indexes that exist after all migrations, including those of
  /// the log.
  public static List<String> getIndexNames() {
    return List.of(
        "memory_by_hash",
        "memory_by_time",
        "memory_by_kind",
        "memory_by_confirmations",
        "memory_pinned",
        "memory_detail_by_name",
        "memory_source_by_session",
        "session_by_time",
        "turn_by_hash",
        "turn_by_time",
        "derived_by_seq",
        "injection_by_session",
        "injection_by_item",
        "injection_by_time");
  }

  /// Returns the statements of each migration for [JdbcTables], starting with version 1.
  public List<List<String>> getMigrations() {
    return List.of(
        renderStatements(
            """
            CREATE TABLE project (
              number {serial}, owner TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
              root TEXT NOT NULL, UNIQUE (owner, id));
            CREATE TABLE memory (
              seq {serial}, project BIGINT NOT NULL, doc BIGINT NOT NULL, hash BIGINT NOT NULL,
              id TEXT NOT NULL, kind TEXT NOT NULL, scope TEXT NOT NULL, status TEXT NOT NULL,
              origin TEXT NOT NULL, confidence DOUBLE PRECISION NOT NULL, pinned INTEGER NOT NULL,
              said BIGINT NOT NULL, confirmed BIGINT NOT NULL, confirmations INTEGER NOT NULL,
              used BIGINT, uses INTEGER NOT NULL, expires BIGINT, text TEXT NOT NULL,
              UNIQUE (project, doc));
            CREATE INDEX memory_by_hash ON memory (project, hash);
            CREATE INDEX memory_by_time ON memory (project, status, said, seq, doc, kind, scope);
            CREATE INDEX memory_by_kind ON memory (project, status, kind, said, seq, doc);
            CREATE INDEX memory_by_confirmations ON memory (project, status, confirmations, uses, seq, doc);
            CREATE INDEX memory_pinned ON memory (project, pinned) WHERE pinned = 1;
            CREATE TABLE memory_detail (
              project BIGINT NOT NULL, doc BIGINT NOT NULL, position INTEGER NOT NULL,
              name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (project, doc, position)) {clustered};
            CREATE INDEX memory_detail_by_name ON memory_detail (project, name, substr(value, 1, 64));
            CREATE TABLE memory_source (
              project BIGINT NOT NULL, doc BIGINT NOT NULL, position INTEGER NOT NULL,
              agent TEXT NOT NULL, session TEXT NOT NULL, turn TEXT NOT NULL, quote TEXT NOT NULL,
              PRIMARY KEY (project, doc, position)) {clustered};
            CREATE INDEX memory_source_by_session ON memory_source (project, session);
            CREATE TABLE session (
              project BIGINT NOT NULL, number INTEGER NOT NULL, id TEXT NOT NULL, agent TEXT NOT NULL,
              started BIGINT NOT NULL, latest BIGINT NOT NULL, branch TEXT NOT NULL,
              prompts INTEGER NOT NULL, length INTEGER NOT NULL, state TEXT NOT NULL,
              task TEXT NOT NULL, latest_task TEXT NOT NULL, stopped TEXT NOT NULL,
              todos TEXT NOT NULL, files TEXT NOT NULL,
              PRIMARY KEY (project, number), UNIQUE (project, id));
            CREATE INDEX session_by_time ON session (project, latest, number);
            CREATE TABLE turn (
              project BIGINT NOT NULL, doc BIGINT NOT NULL, hash BIGINT NOT NULL, id TEXT NOT NULL,
              agent TEXT NOT NULL, session TEXT NOT NULL, source_id TEXT NOT NULL,
              id_scope TEXT NOT NULL, said BIGINT NOT NULL, act TEXT NOT NULL, speaker TEXT NOT NULL,
              branch TEXT NOT NULL, text TEXT NOT NULL, detail TEXT NOT NULL, PRIMARY KEY (project, doc));
            CREATE INDEX turn_by_hash ON turn (project, hash);
            CREATE INDEX turn_by_time ON turn (project, said, doc);
            CREATE TABLE shelf (
              project BIGINT NOT NULL, shelf TEXT NOT NULL, documents BIGINT NOT NULL,
              length BIGINT NOT NULL, segments {bytes} NOT NULL, PRIMARY KEY (project, shelf)) {clustered};
            CREATE TABLE posting (
              project BIGINT NOT NULL, segment BIGINT NOT NULL, term TEXT NOT NULL,
              part INTEGER NOT NULL, documents INTEGER NOT NULL, data {bytes} NOT NULL,
              PRIMARY KEY (project, segment, term, part)) {clustered};
            CREATE TABLE derived (
              project BIGINT NOT NULL, shelf TEXT NOT NULL, doc BIGINT NOT NULL, ranker TEXT NOT NULL,
              version TEXT NOT NULL, seq BIGINT NOT NULL, data {bytes} NOT NULL,
              PRIMARY KEY (project, shelf, doc, ranker));
            CREATE INDEX derived_by_seq ON derived (project, shelf, ranker, version, seq, doc);
            CREATE TABLE work (
              project BIGINT NOT NULL, extractor TEXT NOT NULL, first_doc BIGINT NOT NULL,
              last_doc BIGINT NOT NULL, session TEXT NOT NULL, leased_until BIGINT NOT NULL,
              retry_at BIGINT NOT NULL, attempts INTEGER NOT NULL,
              PRIMARY KEY (project, extractor, first_doc)) {clustered};
            CREATE TABLE state (
              project BIGINT NOT NULL, space TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,
              PRIMARY KEY (project, space, name)) {clustered}
            """),
        renderStatements(
            """
            ALTER TABLE session ADD COLUMN next_step TEXT NOT NULL DEFAULT '';
            ALTER TABLE session ADD COLUMN commands TEXT NOT NULL DEFAULT '';
            ALTER TABLE session ADD COLUMN title TEXT NOT NULL DEFAULT '';
            ALTER TABLE session ADD COLUMN summary TEXT NOT NULL DEFAULT '';
            ALTER TABLE work RENAME COLUMN leased_until TO split_depth;
            UPDATE work SET split_depth = 0
            """));
  }

  /// Returns the migrations for [JdbcInjectionLog], whose table may be in a separate database.
  public List<List<String>> getLogMigrations() {
    return List.of(
        renderStatements(
            """
            CREATE TABLE injection (
              seq {serial}, owner TEXT NOT NULL, project TEXT NOT NULL, session TEXT NOT NULL,
              item TEXT NOT NULL, moment TEXT NOT NULL, injected BIGINT NOT NULL,
              tokens INTEGER NOT NULL, bytes INTEGER NOT NULL);
            CREATE INDEX injection_by_session ON injection (owner, project, session, seq);
            CREATE INDEX injection_by_item ON injection (owner, project, item, seq);
            CREATE INDEX injection_by_time ON injection (owner, project, injected)
            """));
  }

  private List<String> renderStatements(String script) {
    return List.of(
        script
            .replace("{serial}", serialType)
            .replace("{bytes}", binaryType)
            .replace("{clustered}", clusteredClause)
            .split(";"));
  }
}
