package dev.carryover.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Injection;
import dev.carryover.MemoryException;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.StoreLock;
import dev.carryover.store.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests atomicity, isolation and blocking.
abstract class TransactionChecks extends StoreChecks {
  TransactionChecks(Supplier<MemoryStore> storeFactory) {
    super(storeFactory);
  }

  @Test
  void writePersistsAfterClose() {
    writeTables(tables -> writeCounter(tables, 7));
    closeStores();

    assertThat(readCounter(openAnotherStore())).isEqualTo(7);
  }

  @Test
  void tryAcquireLockExcludesOtherHoldersUntilRelease() {
    MemoryStore store = getStore();
    MemoryStore otherStore = openAnotherStore();

    try (StoreLock _ = store.tryAcquireLock(-1).orElseThrow()) {
      store.tryAcquireLock(2).orElseThrow().close();
      otherStore.tryAcquireLock(2).orElseThrow().close();
      writeTables(tables -> writeCounter(tables, 7));

      assertThat(store.tryAcquireLock(-1)).isEmpty();
      assertThat(otherStore.tryAcquireLock(-1)).isEmpty();
    }

    assertThat(otherStore.tryAcquireLock(-1)).hasValueSatisfying(StoreLock::close);
  }

  @Test
  void writeReadsUncommittedChangesAndReturnsResult() {
    int result =
        getStore()
            .write(
                OWNER,
                tables -> {
                  writeCounter(tables, 7);
                  return readCounter(tables);
                });

    assertThat(result).isEqualTo(7);
  }

  @Test
  void writeRollsBackWhenActionThrowsException() {
    RuntimeException failure = new IllegalStateException("simulated failure");
    List<Object> emptyContents = ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID);

    assertThatThrownBy(() ->
            writeTables(tables -> {
              tables.putProject(createProject("blog"));
              ProjectContents.populateTables(tables, PROJECT_ID, "rolled back");
              throw failure;
            }))
        .isSameAs(failure);

    writeTables(tables -> tables.putProject(createProject("wiki")));
    assertThat(ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID))
        .isEqualTo(emptyContents);
    assertThat(readTables(Tables::listProjects))
        .containsExactlyInAnyOrder(createProject(PROJECT_ID), createProject("wiki"));
  }

  @Test
  void writeRollsBackWhenActionThrowsError() {
    assertThatThrownBy(() ->
            writeTables(tables -> {
              writeCounter(tables, 7);
              throw new StackOverflowError();
            }))
        .isInstanceOf(StackOverflowError.class);

    writeTables(tables -> writeCounter(tables, readCounter(tables) + 1));
    assertThat(readCounter(getStore())).isEqualTo(1);
  }

  @Test
  void readRetainsSnapshotWhenAnotherStoreWrites() {
    writeTables(tables -> writeCounter(tables, 1));
    MemoryStore otherStore = openAnotherStore();

    List<Integer> observedValues =
        readTables(tables ->
            List.of(
                readCounter(tables),
                ConcurrentTasks.callOnOtherThread(() -> incrementCounter(otherStore)),
                readCounter(tables)));

    assertThat(observedValues).containsExactly(1, 2, 1);
    assertThat(readCounter(getStore())).isEqualTo(2);
  }

  @Test
  void readReturnsCommittedDataWhenWriteIsInProgress() {
    writeTables(tables -> writeCounter(tables, 1));

    writeTables(tables -> {
      writeCounter(tables, 2);
      assertThat(
              ConcurrentTasks.callOnOtherThread(
                  () -> List.of(readCounter(getStore()), readCounter(openAnotherStore()))))
          .containsOnly(1);
    });
  }

  @Test
  void logSucceedsWhenWriteIsInProgress() {
    List<Injection> injections = List.of(createInjection("session-1", "a", 0));

    writeTables(tables -> {
      writeCounter(tables, 1);
      List<Injection> loggedInjections =
          ConcurrentTasks.callOnOtherThread(() -> {
            getStore().log(OWNER, PROJECT_ID).addAll(injections);
            return getStore().log(OWNER, PROJECT_ID).listBySession("session-1");
          });
      assertThat(loggedInjections).isEqualTo(injections);
    });
  }

  @Test
  void concurrentWritersLoseNoUpdate() {
    List<MemoryStore> stores = List.of(getStore(), openAnotherStore());

    List<List<Integer>> counterValues =
        ConcurrentTasks.callConcurrently(
            6,
            threadIndex ->
                IntStream.range(0, 20)
                    .mapToObj(_ -> incrementCounter(stores.get(threadIndex % 2)))
                    .toList());

    assertThat(counterValues.stream().flatMap(List::stream)).doesNotHaveDuplicates();
    assertThat(readCounter(getStore())).isEqualTo(120);
  }

  @Test
  void concurrentOpensSucceedWhenStoreIsNew() {
    List<Integer> counterValues =
        ConcurrentTasks.callConcurrently(6, _ -> incrementCounter(openAnotherStore()));

    assertThat(counterValues).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
  }

  @Test
  void maintenanceAndPurgePreserveData() {
    writeTables(tables -> ProjectContents.populateTables(tables, PROJECT_ID, "retained"));
    getStore().log(OWNER, PROJECT_ID).addAll(List.of(createInjection("session-1", "a", 0)));
    List<Object> originalContents = ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID);

    getStore().runMaintenance();
    getStore().purgeDeletedData();

    assertThat(getStore().checkIntegrity()).isEmpty();
    assertThat(ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID))
        .isEqualTo(originalContents);
  }

  @Test
  void writeBackupCreatesFileOrThrowsWithMessage(@TempDir Path directory) {
    Path target = directory.resolve("copy");
    try {
      getStore().writeBackup(target);
      assertThat(target).isNotEmptyFile();
    } catch (MemoryException exception) {
      assertThat(exception.getMessage()).isNotBlank();
      assertThat(target).doesNotExist();
    }
  }

  private static int incrementCounter(MemoryStore store) {
    return store.write(
        OWNER,
        tables -> {
          tables.putProject(createProject(PROJECT_ID));
          int nextValue = readCounter(tables) + 1;
          writeCounter(tables, nextValue);
          return nextValue;
        });
  }

  private static int readCounter(MemoryStore store) {
    return store.read(OWNER, TransactionChecks::readCounter);
  }

  private static int readCounter(Tables tables) {
    return Integer.parseInt(
        tables.getStateTable(PROJECT_ID).findValue("test", "count").orElse("0"));
  }

  private static void writeCounter(Tables tables, int value) {
    tables.getStateTable(PROJECT_ID).putValue("test", "count", Integer.toString(value));
  }
}
