package dev.carryover.jdbc;

import dev.carryover.Entry;
import dev.carryover.Handoff;
import dev.carryover.Session;
import dev.carryover.Turn;
import dev.carryover.store.JournalTable;
import dev.carryover.store.StoredItem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The `turn` and `session` rows of one project.
final class JdbcJournalTable implements JournalTable {
  private static final String SELECT_TURNS =
      "SELECT doc, hash, id, agent, session, source_id, id_scope, said, act, text, detail, speaker, branch FROM turn WHERE project = ? AND ";
  private static final String SELECT_SESSIONS =
      "SELECT number, length, state, id, agent, started, latest, branch, prompts, task, latest_task, stopped, todos, files, next_step, commands, title, summary FROM session WHERE project = ? ";

  private final SqlConnection connection;
  private final long projectNumber;

  JdbcJournalTable(SqlConnection connection, long projectNumber) {
    this.connection = connection;
    this.projectNumber = projectNumber;
  }

  @Override
  public void putAll(List<StoredItem<Entry>> entries) {
    if (entries.isEmpty()) {
      return;
    }
    ProjectNumbers.requireKnown(projectNumber);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (StoredItem<Entry> storedEntry : entries) {
      Turn turn = storedEntry.item().turn();
      rows.add(
          new Object[] {
            projectNumber,
            storedEntry.doc(),
            storedEntry.key(),
            storedEntry.item().id(),
            turn.agent(),
            turn.session(),
            turn.id(),
            turn.idScope().name(),
            turn.time().toEpochMilli(),
            turn.act().name(),
            turn.speaker(),
            turn.branch(),
            turn.text(),
            turn.detail()
          });
    }
    connection.executeBatch(
        """
        INSERT INTO turn VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (project, doc) DO UPDATE SET hash = excluded.hash, id = excluded.id,
          agent = excluded.agent, session = excluded.session, source_id = excluded.source_id,
          id_scope = excluded.id_scope, said = excluded.said, act = excluded.act,
          speaker = excluded.speaker, branch = excluded.branch, text = excluded.text, detail = excluded.detail
        """,
        rows);
  }

  @Override
  public void deleteByDocs(long[] docs) {
    List<@Nullable Object[]> keys = new ArrayList<>();
    for (long doc : docs) {
      keys.add(new Object[] {projectNumber, doc});
    }
    connection.executeBatch("DELETE FROM turn WHERE project = ? AND doc = ?", keys);
  }

  @Override
  public List<StoredItem<Entry>> findByDocs(long[] docs) {
    return queryEntries(SELECT_TURNS + "doc IN", docs);
  }

  @Override
  public List<StoredItem<Entry>> findByKeys(long[] keys) {
    return queryEntries(SELECT_TURNS + "hash IN", keys);
  }

  private List<StoredItem<Entry>> queryEntries(String query, long[] values) {
    List<StoredItem<Entry>> entries = new ArrayList<>();
    connection.forEachRowIn(
        query,
        row -> entries.add(mapEntry(row)),
        SqlConnection.sortDistinct(values),
        projectNumber);
    return entries;
  }

  @Override
  public List<StoredItem<Entry>> listRange(long firstDoc, long lastDoc, int limit) {
    return connection.queryList(
        SELECT_TURNS + "doc BETWEEN ? AND ? ORDER BY doc LIMIT ?",
        JdbcJournalTable::mapEntry,
        projectNumber,
        firstDoc,
        lastDoc,
        limit);
  }

  @Override
  public long[] findDocsBetween(Instant since, Instant until) {
    long[] docs =
        connection.queryLongs(
            "SELECT doc FROM turn WHERE project = ? AND said >= ? AND said < ?",
            projectNumber,
            since.toEpochMilli(),
            until.toEpochMilli());
    Arrays.sort(docs);
    return docs;
  }

