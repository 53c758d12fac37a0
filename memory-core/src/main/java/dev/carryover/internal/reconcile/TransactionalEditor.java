package dev.carryover.internal.reconcile;

import dev.carryover.Mark;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.internal.project.StalenessChecker;
import dev.carryover.internal.storage.MemoryRepository;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/// Applies the user's changes within one write transaction, and records them for a later undo.
public final class TransactionalEditor implements Memories.Editor {
  private final MemoryEditor editor;
  private final MemoryRepository repository;
  private final Instant now;
  private final Map<String, Memory> originalsById = new LinkedHashMap<>();

  public TransactionalEditor(MemoryEditor editor) {
    this.editor = editor;
    repository = editor.transaction().getMemories();
    now = editor.transaction().getCurrentTime();
  }

  /// Throws unless each id in `expectedVersions` names a memory that has that version.
  public void requireVersions(Map<String, String> expectedVersions) {
    expectedVersions.forEach((id, version) -> {
      if (repository.findById(id).isEmpty() || !Memories.computeVersion(get(id)).equals(version)) {
        throw new Memories.ConflictException(id);
      }
    });
  }

  /// Returns the changes so far, in the order in which each memory was first changed.
  public List<Memories.Change> listChanges() {
    return originalsById.values().stream()
        .map(original -> new Memories.Change(original, get(original.id())))
        .filter(change -> !change.before().equals(change.after()))
        .toList();
  }

  @Override
  public Memory get(String id) {
    return MemoryLifecycle.archiveIfExpired(repository.requireById(id), now);
  }

  @Override
  public Memory edit(String id, UnaryOperator<Memory.Builder> change) {
    recordOriginal(id);
    return editor.editMemory(id, change);
  }

  @Override
  public Memory confirm(String id) {
    return applyTransition(
        repository.requireById(id).hasMark(Mark.SUPERSEDED_BY) ? restore(id).id() : id,
        memory ->
            MemoryLifecycle.confirmMemory(StalenessChecker.dropMissingReferences(memory), now));
  }

  @Override
  public Memory archive(String id) {
    return applyTransition(id, memory -> MemoryLifecycle.archiveMemory(memory, "by request", now));
  }

  @Override
  public Memory restore(String id) {
    Memory target = repository.requireById(id);
    Optional<Memory> successor = findSuccessor(target);
    if (target.hasMark(Mark.PREVIOUS_VERSION) && successor.isPresent()) {
      String currentId = successor.get().id();
      edit(currentId, builder -> builder.text(target.text()));
      return restoreInPlace(currentId);
    }
    return restoreInPlace(id);
  }

  /// Restores memory `id`, which supersedes the live memory that has replaced it.
  private Memory restoreInPlace(String id) {
    Optional<Memory> replacement = findLiveReplacement(repository.requireById(id));
    Memory restored = applyEditTransition(id, memory -> MemoryLifecycle.restoreMemory(memory, now));
    replacement.ifPresent(replaced ->
        applyEditTransition(replaced.id(), memory -> MemoryLifecycle.supersedeMemory(memory, id)));
    return restored;
  }

  private Optional<Memory> findLiveReplacement(Memory memory) {
    // Imported memories can supersede each other in a cycle.
    Set<String> visitedIds = new HashSet<>(Set.of(memory.id()));
    Optional<Memory> successor = findSuccessor(memory);
    while (successor.isPresent()
        && !successor.get().status().isLive()
        && visitedIds.add(successor.get().id())) {
      successor = findSuccessor(successor.get());
    }
    return successor.filter(candidate -> candidate.status().isLive());
  }

  private Optional<Memory> findSuccessor(Memory memory) {
    return memory.mark(Mark.SUPERSEDED_BY).flatMap(repository::findById);
  }

  /// Reverts `changes`. The sources and the use counts retain their current values.
  public void revertChanges(List<Memories.Change> changes) {
    changes.forEach(this::requireRevertible);
    for (Memories.Change change : changes) {
      edit(change.after().id(), builder -> copyEditableFields(change.before(), builder));
      applyEditTransition(change.after().id(), memory -> revertState(memory, change));
    }
  }

  private void requireRevertible(Memories.Change change) {
    Memory before = change.before();
    Memory after = change.after();
    requireVersions(Map.of(after.id(), Memories.computeVersion(after)));
    // A text that is missing from the history has been erased or redacted since.
    if (!before.text().equals(after.text())
        && repository.listHistory(after).stream()
            .noneMatch(earlier -> earlier.text().equals(before.text()))) {
      throw new Memories.ConflictException(after.id());
    }
  }

  private static Memory.Builder copyEditableFields(Memory source, Memory.Builder target) {
    return target
        .text(source.text())
        .kind(source.kind())
        .scope(source.scope())
        .pinned(source.pinned())
        .tags(source.tags())
        .paths(source.paths())
        .alwaysApply(source.alwaysApply())
        .keywords(source.keywords())
        .commands(source.commands())
        .until(source.until());
  }

  private static Memory revertState(Memory current, Memories.Change change) {
    Memory before = change.before();
    Memory.Builder builder =
        current.toBuilder()
            .status(before.status())
            .confidence(before.confidence())
            .confirmed(before.confirmed(), before.confirmations());
    for (Mark mark : Mark.values()) {
      if (!before.mark(mark).equals(change.after().mark(mark))) {
        before
            .mark(mark)
            .ifPresentOrElse(value -> builder.mark(mark, value), () -> builder.removeMark(mark));
      }
    }
    return builder.build();
  }

  /// Applies `transition` and records its time, which orders the versions of a memory in a merge.
  private Memory applyEditTransition(String id, UnaryOperator<Memory> transition) {
    return applyTransition(
        id, memory -> MemoryEditor.markIfEdited(memory, transition.apply(memory), now));
  }

  private Memory applyTransition(String id, UnaryOperator<Memory> transition) {
    recordOriginal(id);
    return repository.saveMemory(transition.apply(repository.requireById(id)));
  }

  private void recordOriginal(String id) {
    Memory original = get(id);
    originalsById.putIfAbsent(original.id(), original);
  }
}
