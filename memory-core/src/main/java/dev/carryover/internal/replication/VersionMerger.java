package dev.carryover.internal.replication;

import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.internal.reconcile.MemoryLifecycle;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.replication.MemoryKey;
import dev.carryover.replication.MemoryVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Merges the incoming versions of one scope into the store, whose own changes must already have
/// versions.
final class VersionMerger {
  private final ScopeReplica replica;
  private final ReplicaState state;
  private final MergeResult result;
  private final Map<String, List<MemoryVersion>> incomingById;
  private final Map<String, Memory> previousById;
  private final Map<String, List<Memory>> earlierTextsById = new HashMap<>();
  private final Set<String> receivedTexts = new HashSet<>();

  /// @param previousById the memories of all scopes before the merge, from which one that changes
  ///   its scope takes its local fields
  VersionMerger(
      ScopeReplica replica,
      ReplicaState state,
      MergeResult result,
      List<MemoryVersion> incoming,
      Map<String, Memory> previousById) {
    this.replica = replica;
    this.state = state;
    this.result = result;
    this.previousById = previousById;
    incomingById =
        incoming.stream()
            .filter(version -> Ids.parseMemoryId(version.key().id()).isPresent())
            .collect(
                Collectors.groupingBy(
                    version -> version.key().id(), LinkedHashMap::new, Collectors.toList()));
    Stream.concat(
            replica.listMemories().stream(),
            incoming.stream().flatMap(version -> version.memory().stream()))
        .forEach(memory ->
            SharedContent.findParentId(memory)
                .ifPresent(id ->
                    earlierTextsById.computeIfAbsent(id, _ -> new ArrayList<>()).add(memory)));
  }

  /// Merges every incoming version, and returns the texts of the memories that were stored.
  Set<String> mergeVersions() {
    incomingById.forEach((id, versions) -> {
      if (!state.isErased(replica.getKey(id))) {
        mergeMemory(replica.getKey(id), versions);
      }
    });
    return receivedTexts;
  }

  private void mergeMemory(MemoryKey key, List<MemoryVersion> incoming) {
    Optional<MemoryVersion> local = replica.findVersion(key.id());
    Set<String> replaced = new HashSet<>();
    Map<String, MemoryVersion> heads = new TreeMap<>();
    for (MemoryVersion version : Stream.concat(local.stream(), incoming.stream()).toList()) {
      replaced.addAll(version.replaced());
      heads.merge(version.hash(), version, VersionMerger::selectUnredacted);
    }
    heads.keySet().removeAll(replaced);
    if (heads.isEmpty()) {
      return;
    }
    if (local.isPresent() && heads.keySet().equals(Set.of(local.get().hash()))) {
      MemoryVersion version = local.get();
      if (!replaced.equals(version.replaced())) {
        state.putVersion(
            key,
            LocalVersion.of(version.hash(), version.contentHash(), version.memory(), replaced));
      }
      return;
    }
    applyHeads(key, heads, replaced);
  }

  private static MemoryVersion selectUnredacted(MemoryVersion first, MemoryVersion second) {
    return first.memory().equals(second.memory())
            || first
                .memory()
                .map(SharedContent::hashContent)
                .equals(Optional.of(first.contentHash()))
        ? first
        : second;
  }

  /// Returns the contents of `heads`. A move overrides only a live content that nobody has edited.
  private static List<Memory> listContents(Collection<MemoryVersion> heads, Set<String> replaced) {
    List<Memory> contents = heads.stream().flatMap(head -> head.memory().stream()).toList();
    if (contents.size() == heads.size()) {
      return contents;
    }
    return contents.stream()
        .filter(memory ->
            !memory.status().isLive()
                || !replaced.contains(
                    SharedContent.hashMove(
                        SharedContent.hashText(memory), SharedContent.hashLastEdit(memory))))
        .toList();
  }

  /// Stores the merge of `heads`, the versions that nothing replaces.
  private void applyHeads(MemoryKey key, Map<String, MemoryVersion> heads, Set<String> replaced) {
    List<Memory> received = listContents(heads.values(), replaced);
    List<Memory> sanitized =
        received.stream().flatMap(memory -> sanitize(memory).stream()).toList();
    if (sanitized.size() < received.size()) {
      return; // A version that cannot be stored here must not be replaced from here.
    }
    ConflictResolver resolver =
        new ConflictResolver(replaced, earlierTextsById.getOrDefault(key.id(), List.of()));
    List<Memory> resolved = sanitized.size() > 1 ? resolver.resolveVersions(sanitized) : sanitized;
    Optional<Memory> content = resolved.stream().findFirst();
    if (content.isPresent() && replica.findMemory(key.id()).isEmpty()) {
      if (isErasedWithOriginal(replica, state, content.get())) {
        state.addErasure(key, Set.of());
        return;
      }
      if (isForgottenStatement(content.get(), replaced)) {
        resolved.stream().skip(1).forEach(this::storeCopy);
        return;
      }
    }
    resolved.stream().skip(1).forEach(this::storeCopy);
    MemoryVersion head = heads.values().iterator().next();
    LocalVersion version =
        heads.size() == 1
            ? LocalVersion.of(head.hash(), head.contentHash(), content, replaced)
            : LocalVersion.createChild(content, heads.keySet(), replaced);
    content.ifPresentOrElse(this::storeMemory, () -> replica.deleteMemory(key.id()));
    Optional<Memory> stored = replica.findMemory(key.id()).map(SharedContent::removeLocalFields);
    state.putVersion(
        key, LocalVersion.of(version.hash(), version.contentHash(), stored, version.replaced()));
  }

