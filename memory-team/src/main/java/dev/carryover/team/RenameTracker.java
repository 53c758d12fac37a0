package dev.carryover.team;

import dev.carryover.Item;
import dev.carryover.ProjectMemory;
import dev.carryover.team.SyncState.SyncBaseline;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Maps renamed and moved team files to their memories. A file's id is derived from its path, so a
/// rename appears as one missing id and one unknown id with the same text.
final class RenameTracker {
  private RenameTracker() {}

  /// Re-keys the entries of `snapshot` by memory id, and records new renames in `syncState`.
  /// Returns the remote id of each renamed memory, by memory id.
  static Map<String, String> resolveRenames(
      ProjectMemory project,
      SyncState syncState,
      TeamRemote remote,
      TeamRemote.RemoteSnapshot snapshot) {
    Map<String, String> remoteIds = new HashMap<>();
    Map<String, SyncBaseline> baselines = syncState.getBaselines(remote);
    Map<String, String> renames = syncState.getRenames(remote);
    renames.forEach((id, remoteId) -> {
      if (!snapshot.contains(id) && snapshot.contains(remoteId) && !isStored(project, remoteId)) {
        remoteIds.put(id, remoteId);
        snapshot.changeId(remoteId, id);
      }
    });
    Map<String, String> unknownIds = null;
    for (Map.Entry<String, SyncBaseline> baseline : new TreeMap<>(baselines).entrySet()) {
      String id = baseline.getKey();
      Optional<Item> storedItem =
          snapshot.contains(id) || baseline.getValue().remoteHash().equals(SyncState.ABSENT_HASH)
              ? Optional.empty()
              : project.findItem(id);
      if (storedItem.isEmpty()) {
        continue;
      }
      if (unknownIds == null) {
        unknownIds = indexUnknownIds(project, snapshot);
      }
      String remoteId =
          unknownIds.getOrDefault(
              baseline.getValue().remoteHash(), unknownIds.get(storedItem.get().text()));
      if (remoteId != null && snapshot.contains(remoteId)) {
        syncState.putRename(remote, id, remoteId);
        remoteIds.put(id, remoteId);
        snapshot.changeId(remoteId, id);
      }
    }
    return remoteIds;
  }

  /// Returns the remote ids that have no local memory, both by content hash and by text.
  private static Map<String, String> indexUnknownIds(
      ProjectMemory project, TeamRemote.RemoteSnapshot snapshot) {
    Map<String, String> index = new HashMap<>();
    snapshot
        .memories()
        .forEach((id, memory) -> {
          if (!isStored(project, id)) {
            index.putIfAbsent(memory.computeHash(), id);
            index.putIfAbsent(memory.text(), id);
          }
        });
    return index;
  }

  private static boolean isStored(ProjectMemory project, String id) {
    return project.findItem(id).isPresent();
  }
}
