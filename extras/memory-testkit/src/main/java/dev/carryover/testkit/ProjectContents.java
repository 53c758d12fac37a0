package dev.carryover.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.Filter;
import dev.carryover.Handoff;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Session;
import dev.carryover.Source;
import dev.carryover.Turn;
import dev.carryover.spi.Partition;
import dev.carryover.store.DerivedTable;
import dev.carryover.store.InjectionLog;
import dev.carryover.store.JournalTable;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.MemoryTable;
import dev.carryover.store.StoredItem;
import dev.carryover.store.Tables;
import dev.carryover.store.TermIndex;
import dev.carryover.store.WorkQueue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/// Writes and reads sample rows in every table of a project, under keys that are the same in all
/// projects.
final class ProjectContents {
  private static final long[] SAMPLE_DOCS = {1};

  private ProjectContents() {}

  static void populateTables(Tables tables, String projectId, String text) {
    Memory memory =
        SampleData.createMemoryBuilder(1, text)
            .tags(List.of("tag", text))
            .mark(Mark.SIGNATURE, "signature")
            .sources(List.of(new Source("chat", "session-1", "1", text)))
            .build();
    tables.getMemoryTable(projectId).putAll(List.of(new StoredItem<>(1, 1, memory)));
    JournalTable journal = tables.getJournalTable(projectId);
    journal.putAll(
        List.of(new StoredItem<>(1, 1, SampleData.createEntry(1, Turn.Act.PROMPT, text))));
    journal.putSession(
        new JournalTable.SessionRow(
            1,
            1,
            text,
            new Session(
                "session-1",
                "chat",
                SampleData.SAMPLE_TIME,
                SampleData.SAMPLE_TIME,
                "",
                1,
                Handoff.NONE)));
    for (Partition partition : Partition.values()) {
      tables
          .getTermIndex(projectId, partition)
          .addDocuments(List.of(new TermIndex.Document(1, Map.of("term", 1), text.length())));
      tables
          .getDerivedTable(projectId, partition)
          .putData("ranker", "1", 1, 1, text.getBytes(UTF_8));
    }
    tables
        .getWorkQueue(projectId)
        .putItem(new WorkQueue.WorkItem("rules", 1, 1, text, 0, SampleData.SAMPLE_TIME, 0));
    tables.getStateTable(projectId).putValue("namespace", "key", text);
  }

  /// Returns the results of every read operation on `projectId`.
  static List<Object> readAllTables(MemoryStore store, String owner, String projectId) {
    List<Object> results =
        new ArrayList<>(store.read(owner, tables -> queryTables(tables, projectId)));
    InjectionLog log = store.log(owner, projectId);
    results.add(log.listBySession("session-1"));
    results.add(log.listByItem("a", 10));
    log.forEachBetween(Instant.EPOCH, SampleData.CLOCK.instant(), results::add);
    return results;
  }

  private static List<Object> queryTables(Tables tables, String projectId) {
    MemoryTable memories = tables.getMemoryTable(projectId);
    JournalTable journal = tables.getJournalTable(projectId);
    List<Object> results = new ArrayList<>();
    Collections.addAll(
        results,
        memories.findByDocs(SAMPLE_DOCS),
        memories.findByKeys(SAMPLE_DOCS),
        memories.findByMark(Mark.SIGNATURE, "signature"),
        Arrays.toString(memories.selectDocs(Filter.ALL, MemoryTable.Order.NEWEST, 10)),
        memories.countMatching(Filter.ALL.withTags("tag").withSession("session-1")),
        journal.findByDocs(SAMPLE_DOCS),
        journal.findByKeys(SAMPLE_DOCS),
        journal.listRange(0, Long.MAX_VALUE, 10),
        Arrays.toString(journal.findDocsBetween(Instant.EPOCH, SampleData.CLOCK.instant())),
        journal.findSession("session-1"),
        journal.listSessions(0, 10),
        journal.countSessions(),
        tables.getWorkQueue(projectId).listItems("rules", 0, Long.MAX_VALUE),
        tables.getStateTable(projectId).findValue("namespace", "key"),
        tables.getStateTable(projectId).getAllValues("namespace"));
    for (Partition partition : Partition.values()) {
      TermIndex index = tables.getTermIndex(projectId, partition);
      DerivedTable derived = tables.getDerivedTable(projectId, partition);
      Collections.addAll(
          results,
          index.getSize(),
          TermIndexChecks.readSortedPostings(index, "term"),
          Arrays.toString(index.getDocumentFrequencies(List.of("term"))),
          Arrays.toString(derived.listDocs("ranker", "1")));
      derived.scanData("ranker", "1", 0, (doc, data) -> results.add(new String(data, UTF_8)));
    }
    return results;
  }
}
