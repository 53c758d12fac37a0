package dev.carryover.internal.storage;

import dev.carryover.Project;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.store.InjectionLog;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.StoreLock;
import dev.carryover.store.Tables;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/// Starts the transactions of one project of one owner, and opens its logs.
public final class ProjectStore {
  private final MemoryStore store;
  private final String ownerId;
  private final Project project;
  private final Clock clock;
  private final Consumer<Tables> registrar;

  /// `registrar` stores or updates `project` at the start of a write transaction.
  public ProjectStore(
      MemoryStore store, String ownerId, Project project, Clock clock, Consumer<Tables> registrar) {
    this.store = store;
    this.ownerId = ownerId;
    this.project = project;
    this.clock = clock;
    this.registrar = registrar;
  }

  public Clock getClock() {
    return clock;
  }

  public Instant getCurrentTime() {
    return Timestamps.getCurrentTime(clock);
  }

  public <T> T readInTransaction(Function<ProjectTransaction, T> action) {
    return store.read(
        ownerId, tables -> action.apply(new ProjectTransaction(tables, project, clock)));
  }

  /// Like [#readInTransaction], for an `action` without a result.
  public void scanInTransaction(Consumer<ProjectTransaction> action) {
    readInTransaction(toFunction(action));
  }

  /// Runs `action` in a write transaction, after storing the project if it is new.
  public <T> T writeInTransaction(Function<ProjectTransaction, T> action) {
    return writeWithoutRegistering(transaction -> {
      registrar.accept(transaction.tables());
      return action.apply(transaction);
    });
  }

  /// Like [#writeInTransaction], for an `action` without a result.
  public void updateInTransaction(Consumer<ProjectTransaction> action) {
    writeInTransaction(toFunction(action));
  }

  /// Runs `action` in a write transaction that does not store a new project, so it may change only
  /// existing rows and the user scope.
  public <T> T writeWithoutRegistering(Function<ProjectTransaction, T> action) {
    return store.write(
        ownerId,
        tables -> {
          UserScope.getWritableState(tables);
          return action.apply(new ProjectTransaction(tables, project, clock));
        });
  }

  /// Like [#writeWithoutRegistering], for an `action` without a result.
  public void updateWithoutRegistering(Consumer<ProjectTransaction> action) {
    writeWithoutRegistering(toFunction(action));
  }

  private static Function<ProjectTransaction, Boolean> toFunction(
      Consumer<ProjectTransaction> action) {
    return transaction -> {
      action.accept(transaction);
      return true;
    };
  }

  /// Acquires this project's lock `name`, or returns empty if another worker holds it.
  public Optional<StoreLock> tryAcquireLock(String name) {
    return store.tryAcquireLock(Ids.computeHash(ownerId, project.id(), name));
  }

  public InjectionLog getInjectionLog() {
    return getInjectionLog(project.id());
  }

  /// Returns the injection log of `projectId`, a project of the same owner.
  public InjectionLog getInjectionLog(String projectId) {
    return store.log(ownerId, projectId);
  }

  public SwitchLog getSwitchLog() {
    return new SwitchLog(getInjectionLog(UserScope.ID));
  }

  /// Runs the periodic maintenance of the entire store.
  public void runStoreMaintenance() {
    store.runMaintenance();
  }
}
