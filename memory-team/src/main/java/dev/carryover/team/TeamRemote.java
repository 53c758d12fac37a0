package dev.carryover.team;

import java.util.Map;
import java.util.Optional;

/// The storage that a team shares: a directory in the repository, or a common database.
interface TeamRemote {
  /// The contents of a remote at the time of reading.
  ///
  /// @param memories the readable memories, by id
  /// @param errors the reason why a memory is unreadable, by id; such a memory counts as neither
  ///   present nor deleted
  record RemoteSnapshot(Map<String, SharedMemory> memories, Map<String, String> errors) {
    boolean contains(String id) {
      return memories.containsKey(id) || errors.containsKey(id);
    }

    void changeId(String oldId, String newId) {
      Optional.ofNullable(memories.remove(oldId)).ifPresent(memory -> memories.put(newId, memory));
      Optional.ofNullable(errors.remove(oldId)).ifPresent(error -> errors.put(newId, error));
    }
  }

  /// Returns the key that identifies this remote in the [SyncState].
  String getKey();

  /// Returns the name of this remote, for messages.
  String getLabel();

  /// Returns the file or store entry of memory `id`, for messages.
  default String getLabel(String id) {
    return id + " in " + getLabel();
  }

  RemoteSnapshot readSnapshot();

  /// Reads the current version of one memory, which may be newer than the last [#readSnapshot()].
  Optional<SharedMemory> readMemory(String id);

  /// Adds or replaces the memory with `id`.
  void putMemory(String id, SharedMemory memory);

  /// Removes the memory with `id`.
  ///
  /// @param erase true if `forget` erased the memory, so that the remote must retain no copy
  void removeMemory(String id, boolean erase);
}
