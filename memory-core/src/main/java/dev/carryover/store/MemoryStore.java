package dev.carryover.store;

import dev.carryover.StoreException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Transactional storage for memories and the journal. A store only persists data: analysis,
/// ranking, redaction and the memory lifecycle belong to the engine. One instance is called from
/// many threads, and other processes may use the same data. Failures are reported as
/// [StoreException]s, never as an empty result. Timestamps are stored with millisecond precision.
///
/// The [Tables] that a store supplies are experimental. For a SQL database, use the implementation
/// in `memory-jdbc`.
public interface MemoryStore extends AutoCloseable {
  /// Runs `action` in a read-only transaction on one snapshot of the data of `owner`. Never waits
  /// for a writer.
  <T> T read(String owner, Function<Tables, T> action);

  /// Runs `action` atomically, excluding all other writers of `owner`. When this method returns,
  /// the changes persist after the process exits; if `action` throws, they are rolled back.
  ///
  /// @throws dev.carryover.StoreBusyException if waiting for another writer times out
  <T> T write(String owner, Function<Tables, T> action);

  /// Returns the id of each owner that has a project, once, in any order. Never waits for a writer.
  /// This default throws, for a store that was written before the method existed.
  default List<String> listOwners() {
    throw new StoreException(getClass().getName() + " does not implement listOwners().", null);
  }

  /// Returns the injection log of `project`, which never waits for [#write].
  InjectionLog log(String owner, String project);

  /// Acquires the lock `key` without waiting, or returns empty if any thread or process holds it.
  /// The lock is independent of transactions, and is released when its process ends. It prevents
  /// two workers from paying a model for the same turns; this default excludes no worker.
  default Optional<StoreLock> tryAcquireLock(long key) {
    return Optional.of(() -> {});
  }

  /// Removes residual deleted data from storage as far as the database allows, and replaces the
  /// automatic backups with a new one. Other owners can read and write concurrently.
  void purgeDeletedData();

  /// Runs periodic maintenance, such as an automatic backup. Called frequently, in the background.
  default void runMaintenance() {}

  /// Writes a consistent copy of the data to the new file `target`, or throws an exception that
  /// explains how to make a backup.
  void writeBackup(Path target);

  /// Runs a full integrity check, and returns a readable description of each problem.
  List<String> checkIntegrity();

  /// Closes the store. A write whose action has started can still commit. Calls that are waiting
  /// for a lock or a connection, and all later calls, throw a [StoreException] and change nothing.
  @Override
  void close();
}