  private static StoredItem<Entry> mapEntry(ResultSet row) throws SQLException {
    Turn turn =
        Turn.builder(
                row.getString(5),
                row.getString(6),
                Instant.ofEpochMilli(row.getLong(8)),
                Turn.Act.valueOf(row.getString(9)),
                row.getString(10))
            .agent(row.getString(4))
            .idScope(Turn.IdScope.valueOf(row.getString(7)))
            .detail(row.getString(11))
            .speaker(row.getString(12))
            .branch(row.getString(13))
            .build();
    return new StoredItem<>(row.getLong(1), row.getLong(2), new Entry(row.getString(3), turn));
  }

  @Override
  public void putSession(SessionRow row) {
    ProjectNumbers.requireKnown(projectNumber);
    Session session = row.session();
    Handoff handoff = session.handoff();
    deleteSession(row.number());
    connection.execute(
        """
        INSERT INTO session (project, number, id, agent, started, latest, branch, prompts, length,
          state, task, latest_task, stopped, todos, files, next_step, commands, title, summary)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        projectNumber,
        row.number(),
        session.id(),
        session.agent(),
        session.started().toEpochMilli(),
        session.last().toEpochMilli(),
        session.branch(),
        session.prompts(),
        row.length(),
        row.state(),
        handoff.task(),
        handoff.latest(),
        handoff.stopped(),
        String.join("\n", handoff.todos()),
        String.join("\n", handoff.files()),
        handoff.nextStep(),
        String.join("\n", handoff.commands()),
        handoff.title(),
        handoff.summary());
  }

  @Override
  public void deleteSession(int number) {
    connection.execute(
        "DELETE FROM session WHERE project = ? AND number = ?", projectNumber, number);
  }

  @Override
  public Optional<SessionRow> findSession(String id) {
    List<SessionRow> matches =
        connection.queryList(
            SELECT_SESSIONS + "AND id = ?", JdbcJournalTable::mapSession, projectNumber, id);
    return matches.isEmpty() ? Optional.empty() : Optional.of(matches.getFirst());
  }

  private static SessionRow mapSession(ResultSet row) throws SQLException {
    Handoff handoff =
        new Handoff(
            row.getString(10),
            row.getString(11),
            row.getString(12),
            splitLines(row.getString(13)),
            splitLines(row.getString(14)),
            row.getString(15),
            splitLines(row.getString(16)),
            row.getString(17),
            row.getString(18));
    return new SessionRow(
        row.getInt(1),
        row.getInt(2),
        row.getString(3),
        new Session(
            row.getString(4),
            row.getString(5),
            Instant.ofEpochMilli(row.getLong(6)),
            Instant.ofEpochMilli(row.getLong(7)),
            row.getString(8),
            row.getInt(9),
            handoff));
  }

  private static List<String> splitLines(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split("\n"));
  }

  @Override
  public List<SessionRow> listSessions(int offset, int limit) {
    return connection.queryList(
        SELECT_SESSIONS + "ORDER BY latest DESC, number DESC LIMIT ? OFFSET ?",
        JdbcJournalTable::mapSession,
        projectNumber,
        limit,
        offset);
  }

  @Override
  public long countSessions() {
    return connection.queryLong("SELECT count(*) FROM session WHERE project = ?", projectNumber);
  }

  @Override
  public List<StoredItem<Entry>> listByKeyRange(long firstKey, long lastKey, int limit) {
    return connection.queryList(
        SELECT_TURNS + "hash BETWEEN ? AND ? ORDER BY hash LIMIT ?",
        JdbcJournalTable::mapEntry,
        projectNumber,
        firstKey,
        lastKey,
        limit);
  }

  @Override
  public List<SessionRow> findSessionsByPrefix(String prefix, int limit) {
    return connection.queryList(
        SELECT_SESSIONS + "AND substr(id, 1, length(?)) = ? ORDER BY id LIMIT ?",
        JdbcJournalTable::mapSession,
        projectNumber,
        prefix,
        prefix,
        limit);
  }
}
