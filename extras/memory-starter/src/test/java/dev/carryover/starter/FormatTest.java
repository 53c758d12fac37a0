package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.carryover.ContextRequest;
import dev.carryover.DataTransfer;
import dev.carryover.Entry;
import dev.carryover.Filter;
import dev.carryover.Injection;
import dev.carryover.Journal;
import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Query;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.TranscriptCursor;
import dev.carryover.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// A database of any release opens with all its data. A new format adds fixtures; existing ones
/// never change.
class FormatTest extends EngineTestBase {
  private static final Path FIXTURE_DIRECTORY = Path.of("src/test/resources");
  private static final Instant START_TIME = Instant.parse("2026-03-01T08:00:00Z");
  private static final Instant EXPIRY_TIME = Instant.parse("2036-01-01T00:00:00Z");
  private static final String RULE = "Always use pnpm here, never npm";
  private static final String CHINESE_RULE = "以后所有日期时间统一存 UTC";
  private static final String EXPORTER_FACT = "The InvoiceExporter needs the ledger lock";
  private static final String ERASED_RULE = "Always deploy through the zebrafalcon gateway";
  private static final String ERROR = "npm ERR! ERESOLVE unable to resolve dependency tree";

  static List<String> listFixtures() {
    return List.of(FIXTURE_DIRECTORY.toFile().list((_, name) -> name.endsWith(".db")));
  }

  private static Turn createFixedTurn(String session, int turnNumber, Turn.Act act, String text) {
    return Turn.of(session, "t" + turnNumber, START_TIME.plusSeconds(turnNumber), act, text)
        .withBranch("main");
  }

  private static List<Turn> createSessionTurns() {
    return List.of(
        createFixedTurn("monday", 1, Turn.Act.PROMPT, RULE),
        createFixedTurn("monday", 2, Turn.Act.PROMPT, CHINESE_RULE),
        createFixedTurn("monday", 3, Turn.Act.PROMPT, ERASED_RULE),
        createFixedTurn("monday", 4, Turn.Act.PROMPT, "Add a résumé upload to the careers page"),
        createFixedTurn("monday", 5, Turn.Act.FAILURE, "").withText("npm install", ERROR),
        createFixedTurn("monday", 6, Turn.Act.COMMAND, "npm install --legacy-peer-deps"),
        createFixedTurn("monday", 7, Turn.Act.EDIT, "src/Careers.java"),
        createFixedTurn("monday", 8, Turn.Act.TODOS, "Test the upload"),
        createFixedTurn("monday", 9, Turn.Act.REPLY, "The form is there."));
  }

  /// Writes rows to every table.
  private void populateDatabase() {
    shop.journal().append(createSessionTurns(), new TranscriptCursor("monday.jsonl", "1234"));
    shop.journal().learn(Journal.Effort.FOREGROUND);
    shop.forget(
        List.of(
            shop.recall(Query.of("zebrafalcon").withIn(Query.In.MEMORIES)).getFirst().item().id()));
    String exporterId =
        shop.remember(
                Note.of("The exporter needs a lock")
                    .withKind(Kind.FACT)
                    .withPinned(true)
                    .withTags("billing")
                    .withPaths("src/**")
                    .withAlwaysApply(true)
                    .withKeywords("bookkeeping")
                    .withCommands("make export")
                    .withUntil(EXPIRY_TIME))
            .memory()
            .id();
    shop.getMemories().edit(exporterId, edit -> edit.text(EXPORTER_FACT));
    String stripeId =
        shop.remember(Note.of("Payments go through Stripe").withKind(Kind.DECISION)).memory().id();
    shop.remember(Note.of("Payments go through Adyen").withKind(Kind.DECISION).replacing(stripeId));
    shop.remember(Note.of("Sign commits with SSH").withKind(Kind.PREFERENCE).withScope(Scope.USER));
    shop.journal().setStatusLine("Shipping the careers page");
    shop.journal().disableSession("secret");
    shop.brief("tuesday");
    engine.owner("ada").project("shop").remember("Staging listens on 8443");
    shop.journal()
        .append(List.of(createFixedTurn("friday", 10, Turn.Act.PROMPT, "Never squash commits")));
  }

