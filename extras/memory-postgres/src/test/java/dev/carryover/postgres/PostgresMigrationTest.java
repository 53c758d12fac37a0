package dev.carryover.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Note;
import dev.carryover.ProjectMemory;
import dev.carryover.Turn;
import dev.carryover.jdbc.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Migrates the rows of the released format's fixture, which PostgreSQL stores in the same tables.
class PostgresMigrationTest {
  private static final Path FIXTURE = Path.of("../memory-starter/src/test/resources/format-1.db");

  private final TestServer server = TestServer.INSTANCE;
  private final String schema = TestServer.generateSchemaName();

  @Test
  void openRetainsAllDataAndRebuildsIndexWhenFormatIsOne(@TempDir Path directory)
      throws IOException, SQLException {
    Path database = Files.copy(FIXTURE, directory.resolve("memory.db"));
    createFirstFormatSchema(database);

    try (Carryover postgres = server.openEngine(schema);
        Carryover sqlite = Carryover.open(database)) {
      ProjectMemory actual = postgres.project("shop");
      ProjectMemory expected = sqlite.project("shop");
      assertThat(postgres.checkIntegrity()).isEmpty();
      assertThat(actual.getMemories().list(Filter.ALL, 0, 100))
          .isNotEmpty()
          .isEqualTo(expected.getMemories().list(Filter.ALL, 0, 100));
      for (String query : List.of("invoice exporters", "resume", "日期")) {
        assertThat(actual.recall(query).getFirst().item())
            .isEqualTo(expected.recall(query).getFirst().item());
      }
      assertThat(actual.capture(List.of(Turn.user("monday", "Continue")))).isOne();
      assertThat(server.executeSql("SELECT term FROM " + schema + ".posting"))
          .contains("#path:src");
      String id =
          actual.remember(Note.of("Totals are net").withKeywords("surcharge")).memory().id();
      assertThat(actual.recall("surcharge").getFirst().item().id()).isEqualTo(id);
    }
  }

  private void createFirstFormatSchema(Path database) throws SQLException {
    Schema migrations = new Schema("BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "BYTEA", "");
    try (Connection source = DriverManager.getConnection("jdbc:sqlite:" + database);
        Connection target = server.createDataSource().getConnection();
        Statement statement = target.createStatement()) {
      statement.execute("CREATE SCHEMA " + schema + "; SET search_path = " + schema);
      statement.execute(String.join(";", migrations.getMigrations().getFirst()));
      statement.execute(String.join(";", migrations.getLogMigrations().getFirst()));
      statement.execute("CREATE TABLE carryover_version AS SELECT 1 AS data, 1 AS log");
      statement.execute("ALTER TABLE project ALTER number RESTART 1000");
      statement.execute("ALTER TABLE memory ALTER seq RESTART 1000");
      for (String table : Schema.getTableNames()) {
        if (!table.equals("injection")) {
          copyRows(source, target, table);
        }
      }
    }
  }

  private static void copyRows(Connection source, Connection target, String table)
      throws SQLException {
    try (Statement query = source.createStatement();
        ResultSet rows = query.executeQuery("SELECT * FROM " + table)) {
      int columnCount = rows.getMetaData().getColumnCount();
      String sql =
          "INSERT INTO %s OVERRIDING SYSTEM VALUE VALUES (%s)"
              .formatted(table, String.join(",", Collections.nCopies(columnCount, "?")));
      try (PreparedStatement insert = target.prepareStatement(sql)) {
        while (rows.next()) {
          for (int column = 1; column <= columnCount; column++) {
            insert.setObject(column, rows.getObject(column));
          }
          insert.execute();
        }
      }
    }
  }
}
