package dev.carryover.replication;

import java.util.List;

/// The result of one synchronization.
///
/// @param sentCount the number of local additions, changes and erasures that were new
/// @param receivedCount the number of memories that were added or changed here
/// @param erasedCount the number of memories that were erased here
/// @param conflictIds the ids of the memories that were created to retain a concurrent edit
/// @param localProjects the names of the projects that were skipped, each with the reason
public record SyncReport(
    int sentCount,
    int receivedCount,
    int erasedCount,
    List<String> conflictIds,
    List<String> localProjects) {
  /// Copies the lists.
  public SyncReport {
    conflictIds = List.copyOf(conflictIds);
    localProjects = List.copyOf(localProjects);
  }
}
