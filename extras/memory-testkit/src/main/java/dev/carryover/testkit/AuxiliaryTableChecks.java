package dev.carryover.testkit;

import static dev.carryover.testkit.SampleData.SAMPLE_TIME;
import static dev.carryover.testkit.SampleData.SPECIAL_CHARACTERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Injection;
import dev.carryover.spi.Partition;
import dev.carryover.store.DerivedTable;
import dev.carryover.store.InjectionLog;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.StateTable;
import dev.carryover.store.WorkQueue;
import dev.carryover.store.WorkQueue.WorkItem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Tests the state table, the work queue, the derived table and the injection log.
abstract class AuxiliaryTableChecks extends StoreChecks {
  AuxiliaryTableChecks(Supplier<MemoryStore> storeFactory) {
    super(storeFactory);
  }

  @Test
  void stateTableStoresValuesByNamespaceAndKey() {
    String longKey =
        new Random(1)
            .ints(500, '一', '龥')
            .mapToObj(Character::toString)
            .collect(Collectors.joining());
    writeTables(tables -> {
      StateTable state = tables.getStateTable(PROJECT_ID);
      state.putValue("a", SPECIAL_CHARACTERS, "old");
      state.putValue("a", SPECIAL_CHARACTERS, SPECIAL_CHARACTERS.repeat(2_000));
      state.putValue("a", "", "");
      state.putValue("a", longKey, "long");
      state.putValue("a", "key", "x");
      state.putValue("A", "key", "retained");
      state.deleteValue("a", "key");
      state.deleteValue("a", "missing");
    });

    assertThat(queryState(state -> state.getAllValues("a")))
        .isEqualTo(
            Map.of(SPECIAL_CHARACTERS, SPECIAL_CHARACTERS.repeat(2_000), "", "", longKey, "long"));
    assertThat(queryState(state -> state.getValues("A", List.of("key", "Key", ""))))
        .isEqualTo(Map.of("key", "retained"));
    assertThat(queryState(state -> state.getValues("a", List.of()))).isEmpty();
  }

  @Test
  void getValuesAcceptsLargeKeyList() {
    writeTables(tables -> tables.getStateTable(PROJECT_ID).putValue("a", "39999", "last"));
    List<String> keys = IntStream.range(0, 40_000).mapToObj(Integer::toString).toList();

    assertThat(queryState(state -> state.getValues("a", keys))).isEqualTo(Map.of("39999", "last"));
  }

  @Test
  void workQueueStoresItemsByExtractorAndFirstDoc() {
    WorkItem failedItem =
        new WorkItem("rules", 20, 29, SPECIAL_CHARACTERS, 3, SAMPLE_TIME.plusSeconds(60), 2);
    writeTables(tables -> {
      WorkQueue queue = tables.getWorkQueue(PROJECT_ID);
      List.of(
              createWorkItem("rules", 30),
              createWorkItem("rules", 20),
              createWorkItem("rules", 10),
              createWorkItem("rules", 40))
          .forEach(queue::putItem);
      queue.putItem(createWorkItem("model", 40));
      queue.putItem(failedItem);
      queue.deleteItem(new WorkItem("rules", 40, 99, "other", 1, SAMPLE_TIME, 9));
    });

    assertThat(listWorkItems("rules", 0, Long.MAX_VALUE))
        .containsExactly(createWorkItem("rules", 10), failedItem, createWorkItem("rules", 30));
    assertThat(listWorkItems("rules", 20, 30))
        .containsExactly(failedItem, createWorkItem("rules", 30));
    assertThat(listWorkItems("rules", 21, 29)).isEmpty();
    assertThat(listWorkItems("model", 0, Long.MAX_VALUE))
        .containsExactly(createWorkItem("model", 40));
  }

  @Test
  void derivedTableStoresDataByRankerAndVersion() {
    writeTables(tables -> {
      DerivedTable table = tables.getDerivedTable(PROJECT_ID, Partition.MEMORIES);
      table.putData("vectors", "1", 9, 1, new byte[] {9});
      table.putData("vectors", "1", 5, 2, new byte[] {0, -1, 0});
      table.putData("vectors", "1", 7, 3, new byte[] {7});
      table.putData("other", "1", 7, 4, new byte[0]);
      table.putData("vectors", "2", 7, 5, new byte[] {2});
      tables
          .getDerivedTable(PROJECT_ID, Partition.JOURNAL)
          .putData("vectors", "1", 1, 6, new byte[] {1});
    });

    long[] docs =
        readTables(tables ->
            tables.getDerivedTable(PROJECT_ID, Partition.MEMORIES).listDocs("vectors", "1"));
    assertThat(docs).containsExactly(5, 9);
    assertThat(readDerivedData("vectors", "1", 0)).containsExactlyInAnyOrder("5=00ff00", "9=09");
    assertThat(readDerivedData("vectors", "1", 1)).containsExactly("5=00ff00");
    assertThat(readDerivedData("vectors", "2", 0)).containsExactly("7=02");
    assertThat(readDerivedData("other", "1", 0)).containsExactly("7=");
  }

