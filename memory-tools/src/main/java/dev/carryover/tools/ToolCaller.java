package dev.carryover.tools;

import static java.util.Objects.requireNonNull;

import dev.carryover.Owner;
import dev.carryover.ProjectMemory;
import java.util.Optional;

/// The session that calls a tool. The host supplies it, so a model cannot select another owner or
/// project.
///
/// @param project the memory of the session's owner and project
/// @param agent the name that a saved memory's source records
/// @param session the session's id; empty if it is unknown
/// @param allProjectsOwner the owner whose other projects the session may read, if it may
public record ToolCaller(
    ProjectMemory project, String agent, String session, Optional<Owner> allProjectsOwner) {
  /// Rejects null values.
  public ToolCaller {
    requireNonNull(project, "project");
    requireNonNull(agent, "agent");
    requireNonNull(session, "session");
    requireNonNull(allProjectsOwner, "allProjectsOwner");
  }

  /// Creates a caller that can read only `project`.
  public ToolCaller(ProjectMemory project, String agent, String session) {
    this(project, agent, session, Optional.empty());
  }

  /// Returns a copy that can also read those projects of `owner` that are not off or isolated.
  public ToolCaller withAllProjects(Owner owner) {
    return new ToolCaller(project, agent, session, Optional.of(owner));
  }
}