  private Optional<Memory> sanitize(Memory memory) {
    Scope scope = replica.isUserScope() ? Scope.USER : Scope.PROJECT;
    return replica
        .getScope()
        .sanitizer()
        .sanitizeMemory(SharedContent.removeLocalFields(memory.toBuilder().scope(scope).build()))
        .filter(sanitized -> sanitized.text().length() <= Memory.MAX_LENGTH);
  }

  /// Returns true if `memory` is an earlier text of an erased memory, or a conflict's copy of the
  /// text that was erased with it.
  static boolean isErasedWithOriginal(ScopeReplica replica, ReplicaState state, Memory memory) {
    Predicate<String> isErased = id -> state.isErased(replica.getKey(id));
    return SharedContent.findParentId(memory).filter(isErased).isPresent()
        || (ConflictResolver.findOriginalId(memory).filter(isErased).isPresent()
            && state.isTextErased(SharedContent.hashText(memory)));
  }

  /// Returns true if the text of the new `memory` was erased here under another id, and not stated
  /// since. It is then not stored, but remains on the replicas that have it.
  private boolean isForgottenStatement(Memory memory, Set<String> replaced) {
    return !replaced.contains(SharedContent.hashText(memory))
        && ConflictResolver.findOriginalId(memory).isEmpty()
        && replica
            .getTransaction()
            .getTombstones()
            .findTime(Tombstones.getTextKey(memory.text()))
            .filter(erasureMillis -> memory.confirmed().toEpochMilli() <= erasureMillis)
            .isPresent();
  }

  /// Removes `memory`, whose id belongs to the user scope or to the team. Its text is retained if
  /// it is new there, and so is its inactive status in `userReplica`.
  void removeMovedMemory(Memory memory, ScopeReplica userReplica) {
    replica.deleteMemory(memory.id());
    replica.recordChange(memory.id());
    if (state.isErased(replica.getKey(memory.id()))) {
      return;
    }
    MemoryRepository repository = replica.getTransaction().getMemories();
    Memory moved = repository.requireById(memory.id());
    Memory shared = SharedContent.removeLocalFields(memory);
    if (!moved.text().equals(memory.text())) {
      if (!new ConflictResolver(Set.of(), repository.listHistory(moved)).isInHistory(memory)) {
        storeCopy(ConflictResolver.createCopy(shared, moved.status().isLive()));
      }
    } else if (moved.scope() == Scope.USER
        && moved.status().isLive()
        && !shared.status().isLive()) {
      Memory.Builder inactive = moved.toBuilder().status(shared.status());
      shared.marks().forEach(inactive::mark);
      userReplica.putMemory(inactive.build());
      userReplica.recordChange(memory.id());
      userReplica.flushChanges();
    }
  }

  private void storeCopy(Memory copy) {
    if (replica.findMemory(copy.id()).isEmpty()
        && !incomingById.containsKey(copy.id())
        && !state.isErased(replica.getKey(copy.id()))) {
      storeMemory(copy);
      replica.recordChange(copy.id());
      result.addConflict(copy);
    }
  }

  private void storeMemory(Memory shared) {
    Optional<Memory> stored = replica.findMemory(shared.id());
    if (stored.isPresent()
        && (SharedContent.removeLocalFields(stored.get()).equals(shared)
            || isInUseHere(stored.get(), shared))) {
      return;
    }
    replica.putMemory(
        SharedContent.addLocalFields(
            shared,
            stored.orElse(previousById.get(shared.id())),
            replica.getTransaction().getCurrentTime()));
    receivedTexts.add(shared.text());
    result.addReceived(shared);
  }

  /// Usage is local, so a replica that has used a memory decides itself when it is unused.
  private static boolean isInUseHere(Memory stored, Memory shared) {
    return SharedContent.isArchivedBecause(shared, MemoryLifecycle.REASON_UNUSED)
        && stored.status() == Status.ACTIVE
        && stored.uses() > 0
        && stored.text().equals(shared.text());
  }
}
