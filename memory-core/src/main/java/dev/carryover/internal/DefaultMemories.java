package dev.carryover.internal;

import dev.carryover.Filter;
import dev.carryover.Injection;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.internal.erase.CacheToken;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.reconcile.MemoryEditor;
import dev.carryover.internal.reconcile.MemoryLifecycle;
import dev.carryover.internal.reconcile.TransactionalEditor;
import dev.carryover.internal.storage.ProjectStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// The implementation of [Memories].
record DefaultMemories(ProjectContext context, ProjectStore store, TextSanitizer sanitizer)
    implements Memories {
  private static final int MAX_INJECTION_COUNT = 100;

  @Override
  public Memory get(String id) {
    return MemoryLifecycle.archiveIfExpired(
        store.readInTransaction(transaction -> transaction.getMemories().requireById(id)),
        store.getCurrentTime());
  }

  @Override
  public List<Memory> list(Filter filter, int offset, int limit) {
    Instant now = store.getCurrentTime();
    return store
        .readInTransaction(transaction -> transaction.getMemories().listPage(filter, offset, limit))
        .stream()
        .map(memory -> MemoryLifecycle.archiveIfExpired(memory, now))
        .toList();
  }

  @Override
  public void forEach(Filter filter, Consumer<Memory> action) {
    Instant now = store.getCurrentTime();
    Consumer<Memory> visitIfVisible =
        memory -> {
          if (MemoryLifecycle.passesExpiryFilter(filter, memory, now)) {
            action.accept(MemoryLifecycle.archiveIfExpired(memory, now));
          }
        };
    store.scanInTransaction(
        transaction -> transaction.getMemories().forEachNewestFirst(filter, visitIfVisible));
  }

  @Override
  public long count(Filter filter) {
    return store.readInTransaction(transaction -> transaction.getMemories().countMemories(filter));
  }

  @Override
  public List<Memory> listHistory(String id) {
    return store.readInTransaction(transaction ->
        transaction.getMemories().listHistory(transaction.getMemories().requireById(id)));
  }

  @Override
  public List<Injection> listInjections(String id) {
    return store.getInjectionLog().listByItem(get(id).id(), MAX_INJECTION_COUNT);
  }

  @Override
  public String getCacheToken() {
    return CacheToken.getOrCreateToken(store);
  }

  @Override
  public Memory edit(String id, UnaryOperator<Memory.Builder> change) {
    return runEditor(editor -> editor.edit(id, change));
  }

  @Override
  public Memory confirm(String id) {
    return runEditor(editor -> editor.confirm(id));
  }

  @Override
  public Memory archive(String id) {
    return runEditor(editor -> editor.archive(id));
  }

  @Override
  public Memory restore(String id) {
    return runEditor(editor -> editor.restore(id));
  }

  @Override
  public ChangeSet applyChanges(Map<String, String> expectedVersions, Consumer<Editor> changes) {
    return recordChanges(editor -> {
      editor.requireVersions(expectedVersions);
      changes.accept(editor);
    });
  }

  private ChangeSet recordChanges(Consumer<TransactionalEditor> action) {
    return runEditor(editor -> {
      action.accept(editor);
      return new RecordedChanges(this, editor.listChanges());
    });
  }

  private <T> T runEditor(Function<TransactionalEditor, T> action) {
    return store.writeInTransaction(transaction ->
        action.apply(new TransactionalEditor(new MemoryEditor(transaction, context, sanitizer))));
  }

  private record RecordedChanges(DefaultMemories memories, List<Change> changes)
      implements ChangeSet {
    @Override
    public List<Change> listChanges() {
      return changes;
    }

    @Override
    public ChangeSet revert() {
      return memories.recordChanges(editor -> editor.revertChanges(changes));
    }
  }
}
