package dev.carryover.internal.replication;

import dev.carryover.Project;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.replication.MemoryKey;
import dev.carryover.replication.MemoryVersion;
import dev.carryover.replication.Snapshot;
import dev.carryover.store.Tables;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Derives erasures from the tombstones that `forget` has left. A memory that is missing without a
/// tombstone was not erased.
record LocalErasureRecorder(Tables tables, ReplicaState state, MergeResult result) {
  void recordErasures(List<SyncScope> enabledScopes, Snapshot incoming) {
    Set<String> forgottenIds = new HashSet<>();
    List<Project> projects = tables.listProjects();
    projects.forEach(
        project -> forgottenIds.addAll(Tombstones.listErasedIds(tables, project.id())));
    projects.forEach(project -> forgottenIds.removeAll(findStoredIds(project.id(), forgottenIds)));

    // What was sent once is erased even if it has moved, or its project is no longer synchronized.
    state.listVersionKeys().stream()
        .filter(key -> forgottenIds.contains(key.id()))
        .forEach(this::recordErasure);
    for (SyncScope scope : enabledScopes) {
      String projectId = scope.context().getProjectId();
      Set<String> ids = Tombstones.listErasedIds(tables, projectId);
      ids.removeAll(findStoredIds(projectId, ids));
      ids.forEach(id -> recordErasure(new MemoryKey(scope.name(), id)));
    }
    // Another replica has moved the memory between a project and the user scope.
    incoming.versions().stream()
        .map(MemoryVersion::key)
        .filter(key -> forgottenIds.contains(key.id()))
        .filter(key ->
            key.isUserScope() || state.isErased(new MemoryKey(MemoryKey.USER_SCOPE, key.id())))
        .forEach(this::recordErasure);
  }

  private void recordErasure(MemoryKey key) {
    if (!state.isErased(key)) {
      state.addErasure(
          key,
          state
              .findVersion(key)
              .filter(version -> !version.isMoved())
              .map(version -> Set.of(version.textHash()))
              .orElse(Set.of()));
      result.addSent(key.id());
    }
  }

  private Set<String> findStoredIds(String projectId, Collection<String> ids) {
    long[] docs = ids.stream().flatMapToLong(id -> Ids.parseMemoryId(id).stream()).toArray();
    Set<String> storedIds = new HashSet<>();
    tables
        .getMemoryTable(projectId)
        .findByDocs(docs)
        .forEach(stored -> storedIds.add(stored.item().id()));
    return storedIds;
  }
}
