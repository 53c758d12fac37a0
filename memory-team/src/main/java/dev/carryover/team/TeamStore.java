package dev.carryover.team;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.io.Json;
import dev.carryover.io.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// The team's memories in a database that every member can connect to, such as PostgreSQL.
final class TeamStore implements TeamRemote, AutoCloseable {
  /// The name and the options of a store provider, and the class loader that finds it.
  record StoreConfig(String name, Map<String, String> options, ClassLoader classLoader) {}

  private final Carryover engine;
  private final String storeName;
  private final String key;
  private final ProjectMemory project;

  private TeamStore(
      Carryover engine, String storeName, Map<String, String> options, String remoteProjectName) {
    this.engine = engine;
    this.storeName = storeName;
    // A memory that is missing from another database has not been deleted, so each database has
    // separate baselines.
    String address = options.getOrDefault("url", options.getOrDefault("path", ""));
    this.key =
        "store "
            + Sha256.hashToHex(Json.serialize(List.of(storeName, address, remoteProjectName)))
                .substring(0, 16);
    this.project = engine.project(remoteProjectName);
  }

  /// Opens the configured team store.
  ///
  /// @param remoteProjectName the project's name in that store; if empty, it is derived from the
  ///   git remote
  static TeamStore open(
      Path dataDirectory, StoreConfig config, Project localProject, String remoteProjectName) {
    String resolvedName =
        remoteProjectName.isEmpty()
            ? deriveIdFromGitRemote(dataDirectory, localProject)
            : remoteProjectName;
    Carryover engine =
        Carryover.builder()
            .classLoader(config.classLoader())
            .store(config.name(), config.options())
            .shortLived()
            .build();
    try {
      return new TeamStore(engine, config.name(), config.options(), resolvedName);
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /// Returns the id that an empty store would assign to the project's directory, which depends only
  /// on the current git remote. The local id is unsuitable: it may predate the remote.
  private static String deriveIdFromGitRemote(Path dataDirectory, Project localProject) {
    Path root =
        localProject
            .root()
            .filter(TeamStore::hasGitRemote)
            .orElseThrow(() ->
                new MemoryException(
                    "Project "
                        + localProject.name()
                        + " has no git remote to identify it in the team's store. Add one,"
                        + " or set a name: carryover team sync --name NAME"));
    try (Carryover emptyEngine =
        Carryover.open(dataDirectory.resolve(SyncState.DIRECTORY + "/empty.db"))) {
      return emptyEngine.project(root).getProject().id();
    }
  }

  private static boolean hasGitRemote(Path root) {
    try {
      Process git =
          new ProcessBuilder("git", "-C", root.toString(), "remote")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try (InputStream remoteNames = git.getInputStream()) {
        return remoteNames.readAllBytes().length > 0;
      }
    } catch (IOException e) {
      throw new MemoryException("Cannot run `git remote` in " + root + ": " + e, e);
    }
  }

  @Override
  public String getKey() {
    return key;
  }

  @Override
  public String getLabel() {
    return "the team's " + storeName + " store";
  }

  @Override
  public RemoteSnapshot readSnapshot() {
    Map<String, SharedMemory> memories = new TreeMap<>();
    project
        .getMemories()
        .forEach(
            TeamSynchronizer.SHARED_FILTER,
            memory -> memories.put(memory.id(), SharedMemory.of(memory)));
    return new RemoteSnapshot(memories, new TreeMap<>());
  }

  @Override
  public Optional<SharedMemory> readMemory(String id) {
    return TeamSynchronizer.toActiveTeamMemory(project.findItem(id)).map(SharedMemory::of);
  }

  @Override
  public void putMemory(String id, SharedMemory memory) {
    TeamSynchronizer.storeMemory(project, id, memory)
        .ifPresent(reason -> {
          throw new MemoryException(id + " was not sent to " + getLabel() + ": " + reason + ".");
        });
  }

  @Override
  public void removeMemory(String id, boolean erase) {
    if (erase) {
      project.forget(List.of(id));
    } else {
      project.getMemories().archive(id);
    }
  }

  @Override
  public void close() {
    engine.close();
  }
}
