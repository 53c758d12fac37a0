package dev.carryover.team;

import dev.carryover.EnumLabels;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Owner;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.team.TeamStore.StoreConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/// Exchanges one project's memories with a team. The remotes are the directory [#DIRECTORY] in the
/// project, and optionally a store that every member can connect to.
///
/// An instance holds no resources: each method loads and saves the synchronization state. Do not
/// run two operations on one project concurrently.
public final class TeamExchange {
  /// The path of the team's files, relative to the project's directory.
  public static final String DIRECTORY = ".carryover/team";

  /// A memory that has been shared.
  ///
  /// @param file the file that was written, or empty if the team uses only a store, which receives
  ///   the memory from [TeamChangeSet#sendChanges]
  public record ShareResult(Memory memory, Optional<Path> file) {}

  private final Owner owner;
  private final ProjectMemory project;
  private final Path dataDirectory;
  private final Path userHome;
  private final Optional<StoreConfig> storeConfig;

  private TeamExchange(
      Owner owner,
      ProjectMemory project,
      Path dataDirectory,
      Path userHome,
      Optional<StoreConfig> storeConfig) {
    this.owner = owner;
    this.project = project;
    this.dataDirectory = dataDirectory;
    this.userHome = userHome;
    this.storeConfig = storeConfig;
  }

  /// Returns the exchange for `project`, which belongs to `owner`.
  ///
  /// @param dataDirectory the directory that stores what the user has accepted and whether the
  ///   project is trusted; it must be private to the user and outside the repository
  /// @param userHome the user's home directory; a memory that contains this path is not shared
  public static TeamExchange of(
      Owner owner, ProjectMemory project, Path dataDirectory, Path userHome) {
    return new TeamExchange(owner, project, dataDirectory, userHome, Optional.empty());
  }

  /// Returns an exchange that also uses a common store. The team directory is then used only if it
  /// exists.
  ///
  /// @param name the name of the store provider, such as `postgres`
  /// @param classLoader the class loader that finds the provider
  public TeamExchange withStore(String name, Map<String, String> options, ClassLoader classLoader) {
    StoreConfig config = new StoreConfig(name, Map.copyOf(options), classLoader);
    return new TeamExchange(owner, project, dataDirectory, userHome, Optional.of(config));
  }

  /// Gives the memories with `ids` team scope, and writes them to the team directory, redacted and
  /// with relative paths.
  ///
  /// @param listener receives each memory once it is shared, even if a later one fails
  /// @throws MemoryException before any is shared, if one is not active, has user scope, contains a
  ///   path in a home directory, or has a remote change that is pending
  public void shareMemories(List<String> ids, Consumer<ShareResult> listener) {
    OutboundSanitizer sanitizer = new OutboundSanitizer(userHome, project);
    List<Memory> memories = ids.stream().distinct().map(project.getMemories()::get).toList();
    memories.forEach(memory -> requireShareable(memory, sanitizer));
    updateState(state -> {
      Optional<TeamSynchronizer> synchronizer =
          findDirectory().map(directory -> new TeamSynchronizer(project, state, directory));
      synchronizer.ifPresent(remote -> remote.requireNoRemoteChanges(ids));
      for (Memory memory : memories) {
        String id = memory.id();
        Memory shared = project.getMemories().edit(id, builder -> builder.scope(Scope.TEAM));
        synchronizer.ifPresent(remote -> remote.sendMemory(id, sanitizer));
        listener.accept(
            new ShareResult(shared, synchronizer.map(remote -> Path.of(remote.getLabel(id)))));
      }
    });
  }

  /// Compares the project with each remote in turn, and passes the differences to `action`.
  ///
  /// @param ids the memories to compare, including their ignored changes; empty for all memories
  public void compareRemotes(List<String> ids, Consumer<TeamChangeSet> action) {
    updateState(state -> {
      findDirectory().ifPresent(directory -> action.accept(compareRemote(state, directory, ids)));
      if (storeConfig.isPresent()) {
        try (TeamStore store =
            TeamStore.open(
                dataDirectory,
                storeConfig.get(),
                project.getProject(),
                state.getRemoteProjectName())) {
          action.accept(compareRemote(state, store, ids));
        }
      }
    });
  }

  /// Returns the number of active memories with team scope.
  public long countSharedMemories() {
    return project.getMemories().count(TeamSynchronizer.SHARED_FILTER);
  }

  /// Returns true if remote changes may be accepted without confirmation.
  public boolean isTrusted() {
    return new SyncState(dataDirectory, project).isTrusted();
  }

  /// Sets whether remote changes may be accepted without confirmation.
  public void setTrusted(boolean trusted) {
    updateState(state -> state.setTrusted(trusted));
  }

  /// Sets the project's name in the common store. An empty `name` derives it from the git remote,
  /// which is the default.
  public void setRemoteProjectName(String name) {
    updateState(state -> state.setRemoteProjectName(name.strip()));
  }

  private TeamChangeSet compareRemote(SyncState state, TeamRemote remote, List<String> ids) {
    return new TeamChangeSet(
        new TeamSynchronizer(project, state, remote),
        new OutboundSanitizer(userHome, project),
        ids);
  }

  /// Saves the state even if `action` fails, since it records the changes that were applied.
  private void updateState(Consumer<SyncState> action) {
    SyncState state = new SyncState(dataDirectory, project);
    state.invalidateStaleBaselines(owner);
    try {
      action.accept(state);
    } finally {
      state.save();
    }
  }

  private Optional<TeamDirectory> findDirectory() {
    return project
        .getProject()
        .root()
        .map(TeamDirectory::new)
        .filter(directory -> directory.exists() || storeConfig.isEmpty());
  }

  private static void requireShareable(Memory memory, OutboundSanitizer sanitizer) {
    String id = memory.id();
    if (memory.scope() == Scope.USER) {
      throw new MemoryException(
          id + " has user scope, so it is never shared. Save it again with project scope.");
    }
    if (memory.status() != Status.ACTIVE) {
      throw new MemoryException(
          "%s is not active (%s), so it was not shared. First run: carryover %s %s"
              .formatted(
                  id,
                  EnumLabels.of(memory.status()),
                  memory.status().isLive() ? "confirm" : "restore",
                  id));
    }
    sanitizer.sanitizeMemory(memory);
  }
}