  @Test
  void deleteByDocsRemovesDataOfEveryRanker() {
    writeTables(tables -> {
      DerivedTable table = tables.getDerivedTable(PROJECT_ID, Partition.MEMORIES);
      table.putData("vectors", "1", 1, 1, new byte[] {1});
      table.putData("vectors", "1", 2, 2, new byte[] {2});
      table.putData("other", "3", 1, 3, new byte[] {3});
      assertThat(table.deleteByDocs(toDocArray(1, 8))).isTrue();
      assertThat(table.deleteByDocs(toDocArray(1, 8))).isFalse();
    });

    assertThat(readDerivedData("vectors", "1", 0)).containsExactly("2=02");
    assertThat(readDerivedData("other", "3", 0)).isEmpty();
  }

  @Test
  void logPreservesInsertionOrder() {
    InjectionLog log = getStore().log(OWNER, PROJECT_ID);
    Injection firstInjection =
        new Injection(
            SPECIAL_CHARACTERS, "", Injection.Trigger.START, SAMPLE_TIME.plusSeconds(9), 1, 2);
    Injection secondInjection = createInjection(SPECIAL_CHARACTERS, "a", 5);
    Injection thirdInjection = createInjection("other", "a", 6);
    Injection fourthInjection = createInjection(SPECIAL_CHARACTERS, "a", 7);

    log.addAll(List.of(firstInjection, secondInjection));
    log.addAll(List.of());
    log.addAll(List.of(thirdInjection, fourthInjection));

    assertThat(openAnotherStore().log(OWNER, PROJECT_ID).listBySession(SPECIAL_CHARACTERS))
        .containsExactly(firstInjection, secondInjection, fourthInjection);
    assertThat(log.listByItem("a", 2)).containsExactly(fourthInjection, thirdInjection);
    assertThat(log.listByItem("", 9)).containsExactly(firstInjection);
  }

  @Test
  void logSelectsAndDeletesByTime() {
    InjectionLog log = getStore().log(OWNER, "unknown project");
    List<Injection> injections =
        IntStream.range(0, 4).mapToObj(i -> createInjection("session-1", "a", i)).toList();
    log.addAll(injections);

    List<Injection> injectionsInRange = new ArrayList<>();
    log.forEachBetween(
        SAMPLE_TIME.plusSeconds(1), SAMPLE_TIME.plusSeconds(3), injectionsInRange::add);
    log.deleteBefore(SAMPLE_TIME.plusSeconds(2));

    assertThat(injectionsInRange).containsExactlyInAnyOrderElementsOf(injections.subList(1, 3));
    assertThat(log.listBySession("session-1")).isEqualTo(injections.subList(2, 4));
  }

  private Map<String, String> queryState(Function<StateTable, Map<String, String>> query) {
    return readTables(tables -> query.apply(tables.getStateTable(PROJECT_ID)));
  }

  private static WorkItem createWorkItem(String extractor, long firstDoc) {
    return new WorkItem(extractor, firstDoc, firstDoc + 5, "session-1", 0, Instant.EPOCH, 0);
  }

  private List<WorkItem> listWorkItems(String extractor, long firstDoc, long lastDoc) {
    return readTables(
        tables -> tables.getWorkQueue(PROJECT_ID).listItems(extractor, firstDoc, lastDoc));
  }

  private List<String> readDerivedData(String ranker, String version, long afterSerial) {
    return readTables(tables -> {
      List<String> formattedRows = new ArrayList<>();
      tables
          .getDerivedTable(PROJECT_ID, Partition.MEMORIES)
          .scanData(
              ranker,
              version,
              afterSerial,
              (doc, data) -> formattedRows.add(doc + "=" + HexFormat.of().formatHex(data)));
      return formattedRows;
    });
  }
}
