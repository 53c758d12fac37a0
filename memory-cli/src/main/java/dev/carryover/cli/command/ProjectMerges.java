package dev.carryover.cli.command;

import dev.carryover.Owner;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import java.util.List;

/// Merges projects for `projects merge` and `capture --map`.
public final class ProjectMerges {
  private ProjectMerges() {}

  /// Moves each of `sources` into `target`.
  public static void mergeProjects(Owner owner, List<Project> sources, ProjectMemory target) {
    // A directory is not stored as a project until the first write to it.
    if (!isStored(owner, target)) {
      target.setEnabled(true);
    }
    sources.forEach(source -> owner.mergeProjects(source.id(), target.getProject().id()));
  }

  /// Returns true if `project` has been written to.
  public static boolean isStored(Owner owner, ProjectMemory project) {
    return owner.listProjects().stream()
        .map(Project::id)
        .anyMatch(project.getProject().id()::equals);
  }
}