  private void assertAllDataIsReadable() {
    assertThat(engine.checkIntegrity()).isEmpty();
    assertThat(
            listMemories(
                shop,
                Filter.ALL
                    .withKinds(Kind.FACT, Kind.DECISION, Kind.PREFERENCE)
                    .withStatuses(Status.ACTIVE)))
        .extracting(Memory::text, Memory::scope)
        .containsExactlyInAnyOrder(
            tuple(RULE, Scope.PROJECT),
            tuple(CHINESE_RULE, Scope.PROJECT),
            tuple(EXPORTER_FACT, Scope.PROJECT),
            tuple("Payments go through Adyen", Scope.PROJECT),
            tuple("Sign commits with SSH", Scope.USER));
    Memory exporterMemory = (Memory) shop.recall("invoice exporters").getFirst().item();
    assertThat(exporterMemory)
        .extracting(Memory::pinned, Memory::tags, Memory::paths, Memory::until)
        .containsExactly(true, List.of("billing"), List.of("src/**"), Optional.of(EXPIRY_TIME));
    assertThat(shop.getMemories().listHistory(exporterMemory.id()))
        .extracting(Memory::text)
        .containsExactly("The exporter needs a lock");
    assertThat(shop.getMemories().listInjections(exporterMemory.id()))
        .extracting(Injection::session)
        .containsExactly("tuesday");
    assertThat(shop.getMemories().listHistory(shop.recall("Adyen").getFirst().item().id()))
        .extracting(Memory::text)
        .containsExactly("Payments go through Stripe");
    Memory chineseMemory =
        (Memory) shop.recall(Query.of("日期").withIn(Query.In.MEMORIES)).getFirst().item();
    assertThat(chineseMemory.time()).isEqualTo(START_TIME.plusSeconds(2));
    assertThat(shop.journal().findEntry(chineseMemory.sources().getFirst()))
        .map(Entry::text)
        .contains(CHINESE_RULE);
    assertThat(getTexts(shop.recall("resume"))).contains("Add a résumé upload to the careers page");
    assertThat(shop.buildFailureContext(ContextRequest.of("later"), ERROR).markdown())
        .contains("--legacy-peer-deps");
    assertThat(shop.brief("later").markdown())
        .contains("Shipping the careers page", "Test the upload", "src/Careers.java");
    assertThat(engine.findCursor("monday.jsonl"))
        .contains(new TranscriptCursor("monday.jsonl", "1234"));
    assertThat(listLiveTexts(engine.owner("ada").project("shop")))
        .containsExactly("Staging listens on 8443");

    assertThat(shop.isEnabled("secret")).isFalse();
    assertThat(shop.capture(createSessionTurns()))
        .as("turns that were not recognized as duplicates")
        .isZero();
    assertThat(
            shop.getDataTransfer()
                .importMemories(List.of(Memory.builder(ERASED_RULE, START_TIME).build()), false))
        .containsExactly(DataTransfer.ImportOutcome.FORGOTTEN);
    shop.journal().learn(Journal.Effort.IMMEDIATE);
    assertThat(listLiveTexts(shop))
        .as("memories from the pending extractor work")
        .contains("Never squash commits");
  }

  private static List<String> queryStrings(Path database, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }

  private List<String> readSchema() throws SQLException {
    return queryStrings(getDatabasePath(), "SELECT sql FROM sqlite_schema ORDER BY name");
  }

  private static void copyDatabase(Path source, Path target) throws IOException {
    for (String suffix : List.of("", ".injections")) {
      Files.copy(
          Path.of(source + suffix), Path.of(target + suffix), StandardCopyOption.REPLACE_EXISTING);
    }
  }

  @ParameterizedTest
  @MethodSource("listFixtures")
  void openReadsAllDataAndMigratesSchemaWhenFormatIsEarlier(String fixture)
      throws IOException, SQLException {
    populateDatabase();
    engine.close();
    List<String> currentSchema = readSchema();
    copyDatabase(FIXTURE_DIRECTORY.resolve(fixture), getDatabasePath());
    openEngine();

    assertAllDataIsReadable();
    if (!fixture.equals("format-1.db")) {
      assertThat((Memory) shop.recall("bookkeeping").getFirst().item())
          .extracting(Memory::text, Memory::alwaysApply, Memory::commands)
          .containsExactly(EXPORTER_FACT, true, List.of("make export"));
    }
    assertThat(queryStrings(getDatabasePath(), "SELECT term FROM posting"))
        .as("the rebuilt index")
        .contains("#path:src");
    assertThat(readSchema()).isEqualTo(currentSchema);
  }

  @Test
  void currentFormatHasFixture() throws IOException, SQLException {
    populateDatabase();
    engine.close();
    String name =
        "format-" + queryStrings(getDatabasePath(), "PRAGMA user_version").getFirst() + ".db";
    copyDatabase(getDatabasePath(), Path.of("target", name));
    openEngine();

    assertAllDataIsReadable();
    assertThat(listFixtures()).as("the fixtures; a new one is ready in target").contains(name);
  }
}
