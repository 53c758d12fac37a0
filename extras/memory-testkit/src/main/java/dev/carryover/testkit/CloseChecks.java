package dev.carryover.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.StoreBusyException;
import dev.carryover.StoreException;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Tests closing a store while other threads use it.
abstract class CloseChecks extends StoreChecks {
  /// Less than the default lock timeout, so that a call that waits for that timeout fails the test.
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private static final int WRITER_COUNT = 4;

  /// A call on its own thread.
  private record AsyncCall(Thread thread, Future<Boolean> result) {
    static AsyncCall startCall(Runnable call) {
      FutureTask<Boolean> task = new FutureTask<>(call, true);
      return new AsyncCall(Thread.ofPlatform().daemon().start(task), task);
    }

    boolean isBlockedOrDone() {
      return thread.getState() != Thread.State.RUNNABLE;
    }
  }

  CloseChecks(Supplier<MemoryStore> storeFactory) {
    super(storeFactory);
  }

  @Test
  void closeFailsWaitingWritersWhenAnotherStoreHoldsLock() {
    MemoryStore closingStore = openAnotherStore();
    writeTables(closingStore, OWNER, tables -> tables.putProject(createProject(PROJECT_ID)));

    writeTables(
        openAnotherStore(),
        OWNER,
        _ -> {
          List<AsyncCall> writers = startWaitingWriters(closingStore);
          assertThat(AsyncCall.startCall(closingStore::close).result()).succeedsWithin(TIMEOUT);
          writers.forEach(CloseChecks::assertFailsAsClosed);
        });

    assertThat(openAnotherStore().read(OWNER, Tables::listProjects))
        .containsExactly(createProject(PROJECT_ID));
  }

  @Test
  void closeLetsRunningWriteCommitAndFailsWaitingWriters() {
    MemoryStore store = getStore();

    AsyncCall closing =
        store.write(
            OWNER,
            tables -> {
              List<AsyncCall> writers = startWaitingWriters(store);
              AsyncCall closeCall = AsyncCall.startCall(store::close);
              writers.forEach(CloseChecks::assertFailsAsClosed);
              tables.putProject(createProject("committed"));
              return closeCall;
            });

    assertThat(closing.result()).succeedsWithin(TIMEOUT);
    assertThat(openAnotherStore().read(OWNER, Tables::listProjects))
        .containsExactlyInAnyOrder(createProject(PROJECT_ID), createProject("committed"));
    assertThatThrownBy(() -> store.read(OWNER, Tables::listProjects))
        .isInstanceOf(StoreException.class);
  }

  /// Returns when all writers but one are blocked. That one may be waiting in native code or on a
  /// socket, where a thread is reported as runnable.
  private static List<AsyncCall> startWaitingWriters(MemoryStore store) {
    List<AsyncCall> writers =
        Stream.generate(() ->
                AsyncCall.startCall(() ->
                    writeTables(
                        store, OWNER, tables -> tables.putProject(createProject("rejected")))))
            .limit(WRITER_COUNT)
            .toList();
    long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
    do {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    } while (writers.stream().filter(AsyncCall::isBlockedOrDone).count() < WRITER_COUNT - 1
        && deadlineNanos - System.nanoTime() > 0);
    return writers;
  }

  private static void assertFailsAsClosed(AsyncCall writer) {
    assertThat(writer.result())
        .failsWithin(TIMEOUT)
        .withThrowableOfType(ExecutionException.class)
        .havingCause()
        .isInstanceOf(StoreException.class)
        .isNotInstanceOf(StoreBusyException.class);
  }
}
