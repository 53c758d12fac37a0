package dev.carryover.replication;

import java.util.List;
import java.util.function.Predicate;

/// Transfers snapshots between replicas. One synchronization calls the methods in the order of
/// their declaration, and may stop after the first.
public interface SnapshotTransport {
  /// Returns a value that changes whenever the result of [#readSnapshots] may change.
  String computeFingerprint();

  /// Returns the union of the complete snapshots of all replicas, including this one.
  Snapshot readSnapshots();

  /// Replaces this replica's snapshot, and deletes the versions of its erased memories from all
  /// others.
  ///
  /// @param unavailableScopes the scopes that the store cannot read now; their versions in this
  ///   replica's previous snapshot must be retained
  /// @param hasErasedText accepts a further version to delete from the other snapshots
  /// @return the fingerprint of the snapshots that were read, with this replica's new one
  String writeSnapshot(
      Snapshot snapshot, List<String> unavailableScopes, Predicate<MemoryVersion> hasErasedText);
}
