package dev.carryover.cli.team;

import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.StoreBusyException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.io.Printer;
import dev.carryover.team.TeamDirectoryStatus;
import java.util.Optional;

/// Builds the notice about the repository's team memories that is displayed at the start of a
/// session. Uses no network.
public final class TeamNotice {
  private TeamNotice() {}

  /// Returns one line for the user if team memories are pending or unreadable; the line contains
  /// none of their text. In a trusted repository the changes are accepted first, so call this
  /// before building the brief. Without a team directory, the cost is one file system lookup.
  public static Optional<String> syncAndBuildNotice(CarryoverHome home, ProjectMemory project) {
    return buildNotice(home, project, true);
  }

  /// Returns the same line as [#syncAndBuildNotice], but accepts no changes.
  public static Optional<String> previewNotice(CarryoverHome home, ProjectMemory project) {
    return buildNotice(home, project, false);
  }

  private static Optional<String> buildNotice(
      CarryoverHome home, ProjectMemory project, boolean acceptTrusted) {
    TeamDirectoryStatus status;
    try {
      status = TeamDirectoryStatus.checkProject(project, home.getDataDirectory(), acceptTrusted);
    } catch (StoreBusyException e) {
      return Optional.empty(); // The next session start finds the same changes.
    } catch (MemoryException e) {
      ErrorLog.logError(home, "reading team memories", e);
      return Optional.of("Team memories cannot be read: see `carryover team`.");
    }
    if (status.pendingCount() > 0) {
      return Optional.of(
          Printer.formatCount(status.pendingCount(), "team memory is", "team memories are")
              + " pending: run `carryover team accept`.");
    }
    return status.errorCount() == 0
        ? Optional.empty()
        : Optional.of(
            Printer.formatCount(status.errorCount(), "team file was", "team files were")
                + " skipped: see `carryover team`.");
  }
}
