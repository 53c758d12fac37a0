package dev.carryover.internal.replication;

import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.replication.Erasure;
import dev.carryover.replication.MemoryKey;
import dev.carryover.store.StateTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/// The versions and erasures that this store has recorded, within one write transaction. They are
/// stored in the user scope, so that they outlive an erased or merged project.
final class ReplicaState {
  private final StateTable table;
  private final Map<MemoryKey, LocalVersion> versions = new HashMap<>();
  private final Map<MemoryKey, Set<String>> erasures = new HashMap<>();
  private final Set<String> erasedTextHashes = new HashSet<>();

  ReplicaState(StateTable table) {
    this.table = table;
    table
        .getAllValues(StateNamespaces.SYNC_VERSION)
        .forEach((key, value) -> versions.put(parseKey(key), LocalVersion.parse(value)));
    table
        .getAllValues(StateNamespaces.SYNC_ERASURE)
        .forEach((key, value) ->
            cacheErasure(parseKey(key), value.isEmpty() ? Set.of() : Set.of(value.split(" ", -1))));
  }

  Optional<LocalVersion> findVersion(MemoryKey key) {
    return Optional.ofNullable(versions.get(key));
  }

  List<MemoryKey> listVersionKeys() {
    return List.copyOf(versions.keySet());
  }

  void putVersion(MemoryKey key, LocalVersion version) {
    if (!version.equals(versions.put(key, version))) {
      table.putValue(StateNamespaces.SYNC_VERSION, formatKey(key), version.format());
    }
  }

  void deleteVersion(MemoryKey key) {
    if (versions.remove(key) != null) {
      table.deleteValue(StateNamespaces.SYNC_VERSION, formatKey(key));
    }
  }

  boolean isErased(MemoryKey key) {
    return erasures.containsKey(key);
  }

  boolean isTextErased(String textHash) {
    return erasedTextHashes.contains(textHash);
  }

  /// Records the erasure of `key`, which replaces its version.
  void addErasure(MemoryKey key, Set<String> textHashes) {
    Set<String> previous = erasures.get(key);
    if (previous == null || !previous.containsAll(textHashes)) {
      Set<String> merged = new TreeSet<>(textHashes);
      merged.addAll(erasures.getOrDefault(key, Set.of()));
      cacheErasure(key, merged);
      table.putValue(StateNamespaces.SYNC_ERASURE, formatKey(key), String.join(" ", merged));
      deleteVersion(key);
    }
  }

  List<Erasure> listErasures() {
    return erasures.entrySet().stream()
        .map(erasure -> new Erasure(erasure.getKey(), erasure.getValue()))
        .toList();
  }

  private void cacheErasure(MemoryKey key, Set<String> textHashes) {
    erasures.put(key, textHashes);
    erasedTextHashes.addAll(textHashes);
  }

  private static String formatKey(MemoryKey key) {
    return key.scope() + "/" + key.id();
  }

  private static MemoryKey parseKey(String key) {
    int separatorIndex = key.indexOf('/');
    return new MemoryKey(key.substring(0, separatorIndex), key.substring(separatorIndex + 1));
  }
}
