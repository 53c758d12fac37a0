package dev.carryover.testkit;

import static dev.carryover.testkit.SampleData.SAMPLE_TIME;
import static dev.carryover.testkit.SampleData.SPECIAL_CHARACTERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Entry;
import dev.carryover.Handoff;
import dev.carryover.Session;
import dev.carryover.Turn;
import dev.carryover.store.JournalTable;
import dev.carryover.store.JournalTable.SessionRow;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.StoredItem;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/// Tests the table of turns and sessions.
abstract class JournalTableChecks extends StoreChecks {
  JournalTableChecks(Supplier<MemoryStore> storeFactory) {
    super(storeFactory);
  }

  @Test
  void putPreservesEveryTurnField() {
    Turn turn =
        Turn.builder(
                SPECIAL_CHARACTERS,
                "id-1",
                SAMPLE_TIME,
                Turn.Act.FAILURE,
                SPECIAL_CHARACTERS.repeat(4_000))
            .agent("codex")
            .idScope(Turn.IdScope.AGENT)
            .detail("line\r\nline\n")
            .speaker("Zoë")
            .branch("fix/dates")
            .build();
    StoredItem<Entry> storedEntry = new StoredItem<>(Long.MAX_VALUE, -5, new Entry("t1", turn));

    writeTables(tables -> tables.getJournalTable(PROJECT_ID).putAll(List.of(storedEntry)));

    assertThat(queryEntries(journal -> journal.findByDocs(toDocArray(Long.MAX_VALUE, 3))))
        .containsExactly(storedEntry);
    assertThat(queryEntries(journal -> journal.findByKeys(toDocArray(-5, -5))))
        .containsExactly(storedEntry);
  }

  @Test
  void putReplacesAndDeleteRemovesEntries() {
    StoredItem<Entry> replacement =
        new StoredItem<>(1, 8, SampleData.createEntry(1, Turn.Act.REPLY, "second"));
    writeTables(tables ->
        tables.getJournalTable(PROJECT_ID).putAll(List.of(createEntry(1, 0), createEntry(2, 0))));

    writeTables(tables -> {
      tables.getJournalTable(PROJECT_ID).putAll(List.of(replacement));
      tables.getJournalTable(PROJECT_ID).deleteByDocs(toDocArray(2, 3));
    });

    assertThat(queryEntries(journal -> journal.listRange(0, 9, 9))).containsExactly(replacement);
    assertThat(queryEntries(journal -> journal.findByKeys(toDocArray(1, 2)))).isEmpty();
  }

  @Test
  void rangeQueriesSelectByDocAndByTime() {
    writeTables(tables ->
        tables
            .getJournalTable(PROJECT_ID)
            .putAll(
                List.of(
                    createEntry(30, 1),
                    createEntry(10, 2),
                    createEntry(40, 3),
                    createEntry(20, 0))));

    assertThat(queryEntries(journal -> journal.listRange(10, 30, 9)))
        .containsExactly(createEntry(10, 2), createEntry(20, 0), createEntry(30, 1));
    assertThat(queryEntries(journal -> journal.listRange(11, Long.MAX_VALUE, 1)))
        .containsExactly(createEntry(20, 0));
    long[] docsInRange =
        readTables(tables ->
            tables
                .getJournalTable(PROJECT_ID)
                .findDocsBetween(SAMPLE_TIME.plusMillis(1), SAMPLE_TIME.plusMillis(3)));
    assertThat(docsInRange).containsExactly(10, 30);
  }

