package dev.carryover.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.StoreBusyException;
import dev.carryover.StoreException;
import dev.carryover.Turn;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.StoreLock;
import dev.carryover.store.Tables;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Tests several engines on one database, with lock contention and server restarts.
class PostgresConcurrencyTest {
  private static final int WRITER_COUNT = 4;
  private static final int MIN_TURN_COUNT = 50;

  private final TestServer server = TestServer.INSTANCE;
  private final String schema = TestServer.generateSchemaName();
  private final ExecutorService executor = Executors.newCachedThreadPool();

  @AfterEach
  void shutDownExecutor() {
    executor.shutdownNow();
  }

  @Test
  void captureStoresEachTurnOnceWhenServerCrashes() throws Exception {
    Semaphore acknowledgements = new Semaphore(0);
    try (Carryover firstEngine = server.openEngine(schema);
        Carryover secondEngine = server.openEngine(schema)) {
      AtomicBoolean stopped = new AtomicBoolean();
      List<Future<List<String>>> writers = new ArrayList<>();
      for (int writer = 0; writer < WRITER_COUNT; writer++) {
        Carryover engine = writer % 2 == 0 ? firstEngine : secondEngine;
        String session = "writer-" + writer;
        writers.add(
            executor.submit(() -> captureUntilStopped(engine, session, acknowledgements, stopped)));
      }

      assertThat(acknowledgements.tryAcquire(MIN_TURN_COUNT, 2, TimeUnit.MINUTES)).isTrue();
      server.stopImmediately();
      server.start();
      acknowledgements.drainPermits();
      assertThat(acknowledgements.tryAcquire(MIN_TURN_COUNT, 2, TimeUnit.MINUTES)).isTrue();
      stopped.set(true);
      List<String> capturedTexts = new ArrayList<>();
      for (Future<List<String>> writer : writers) {
        capturedTexts.addAll(writer.get(2, TimeUnit.MINUTES));
      }

      ProjectMemory project = firstEngine.project("shop");
      List<String> storedTexts = new ArrayList<>();
      project.journal().forEach(Filter.ALL, entry -> storedTexts.add(entry.text()));
      assertThat(storedTexts).containsExactlyInAnyOrderElementsOf(capturedTexts);
      assertThat(project.recall(Query.of("parcel").withLimit(capturedTexts.size() + 1)))
          .hasSameSizeAs(capturedTexts);
      assertThat(secondEngine.checkIntegrity()).isEmpty();
    }
  }

  /// Retries only unacknowledged captures, as an application would. Returns the captured texts.
  private static List<String> captureUntilStopped(
      Carryover engine, String session, Semaphore acknowledgements, AtomicBoolean stopped)
      throws InterruptedException {
    List<String> capturedTexts = new ArrayList<>();
    while (!stopped.get()) {
      Turn turn =
          Turn.user(session, "Where is parcel " + capturedTexts.size() + " of " + session + "?");
      while (!tryCapture(engine, List.of(turn))) {
        Thread.sleep(10);
      }
      capturedTexts.add(turn.text());
      acknowledgements.release();
    }
    return capturedTexts;
  }

  private static boolean tryCapture(Carryover engine, List<Turn> turns) {
    try {
      engine.project("shop").capture(turns);
      return true;
    } catch (StoreException _) {
      return false;
    }
  }

  @Test
  void closeFailsCallerThatWaitsForApplicationPool() throws Exception {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(server.createDataSource());
      pool.setMaximumPoolSize(1);
      pool.setConnectionTimeout(Duration.ofMinutes(10).toMillis());
      MemoryStore store = new PostgresStore(pool, schema);
      try (Connection _ = pool.getConnection()) {
        Future<Boolean> isInterrupted =
            executor.submit(() -> {
              assertThatThrownBy(store::listOwners).hasMessageContaining("has been closed");
              return Thread.currentThread().isInterrupted();
            });
        while (pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 0) {
          Thread.sleep(1);
        }

        store.close();

        assertThat(isInterrupted.get(1, TimeUnit.MINUTES)).isFalse();
      }
      assertThat(pool.isClosed()).isFalse();
    }
  }

  @Test
  void writeRollsBackAndStoreReconnectsWhenServerCrashes() {
    try (MemoryStore store = server.openStore(schema)) {
      assertThatThrownBy(() ->
              store.write(
                  "ann",
                  tables -> {
                    insertProject(tables);
                    server.stopImmediately();
                    server.start();
                    return insertProject(tables);
                  }))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("cannot be reached");

      assertThat(store.read("ann", Tables::listProjects)).isEmpty();
    }
  }

  @Test
  void readSucceedsWhenPooledConnectionsAreBroken() throws SQLException {
    try (MemoryStore store = server.openStore(schema)) {
      store.write("ann", PostgresConcurrencyTest::insertProject);

      server.executeSql(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'carryover'");

      assertThat(store.read("ann", Tables::listProjects)).hasSize(1);
    }
  }

  @Test
  void tryAcquireLockSucceedsWhenHolderHasLostItsConnection() throws SQLException {
    try (MemoryStore holder = server.openStore(schema);
        MemoryStore successor = server.openStore(schema)) {
      StoreLock lostLock = holder.tryAcquireLock(7).orElseThrow();
      assertThat(successor.tryAcquireLock(7)).isEmpty();

      server.executeSql(
          "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory'");

      assertThat(successor.tryAcquireLock(7)).hasValueSatisfying(StoreLock::close);
      lostLock.close();
      assertThat(holder.tryAcquireLock(7)).hasValueSatisfying(StoreLock::close);
    }
  }

  @Test
  void openReportsHostWhenServerIsDown() {
    server.stopImmediately();
    try {
      assertThatThrownBy(() -> server.openStore(schema))
          .hasMessageContainingAll("127.0.0.1", "cannot be reached");
    } finally {
      server.start();
    }
  }

  @Test
  void writeTimesOutOnlyForLockedOwner() {
    try (MemoryStore lockingStore = server.openStore(schema, "wait_ms", "100");
        MemoryStore otherStore = server.openStore(schema, "wait_ms", "100")) {
      lockingStore.write(
          "ann",
          tables -> {
            for (MemoryStore store : List.of(lockingStore, otherStore)) {
              assertThatThrownBy(() ->
                      executor
                          .submit(() -> store.write("ann", PostgresConcurrencyTest::insertProject))
                          .get())
                  .hasCauseInstanceOf(StoreBusyException.class);
              assertThat(store.write("bob", PostgresConcurrencyTest::insertProject)).hasSize(1);
            }
            return true;
          });

      assertThat(otherStore.write("ann", PostgresConcurrencyTest::insertProject)).hasSize(1);
    }
  }

  @Test
  void readSucceedsWhenMoreWritersWaitThanPoolSize() throws Exception {
    try (MemoryStore store = server.openStore(schema, "pool_size", "2")) {
      List<Future<List<Project>>> queuedWriters = new ArrayList<>();
      store.write(
          "ann",
          tables -> {
            for (int i = 0; i < 8; i++) {
              queuedWriters.add(
                  executor.submit(
                      () -> store.write("ann", PostgresConcurrencyTest::insertProject)));
              assertThat(store.read("ann", Tables::listProjects)).isEmpty();
            }
            return true;
          });

      for (Future<List<Project>> writer : queuedWriters) {
        assertThat(writer.get()).hasSize(1);
      }
    }
  }

  private static List<Project> insertProject(Tables tables) {
    tables.putProject(new Project("shop", "shop", Optional.empty()));
    return tables.listProjects();
  }
}
