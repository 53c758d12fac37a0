package dev.carryover.team;

import dev.carryover.ProjectMemory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The changes that wait in a project's team directory. The check is cheap enough for the start of
/// each session: it uses no network, and looks up only the memories whose files have changed.
///
/// @param pendingCount the number of remote changes that wait for the user's decision
/// @param errorCount the number of files that were skipped
public record TeamDirectoryStatus(int pendingCount, int errorCount) {
  /// Checks the team directory of `project`. Both counts are 0 if it has none, or memory is off.
  ///
  /// @param dataDirectory the same directory as for [TeamExchange#of]
  /// @param acceptTrusted true to first accept the changes that need no confirmation, if the
  ///   project is trusted
  public static TeamDirectoryStatus checkProject(
      ProjectMemory project, Path dataDirectory, boolean acceptTrusted) {
    Optional<Path> root = project.getProject().root();
    if (root.isEmpty()
        || !Files.exists(root.get().resolve(TeamExchange.DIRECTORY))
        || !project.isEnabled()) {
      return new TeamDirectoryStatus(0, 0);
    }
    SyncState state = new SyncState(dataDirectory, project);
    TeamSynchronizer synchronizer =
        new TeamSynchronizer(project, state, new TeamDirectory(root.get()));
    try {
      List<TeamChange> changes = synchronizer.findRemoteChanges();
      int acceptedCount = acceptTrusted ? synchronizer.acceptTrustedChanges(changes).size() : 0;
      return new TeamDirectoryStatus(
          changes.size() - acceptedCount, synchronizer.getErrors().size());
    } finally {
      state.save();
    }
  }
}
