package dev.carryover.team;

import dev.carryover.Owner;
import dev.carryover.ProjectMemory;
import dev.carryover.TranscriptCursor;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.Json;
import dev.carryover.io.Sha256;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/// The versions that the user has accepted and sent in one project, and whether the project is
/// trusted. The state is a private file in Carryover's data directory, where no commit can change
/// it, and contains hashes but no text.
///
/// Each baseline names a checkpoint, a random id that is also written to the database. If the
/// database lacks the checkpoint, it was restored or replaced after that baseline was recorded.
final class SyncState {
  static final String DIRECTORY = "accepted";

  /// The hash of a memory that does not exist.
  static final String ABSENT_HASH = "";

  /// The hashes of both sides at the last synchronization. They differ if text was redacted.
  record SyncBaseline(String remoteHash, String localHash) {}

  private static final String TRUSTED_KEY = "trusted";
  private static final String NAME_KEY = "name";

  private static final String RENAME_KEY_PREFIX = "renamed/";

  /// Matches no hash, so both sides count as changed and any difference is a conflict.
  private static final String UNKNOWN_HASH = "unknown";

  private final ProjectMemory project;
  private final Path file;
  private final Map<String, Object> values;
  private boolean dirty;

  SyncState(Path dataDirectory, ProjectMemory project) {
    this.project = project;
    file =
        dataDirectory
            .resolve(DIRECTORY)
            .resolve(Sha256.hashToHex(project.getProject().id()).substring(0, 32) + ".json");
    values = new TreeMap<>(Files.exists(file) ? Json.readObject(file) : Map.of());
  }

  boolean isTrusted() {
    return Boolean.TRUE.equals(values.get(TRUSTED_KEY));
  }

  void setTrusted(boolean trusted) {
    putValue(TRUSTED_KEY, trusted);
  }

  /// Returns the project's name in the team's store, or an empty string if none is set.
  String getRemoteProjectName() {
    return values.getOrDefault(NAME_KEY, "").toString();
  }

  void setRemoteProjectName(String name) {
    putValue(NAME_KEY, name);
  }

  /// Returns the baselines of the memories that have been synchronized with `remote`, by id.
  Map<String, SyncBaseline> getBaselines(TeamRemote remote) {
    Map<String, SyncBaseline> baselines = new HashMap<>();
    String prefix = buildKey(remote, "");
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      if (entry.getKey().startsWith(prefix)
          && entry.getValue() instanceof List<?> hashes
          && hashes.size() >= 2
          && !(hashes.get(0).equals(ABSENT_HASH) && hashes.get(1).equals(ABSENT_HASH))) {
        baselines.put(
            entry.getKey().substring(prefix.length()),
            new SyncBaseline(hashes.get(0).toString(), hashes.get(1).toString()));
      }
    }
    return baselines;
  }

  /// Records the baseline of `id`. A removal is recorded too, so that a database restore cannot
  /// undo it.
  void putBaseline(TeamRemote remote, String id, String remoteHash, String localHash) {
    List<String> hashes = List.of(remoteHash, localHash);
    boolean unchanged =
        (values.get(buildKey(remote, id)) instanceof List<?> entry && entry.size() >= 2)
            ? entry.subList(0, 2).equals(hashes)
            : (remoteHash.equals(ABSENT_HASH) && localHash.equals(ABSENT_HASH));
    if (!unchanged) {
      putValue(buildKey(remote, id), hashes);
    }
  }

  /// Returns the remote id of each memory whose file was renamed, by memory id.
  Map<String, String> getRenames(TeamRemote remote) {
    Map<String, String> renames = new TreeMap<>();
    String prefix = RENAME_KEY_PREFIX + buildKey(remote, "");
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      if (entry.getKey().startsWith(prefix)) {
        renames.put(entry.getKey().substring(prefix.length()), entry.getValue().toString());
      }
    }
    return renames;
  }

  void putRename(TeamRemote remote, String id, String remoteId) {
    dirty |= values.remove(buildKey(remote, remoteId)) != null;
    putValue(RENAME_KEY_PREFIX + buildKey(remote, id), remoteId);
  }

  /// Invalidates the baselines that are newer than `owner`'s database. Call this before sending: a
  /// restored memory would otherwise be detected as a local edit.
  void invalidateStaleBaselines(Owner owner) {
    Map<String, Boolean> checkpointExists = new HashMap<>();
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      if (entry.getValue() instanceof List<?> fields) {
        if (fields.size() < 3) {
          dirty = true; // Written by a release without checkpoints; save() adds one.
        } else if (!checkpointExists.computeIfAbsent(
            fields.get(2).toString(), checkpoint -> owner.findCursor(checkpoint).isPresent())) {
          entry.setValue(List.of(UNKNOWN_HASH, UNKNOWN_HASH));
          dirty = true;
        }
      }
    }
  }

  /// Assigns a new checkpoint to the baselines that have none, and stores it in the database.
  private void writeCheckpoint() {
    String checkpoint =
        "team-checkpoint:" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    boolean assigned = false;
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      if (entry.getValue() instanceof List<?> hashes && hashes.size() == 2) {
        entry.setValue(List.of(hashes.get(0), hashes.get(1), checkpoint));
        assigned = true;
      }
    }
    if (assigned) {
      project.journal().append(List.of(), new TranscriptCursor(checkpoint, "saved"));
    }
  }

  /// Writes the state file if any value has changed.
  void save() {
    if (dirty) {
      writeCheckpoint();
      AtomicFiles.writePrivateFile(file, Json.serializeIndented(values));
      dirty = false;
    }
  }

  private void putValue(String key, Object value) {
    dirty |= !value.equals(values.put(key, value));
  }

  private static String buildKey(TeamRemote remote, String id) {
    return remote.getKey() + "/" + id;
  }
}
