package dev.carryover.internal.storage;

import dev.carryover.AllProjects;
import dev.carryover.Project;
import dev.carryover.store.Tables;
import java.util.Optional;

/// Distinguishes the user-visible projects from the unlisted rows of the project table: the user
/// scope, and an erased project of which only tombstones and switches remain.
public final class ProjectListing {
  private static final String UNLISTED_NAME = "";

  private ProjectListing() {}

  public static boolean isListed(Project project) {
    return !project.name().equals(UNLISTED_NAME);
  }

  /// Returns the stored project `projectId`, unless it is missing or unlisted.
  public static Optional<Project> findListedProject(Tables tables, String projectId) {
    Optional<Project> project = tables.findProject(projectId);
    return project.isPresent() && isListed(project.get()) ? project : Optional.empty();
  }

  public static Project createUnlistedProject(String projectId) {
    return new Project(projectId, UNLISTED_NAME, Optional.empty());
  }

  /// Returns `value` with `project`, or without a project if that is the user scope.
  public static <T> AllProjects.Result<T> createResult(Project project, T value) {
    return new AllProjects.Result<>(Optional.of(project).filter(ProjectListing::isListed), value);
  }
}
