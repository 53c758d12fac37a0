package dev.carryover.replication;

import dev.carryover.Memory;
import java.util.Optional;
import java.util.Set;

/// One version of a memory. Two versions are concurrent if no version lists either in `replaced`;
/// no clock orders them.
///
/// @param key the memory
/// @param hash the hash of `contentHash` and of the parent versions, which identifies this version
/// @param replaced the hashes of all earlier versions, edits and moves, and of an erased text that
///   this memory states again
/// @param contentHash the hash of the content as it was created; a replica's redactors may have
///   changed `memory` since
/// @param memory the content, or empty if the memory has moved to another scope
public record MemoryVersion(
    MemoryKey key, String hash, Set<String> replaced, String contentHash, Optional<Memory> memory) {
  /// Copies `replaced`.
  public MemoryVersion {
    replaced = Set.copyOf(replaced);
  }
}
