package dev.carryover.replication;

/// One store's copy of an owner's memories. Replicas converge by exchanging [Snapshot]s in any
/// order, any number of times.
public interface Replica {
  /// Merges the snapshots that `transport` has into the store, and writes the result to it. It does
  /// neither if the store and `transport` are unchanged since the last call.
  ///
  /// @throws dev.carryover.StoreBusyException if waiting for another synchronization times out
  SyncReport synchronize(SnapshotTransport transport);
}
