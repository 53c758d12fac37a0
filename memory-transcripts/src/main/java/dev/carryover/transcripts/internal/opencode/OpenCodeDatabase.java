package dev.carryover.transcripts.internal.opencode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.transcripts.format.InvalidRecordException;
import dev.carryover.transcripts.format.TranscriptSink;
import dev.carryover.transcripts.internal.FieldSelector;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.TurnEmitter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import tools.jackson.core.JacksonException;

/// Reads the sessions in OpenCode's database, read-only. The position is the update time of the
/// last session that was read.
final class OpenCodeDatabase {
  private static final byte[] SQLITE_MAGIC = "SQLite format 3\0".getBytes(UTF_8);
  private static final FieldSelector SESSION_SELECTOR =
      FieldSelector.of(OpenCodeMessageReader.SESSION_FIELDS);
  private static final FieldSelector INFO_SELECTOR =
      FieldSelector.of(OpenCodeMessageReader.INFO_FIELDS);
  private static final FieldSelector PART_SELECTOR =
      FieldSelector.of(OpenCodeMessageReader.PART_FIELDS);

  private static final String SESSIONS_QUERY =
      """
      SELECT s.id, s.directory, max(s.time_updated, max(m.time_updated)) AS changed, s.*
      FROM session s JOIN message m ON m.session_id = s.id
      WHERE s.parent_id IS NULL GROUP BY s.id HAVING changed >= ? ORDER BY changed\
      """;

  /// Excludes the diffs in a message's summary, and oversized parts, which contain attached files.
  private static final String PARTS_QUERY =
      """
      SELECT m.id, iif(json_valid(m.data), json_remove(m.data, '$.summary.diffs'), ''), p.id, p.data
      FROM message m JOIN part p ON p.message_id = m.id
      WHERE m.session_id = ? AND length(p.data) < 4000000 ORDER BY m.time_created, m.id, p.id\
      """;

  private OpenCodeDatabase() {}

  static boolean isSqlite(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(SQLITE_MAGIC.length), SQLITE_MAGIC);
    }
  }

  static boolean hasOpenCodeSchema(Path file) {
    try (Connection connection = openReadOnly(file)) {
      connection.prepareStatement(PARTS_QUERY).close();
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  static void readTurns(Path file, String position, TranscriptSink sink) throws IOException {
    String lastUpdateTime = position.matches("\\d{1,18}") ? position : "0";
    TurnEmitter emitter = TurnEmitter.of(OpenCodeTranscripts.AGENT_NAME, sink);
    try (Connection connection = openReadOnly(file);
        PreparedStatement sessionsQuery = connection.prepareStatement(SESSIONS_QUERY);
        PreparedStatement partsQuery = connection.prepareStatement(PARTS_QUERY)) {
      sessionsQuery.setLong(1, Long.parseLong(lastUpdateTime));
      try (ResultSet sessions = sessionsQuery.executeQuery()) {
        while (sessions.next()) {
          emitter.setSession(sessions.getString(1), sessions.getString(2), "");
          OpenCodeMessageReader reader =
              new OpenCodeMessageReader(readSessionInfo(sessions), emitter);
          partsQuery.setString(1, sessions.getString(1));
          try (ResultSet rows = partsQuery.executeQuery()) {
            for (boolean hasRow = rows.next(); hasRow; ) {
              hasRow = readMessage(rows, reader, sink);
              if (sink.shouldCommit(0) && !sink.commitPosition(lastUpdateTime)) {
                return;
              }
            }
          }
          lastUpdateTime = sessions.getString(3);
        }
      }
    } catch (SQLException e) {
      throw new IOException("not an OpenCode 1.x database: " + e.getMessage(), e);
    }
    sink.commitPosition(lastUpdateTime);
  }

  /// Returns the JSON columns of the current session, which not every version has, as one object.
  private static JsonObject readSessionInfo(ResultSet session) throws SQLException {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (int column = 1; column <= session.getMetaData().getColumnCount(); column++) {
      String name = session.getMetaData().getColumnName(column);
      if (name.equals("permission") || name.equals("revert")) {
        json.add("\"" + name + "\":" + session.getString(column));
      }
    }
    return SESSION_SELECTOR.readObjectOrEmpty(json.toString());
  }

  /// Reads the rows of one message, and returns true if another message follows.
  private static boolean readMessage(
      ResultSet rows, OpenCodeMessageReader reader, TranscriptSink sink) throws SQLException {
    String id = rows.getString(1);
    long rowNumber = rows.getRow();
    Map<?, ?> info = parseRowData(INFO_SELECTOR, id, rows.getString(2), rowNumber, sink);
    List<Map<?, ?>> parts = new ArrayList<>();
    boolean hasRow;
    do {
      parts.add(parseRowData(PART_SELECTOR, rows.getString(3), rows.getString(4), rowNumber, sink));
      hasRow = rows.next();
    } while (hasRow && rows.getString(1).equals(id));
    try {
      reader.readMessage(new JsonObject(Map.of("info", info, "parts", parts)));
    } catch (InvalidRecordException e) {
      sink.reportProblem(
          rowNumber, TranscriptSink.LineProblem.MALFORMED, "message " + id + ": " + e.getMessage());
    }
    return hasRow;
  }

  private static Map<?, ?> parseRowData(
      FieldSelector selector, String id, String json, long rowNumber, TranscriptSink sink) {
    try {
      Map<Object, Object> fields = new HashMap<>(selector.readObject(json).toMap());
      fields.put("id", id);
      return Collections.unmodifiableMap(fields);
    } catch (JacksonException | InvalidRecordException _) {
      sink.reportProblem(
          rowNumber,
          TranscriptSink.LineProblem.MALFORMED,
          "the row " + id + " is not a JSON object");
      return Map.of();
    }
  }

  private static Connection openReadOnly(Path file) throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file.toUri() + "?mode=ro");
  }
}