  @Test
  void putSessionReplacesRowAndPreservesEveryField() {
    Handoff handoff =
        new Handoff(
            SPECIAL_CHARACTERS,
            "then\nthis",
            "done",
            List.of("one, two", SPECIAL_CHARACTERS),
            List.of("a b.c"),
            "next",
            List.of("make a", "make b"),
            "title",
            "summary");
    SessionRow populatedRow =
        new SessionRow(
            1,
            12,
            SPECIAL_CHARACTERS,
            new Session(
                "s1", "codex", SAMPLE_TIME, SAMPLE_TIME.plusSeconds(9), "main", 3, handoff));
    writeTables(tables -> tables.getJournalTable(PROJECT_ID).putSession(createSessionRow(1, 0)));

    writeTables(tables -> tables.getJournalTable(PROJECT_ID).putSession(populatedRow));

    Optional<SessionRow> exactMatch =
        readTables(tables -> tables.getJournalTable(PROJECT_ID).findSession("s1"));
    Optional<SessionRow> differentCaseMatch =
        readTables(tables -> tables.getJournalTable(PROJECT_ID).findSession("S1"));
    assertThat(exactMatch).contains(populatedRow);
    assertThat(differentCaseMatch).isEmpty();
    assertThat(listSessions(0, 9)).containsExactly(populatedRow);
  }

  @Test
  void listSessionsPaginatesByLastActivity() {
    writeTables(tables ->
        List.of(createSessionRow(1, 5), createSessionRow(2, 9), createSessionRow(3, 1))
            .forEach(tables.getJournalTable(PROJECT_ID)::putSession));

    long sessionCount = readTables(tables -> tables.getJournalTable(PROJECT_ID).countSessions());
    assertThat(sessionCount).isEqualTo(3);
    assertThat(listSessions(0, 2)).containsExactly(createSessionRow(2, 9), createSessionRow(1, 5));
    assertThat(listSessions(2, Integer.MAX_VALUE)).containsExactly(createSessionRow(3, 1));
  }

  @Test
  void idPrefixQueriesSelectByKeyRangeAndByLiteralPrefix() {
    SessionRow row = createSessionRow(1, 0);
    writeTables(tables -> {
      tables.getJournalTable(PROJECT_ID).putSession(row);
      tables.getJournalTable(PROJECT_ID).putAll(List.of(createEntry(1, 0), createEntry(2, 0)));
    });
    Function<String, List<SessionRow>> sessionFinder =
        prefix ->
            readTables(
                tables -> tables.getJournalTable(PROJECT_ID).findSessionsByPrefix(prefix, 9));

    assertThat(queryEntries(journal -> journal.listByKeyRange(2, 9, 9)))
        .containsExactly(createEntry(2, 0));
    assertThat(sessionFinder.apply(row.session().id().substring(0, 1))).containsExactly(row);
    assertThat(sessionFinder.apply("%")).isEmpty();
  }

  @Test
  void deleteSessionRetainsEntries() {
    writeTables(tables -> {
      tables.getJournalTable(PROJECT_ID).putSession(createSessionRow(1, 0));
      tables.getJournalTable(PROJECT_ID).putAll(List.of(createEntry(1L << 24, 0)));
    });

    writeTables(tables -> tables.getJournalTable(PROJECT_ID).deleteSession(1));

    assertThat(listSessions(0, 9)).isEmpty();
    assertThat(queryEntries(journal -> journal.listRange(0, Long.MAX_VALUE, 9))).hasSize(1);
  }

  private static StoredItem<Entry> createEntry(long doc, int offsetMillis) {
    Turn turn =
        Turn.of("s1", "id" + doc, SAMPLE_TIME.plusMillis(offsetMillis), Turn.Act.PROMPT, "text");
    return new StoredItem<>(doc, doc, new Entry("t" + doc, turn));
  }

  private static SessionRow createSessionRow(int number, int lastActivitySeconds) {
    return new SessionRow(
        number,
        0,
        "",
        new Session(
            "s" + number,
            "chat",
            SAMPLE_TIME,
            SAMPLE_TIME.plusSeconds(lastActivitySeconds),
            "",
            0,
            Handoff.NONE));
  }

  private List<StoredItem<Entry>> queryEntries(
      Function<JournalTable, List<StoredItem<Entry>>> query) {
    return readTables(tables -> query.apply(tables.getJournalTable(PROJECT_ID)));
  }

  private List<SessionRow> listSessions(int offset, int limit) {
    return readTables(tables -> tables.getJournalTable(PROJECT_ID).listSessions(offset, limit));
  }
}
