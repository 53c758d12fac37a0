package dev.carryover.cli.hook;

import dev.carryover.ProjectMemory;
import dev.carryover.cli.capture.SessionMarkerStore;
import dev.carryover.cli.capture.SessionMarkerStore.SessionFlag;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.format.SessionHeader.Fork;
import java.util.Optional;

/// Copies a parent session's disabled state to its fork before anything is injected into the fork.
final class ForkSwitchInheritance {
  private ForkSwitchInheritance() {}

  /// Handles the start hook of a fork. If the parent is unknown and may be disabled, the fork is
  /// flagged as unresolved, and receives no memory until the turns that it copied have been
  /// captured.
  static void inheritDisabledState(CarryoverHome home, HookRequest request, ProjectMemory project) {
    Optional<Fork> fork = request.readHeader(home).flatMap(SessionHeader::fork);
    if (fork.isPresent()) {
      project
          .journal()
          .recordFork(request.getSession(), fork.get().parentSession(), fork.get().time());
      return;
    }
    SessionMarkerStore markers = new SessionMarkerStore(home);
    if (project.isEnabled()
        && request.agent().listPossibleForkParents(home).stream()
            .anyMatch(
                parent -> markers.hasFlag(parent, SessionFlag.OFF) || !project.isEnabled(parent))) {
      markers.setFlag(request.getSession(), SessionFlag.UNRESOLVED_FORK);
    }
  }
}
