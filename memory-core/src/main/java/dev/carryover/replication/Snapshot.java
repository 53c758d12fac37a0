package dev.carryover.replication;

import java.util.List;

/// The replicated data of one or more replicas. The absence of a memory has no meaning.
///
/// @param versions the memories' versions, in any order and possibly with duplicates
/// @param erasures the erased memories
public record Snapshot(List<MemoryVersion> versions, List<Erasure> erasures) {
  /// Copies the lists.
  public Snapshot {
    versions = List.copyOf(versions);
    erasures = List.copyOf(erasures);
  }
}
