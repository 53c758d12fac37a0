package dev.carryover.replication;

import java.util.Set;

/// The permanent erasure of a memory, which overrides all of its versions.
///
/// @param key the erased memory
/// @param textHashes the hashes of the text that the erasing replicas had last synchronized
public record Erasure(MemoryKey key, Set<String> textHashes) {
  /// Copies `textHashes`.
  public Erasure {
    textHashes = Set.copyOf(textHashes);
  }
}
