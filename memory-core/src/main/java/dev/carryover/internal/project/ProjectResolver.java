package dev.carryover.internal.project;

import dev.carryover.Filter;
import dev.carryover.Project;
import dev.carryover.SessionOrigin;
import dev.carryover.internal.storage.DisabledIntervals;
import dev.carryover.internal.storage.ProjectListing;
import dev.carryover.store.Tables;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// Decides which project a directory, or a turn of a session, belongs to. It writes nothing.
public final class ProjectResolver {

  private final Tables tables;
  private final ProjectAliases aliases;
  private final ProjectContextFactory contextFactory;

  public ProjectResolver(Tables tables, ProjectContextFactory contextFactory) {
    this.tables = tables;
    this.contextFactory = contextFactory;
    aliases = new ProjectAliases(tables);
  }

  /// Returns the project of `directory`; for a submodule, usually its superproject.
  public ProjectContext resolveDirectoryProject(ProjectDirectory directory) {
    ProjectContext context =
        createContext(aliases.resolveProject(directory), Optional.of(directory));
    Optional<Checkout> checkout = directory.checkout();
    if (checkout.isEmpty()) {
      return context;
    }
    if (checkout.get().vcs() != Checkout.Vcs.GIT
        && !directory.path().equals(checkout.get().root())) {
      // A subdirectory may be a project from before such checkouts were recognised.
      ProjectDirectory unversioned =
          new ProjectDirectory(directory.path(), directory.exists(), Optional.empty());
      ProjectContext subdirectory =
          createContext(aliases.resolveProject(unversioned), Optional.of(unversioned));
      if (hasMemoriesOrIsDisabled(subdirectory)) {
        return subdirectory;
      }
    }
    Optional<Path> superproject = checkout.get().findSuperproject();
    return superproject.isEmpty() || hasMemoriesOrIsDisabled(context)
        ? context
        : resolveDirectoryProject(ProjectDirectory.inspectPath(superproject.get()))
            .restrictBy(context);
  }

  /// See [dev.carryover.Owner#resolveProject].
  public Optional<ProjectContext> resolveTurnProject(SessionOrigin origin, Path workingDirectory) {
    ProjectDirectory start = ProjectDirectory.inspectPath(origin.directory());
    Optional<String> remoteUrl = origin.findRemoteUrl();
    Optional<ProjectContext> startProject =
        remoteUrl.isPresent()
            ? Optional.of(resolveByRemote(start, remoteUrl.get()))
            : resolveStartProject(start, origin.repositoryKeys());
    if (startProject.isEmpty() || workingDirectory.equals(origin.directory())) {
      return startProject;
    }
    ProjectDirectory current = ProjectDirectory.inspectPath(workingDirectory);
    ProjectContext currentProject = resolveDirectoryProject(current);
    boolean inRepository = current.checkout().isPresent() || aliases.isDeletedCheckout(current);
    if (inRepository
        && (!current.path().startsWith(start.path())
            || currentProject.getProjectId().equals(startProject.get().getProjectId()))) {
      return Optional.of(currentProject.restrictBy(startProject.get()));
    }
    ProjectContext context = startProject.get().restrictBy(currentProject);
    // Outside a repository, any directory above the current one may be a disabled project.
    for (Path parent = current.path().getParent();
        !inRepository && parent != null && !start.path().startsWith(parent);
        parent = parent.getParent()) {
      context = context.restrictBy(resolveDirectoryProject(ProjectDirectory.inspectPath(parent)));
    }
    return Optional.of(context);
  }

  private Optional<ProjectContext> resolveStartProject(
      ProjectDirectory start, List<String> repositoryKeys) {
    ProjectContext context = resolveDirectoryProject(start);
    if (repositoryKeys.isEmpty()
        || (start.checkout().isPresent()
            && !Collections.disjoint(repositoryKeys, start.checkout().get().getIdentityKeys()))) {
      return Optional.of(context);
    }
    if (start.exists()) {
      return Optional.empty();
    }
    Optional<Project> recorded = aliases.findProjectId(repositoryKeys).flatMap(tables::findProject);
    if (recorded.isEmpty()) {
      return tables.findProject(context.getProjectId()).isEmpty()
          ? Optional.of(context)
          : Optional.empty();
    }
    return recorded.get().id().equals(context.getProjectId())
        ? Optional.of(context)
        : recorded
            .filter(ProjectListing::isListed)
            .map(project -> createContext(project, Optional.empty()).restrictBy(context));
  }

  /// Returns the project of `start` if that is still a checkout, or else the project of the remote
  /// `url`. An unknown remote gets a new project, which its clones will join.
  private ProjectContext resolveByRemote(ProjectDirectory start, String url) {
    ProjectContext context = resolveDirectoryProject(start);
    if (start.exists() && start.checkout().isPresent()) {
      return context;
    }
    String remoteKey = Checkout.toRemoteKey(url, start.path());
    Optional<String> knownId = aliases.findProjectId(List.of(remoteKey));
    if (knownId.equals(Optional.of(context.getProjectId()))) {
      return context;
    }
    Optional<Project> listed = knownId.flatMap(id -> ProjectListing.findListedProject(tables, id));
    if (listed.isPresent()) {
      return createContext(listed.get(), Optional.empty()).restrictBy(context);
    }
    boolean isInOtherProject =
        start.checkout().isPresent()
            || !context.getProject().root().equals(Optional.of(start.path()));
    if (knownId.isEmpty() && isInOtherProject) {
      return context;
    }
    Project project =
        new Project(
            knownId.orElseGet(() -> aliases.generateProjectId(remoteKey)),
            context.getProject().name(),
            Optional.of(start.path()));
    ProjectDirectory directory =
        new ProjectDirectory(
            start.path(), start.exists(), Optional.empty(), Optional.of(remoteKey));
    return createContext(project, Optional.of(directory)).restrictBy(context);
  }

  /// Returns true if `context` has memories, or is disabled and must stay addressable to be enabled
  /// again.
  private boolean hasMemoriesOrIsDisabled(ProjectContext context) {
    return tables.getMemoryTable(context.getProjectId()).countMatching(Filter.ALL) > 0
        || !new DisabledIntervals().addIntervals(context.getDisabledIntervals(tables)).isEnabled();
  }

  private ProjectContext createContext(Project project, Optional<ProjectDirectory> directory) {
    Optional<String> formerId = Optional.empty();
    if (directory.isPresent() && directory.get().checkout().isPresent()) {
      Optional<String> id = aliases.findProjectId(directory.get().checkout().get().getLocalKeys());
      if (id.isPresent() && !id.get().equals(project.id())) {
        formerId = id;
      }
    }
    return contextFactory.createContext(project, directory, formerId);
  }
}
