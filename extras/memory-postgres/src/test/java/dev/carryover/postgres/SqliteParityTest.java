package dev.carryover.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.ContextRequest;
import dev.carryover.Hit;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.Turn;
import dev.carryover.jdbc.Schema;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the engine on both stores, with the same generated text.
class SqliteParityTest {
  private static final Instant START_TIME = Instant.parse("2026-03-02T12:00:00Z");
  private static final Clock CLOCK =
      Clock.fixed(START_TIME.plus(Duration.ofDays(30)), ZoneOffset.UTC);
  private static final String[] WORDS =
      ("deploy cache queue résumé invoice timeout staging retry schema token parser worker migration"
              + " 缓存 数据库 部署 очередь src/App.java don't a-b 42 nul\0byte 🎉")
          .split(" ");

  private final String schema = TestServer.generateSchemaName();

  @Test
  void rankingMatchesSqliteBeforeAndAfterForget(@TempDir Path directory) {
    Map<String, String> sqliteOptions = Map.of("path", directory.resolve("memory.db").toString());
    try (Carryover sqlite =
            Carryover.builder().store("sqlite", sqliteOptions).clock(CLOCK).build();
        Carryover postgres =
            Carryover.builder().store(TestServer.INSTANCE.openStore(schema)).clock(CLOCK).build()) {
      captureSessions(postgres.owner("other owner").project("shop"), new Random(2), 3);
      List<ProjectMemory> projects = List.of(sqlite.project("shop"), postgres.project("shop"));

      projects.forEach(project -> captureSessions(project, new Random(1), 12));
      assertThat(collectScoredHits(projects.getLast()))
          .hasSizeGreaterThan(300)
          .isEqualTo(collectScoredHits(projects.getFirst()));

      projects.forEach(project -> project.forgetSession("session-3"));
      assertThat(collectScoredHits(projects.getLast()))
          .isEqualTo(collectScoredHits(projects.getFirst()));
    }
  }

  @Test
  void migrationOrdersTermsByBytesInAnyLocale() throws SQLException {
    TestServer.INSTANCE.openEngine(schema).close();
    assertThat(
            TestServer.INSTANCE.executeSql(
                "SELECT collation_name FROM information_schema.columns WHERE table_schema = '%s' AND column_name = 'term'"
                    .formatted(schema)))
        .containsExactly("C");
  }

  @Test
  void forgetRemovesTextFromEveryTable() throws SQLException {
    try (Carryover memory = TestServer.INSTANCE.openEngine(schema)) {
      ProjectMemory project = memory.project("shop");
      project.capture(List.of(Turn.user("monday", "Always deploy with zanzibar, never by hand.")));
      assertThat(findTablesContaining("zanzibar")).contains("memory", "turn", "posting");

      project.forget(List.of(project.brief("tuesday").hits().getFirst().item().id()));
      assertThat(findTablesContaining("zanzibar")).isEmpty();

      memory.deleteOwner();
      assertThat(findTablesContaining("")).isEmpty();
    }
  }

  private List<String> findTablesContaining(String word) throws SQLException {
    List<String> tableNames = new ArrayList<>();
    for (String table : Schema.getTableNames()) {
      String query =
          "SELECT 1 FROM %s.%s t WHERE t::text ILIKE '%%%s%%'".formatted(schema, table, word);
      if (!TestServer.INSTANCE.executeSql(query).isEmpty()) {
        tableNames.add(table);
      }
    }
    return tableNames;
  }

  private static void captureSessions(ProjectMemory project, Random random, int sessionCount) {
    for (int session = 0; session < sessionCount; session++) {
      List<Turn> turns = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        Instant time = START_TIME.plus(Duration.ofDays(session)).plusSeconds(i);
        Turn.Act act = i % 2 == 0 ? Turn.Act.PROMPT : Turn.Act.REPLY;
        String text =
            (i % 10 == 0 ? "Remember that " : "") + generateText(random, 3 + random.nextInt(9));
        turns.add(Turn.of("session-" + session, "turn-" + i, time, act, text));
      }
      project.capture(turns);
    }
  }

  private static List<String> collectScoredHits(ProjectMemory project) {
    Random random = new Random(3);
    List<Hit> hits = new ArrayList<>(project.brief(ContextRequest.PREVIEW).hits());
    for (int i = 0; i < 40; i++) {
      hits.addAll(project.recall(generateText(random, 1 + i % 4)));
    }
    for (String prefix : List.of("item1", "migra", "очер")) {
      List<Hit> prefixHits = project.recall(Query.of(prefix).withPrefixMatching());
      assertThat(prefixHits).as(prefix).isNotEmpty();
      hits.addAll(prefixHits);
    }
    return hits.stream().map(hit -> (float) hit.score() + " " + hit.item().text()).toList();
  }

  private static String generateText(Random random, int wordCount) {
    return Stream.generate(() ->
            random.nextInt(3) == 0
                ? "item" + random.nextInt(200)
                : WORDS[random.nextInt(WORDS.length)])
        .limit(wordCount)
        .collect(Collectors.joining(" "));
  }
}
