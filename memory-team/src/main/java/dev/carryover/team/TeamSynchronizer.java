package dev.carryover.team;

import static dev.carryover.team.SyncState.ABSENT_HASH;

import dev.carryover.DataTransfer;
import dev.carryover.Filter;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Origin;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.StoreBusyException;
import dev.carryover.team.SyncState.SyncBaseline;
import dev.carryover.team.TeamChange.Direction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/// Compares a project's team memories with a [TeamRemote], and applies changes in either direction.
/// As in a three-way merge, each side is compared with its baseline in the [SyncState], so no
/// timestamp is trusted. The caller saves the sync state.
final class TeamSynchronizer {
  /// Matches the memories that are synchronized.
  static final Filter SHARED_FILTER = Filter.ALL.withScopes(Scope.TEAM).withStatuses(Status.ACTIVE);

  private static final SyncBaseline NEVER_SYNCED = new SyncBaseline(ABSENT_HASH, ABSENT_HASH);

  /// Additions are last: a text that moved to another id would be rejected as a duplicate.
  private static final Comparator<TeamChange> APPLY_ORDER =
      Comparator.comparing(TeamChange::getEffect).reversed();

  private final ProjectMemory project;
  private final SyncState syncState;
  private final TeamRemote remote;
  private final Map<String, SharedMemory> remoteMemories;
  private final Map<String, String> errors;
  private final Map<String, String> remoteIds;

  TeamSynchronizer(ProjectMemory project, SyncState syncState, TeamRemote remote) {
    this.project = project;
    this.syncState = syncState;
    this.remote = remote;
    TeamRemote.RemoteSnapshot snapshot = remote.readSnapshot();
    remoteIds = RenameTracker.resolveRenames(project, syncState, remote, snapshot);
    remoteMemories = snapshot.memories();
    errors = new TreeMap<>(snapshot.errors());
  }

  TeamRemote getRemote() {
    return remote;
  }

  /// Returns the file or store entry of memory `id`, for messages.
  String getLabel(String id) {
    return remote.getLabel(getRemoteId(id));
  }

  private String getRemoteId(String id) {
    return remoteIds.getOrDefault(id, id);
  }

  /// Throws if the team has a version of one of `ids` that was neither accepted nor ignored.
  void requireNoRemoteChanges(List<String> ids) {
    for (TeamChange change : findRemoteChanges()) {
      if (ids.contains(change.id()) && change.remote().isPresent()) {
        throw new MemoryException(
            "%s has changed, so nothing was shared. See `carryover team`."
                .formatted(getLabel(change.id())));
      }
    }
  }

  /// Returns a message for each memory that has been skipped so far.
  List<String> getErrors() {
    return List.copyOf(errors.values());
  }

  /// Returns the changes made on the remote. Looks up only the changed memories.
  List<TeamChange> findRemoteChanges() {
    return compareAllMemories(false);
  }

  /// Returns the changes made on either side.
  List<TeamChange> findAllChanges() {
    return compareAllMemories(true);
  }

  /// Returns the differences between both sides for `ids`, including ignored changes.
  List<TeamChange> findDifferences(List<String> ids) {
    Map<String, TeamChange> changes = new TreeMap<>();
    findAllChanges().forEach(change -> changes.put(change.id(), change));
    List<TeamChange> differences = new ArrayList<>();
    for (String id : new TreeSet<>(ids)) {
      Optional<Memory> local = toActiveTeamMemory(project.findItem(id));
      if (!errors.containsKey(id) && !computeHash(local).equals(getRemoteHash(id))) {
        Optional<SharedMemory> remoteVersion = Optional.ofNullable(remoteMemories.get(id));
        differences.add(
            changes.getOrDefault(id, new TeamChange(id, Direction.CONFLICT, remoteVersion, local)));
      }
    }
    differences.sort(APPLY_ORDER);
    return differences;
  }

  private List<TeamChange> compareAllMemories(boolean includeLocalChanges) {
    Map<String, SyncBaseline> baselines = syncState.getBaselines(remote);
    Set<String> ids = new TreeSet<>(remoteMemories.keySet());
    ids.addAll(baselines.keySet());
    if (includeLocalChanges) {
      // A teammate's memory that came from another remote must not be published to this one.
      project
          .getMemories()
          .forEach(
              SHARED_FILTER,
              memory -> {
                if (memory.origin() != Origin.TEAMMATE) {
                  ids.add(memory.id());
                }
              });
    }
    ids.removeAll(errors.keySet());
    List<TeamChange> changes = new ArrayList<>();
    for (String id : ids) {
      SyncBaseline baseline = baselines.getOrDefault(id, NEVER_SYNCED);
      boolean remoteChanged = !getRemoteHash(id).equals(baseline.remoteHash());
      if (remoteChanged || includeLocalChanges) {
        compareMemory(id, baseline, remoteChanged).ifPresent(changes::add);
      }
    }
    changes.sort(APPLY_ORDER);
    return changes;
  }

  private Optional<TeamChange> compareMemory(
      String id, SyncBaseline baseline, boolean remoteChanged) {
    Optional<Item> storedItem = project.findItem(id);
    Optional<Memory> local = toActiveTeamMemory(storedItem);
    Optional<SharedMemory> remoteVersion = Optional.ofNullable(remoteMemories.get(id));
    boolean localChanged = !computeHash(local).equals(baseline.localHash());
    if (computeHash(local).equals(getRemoteHash(id)) || (!remoteChanged && !localChanged)) {
      markSynced(id);
      return Optional.empty();
    }
    if (remoteChanged && remoteVersion.isPresent() && isPersonalItem(storedItem)) {
      errors.put(id, describeIdCollision(id));
      return Optional.empty();
    }
    Direction direction =
        !remoteChanged
            ? Direction.OUTGOING
            : localChanged ? Direction.CONFLICT : Direction.INCOMING;
    if (localChanged
        && storedItem.isEmpty()
        && remoteVersion.isPresent()
        && isRestorable(id, remoteVersion.get())) {
      direction = Direction.INCOMING;
    }
    return Optional.of(new TeamChange(id, direction, remoteVersion, local));
  }

  /// Returns true if `memory` is missing locally but has no tombstone. A memory that was lost with
  /// the database must be restored, not deleted for the whole team.
  private boolean isRestorable(String id, SharedMemory memory) {
    try {
      return project.getDataTransfer().importMemories(List.of(memory.toMemory(id)), true).getFirst()
          == DataTransfer.ImportOutcome.ADDED;
    } catch (IllegalArgumentException e) {
      return true; // acceptChange reports the validation error.
    }
  }

  /// If the project is trusted, accepts the `changes` that need no confirmation. Returns the
  /// accepted ones.
  List<TeamChange> acceptTrustedChanges(List<TeamChange> changes) {
    List<TeamChange> accepted = new ArrayList<>();
    for (TeamChange change : changes) {
      if (syncState.isTrusted()
          && change.canAcceptAutomatically()
          && acceptChange(change, skipListener -> {})) {
        accepted.add(change);
      }
    }
    return accepted;
  }

  /// Applies the remote side of `change` to the local project. Returns false, and records an error,
  /// if the engine rejects it: one invalid memory must not block the others.
  ///
  /// @param skipListener receives a message for a memory that is deliberately not stored, and so is
  ///   no longer pending
  boolean acceptChange(TeamChange change, Consumer<String> skipListener) {
    String id = change.id();
    try {
      if (change.remote().isPresent()) {
        storeMemory(project, id, change.remote().get())
            .ifPresent(reason -> skipListener.accept(id + " was skipped: " + reason + "."));
      } else if (change.local().isPresent()) {
        project.getMemories().archive(id);
      }
    } catch (StoreBusyException e) {
      throw e;
    } catch (MemoryException | IllegalArgumentException e) {
      errors.put(id, getLabel(id) + ": " + e.getMessage());
      return false;
    }
    markSynced(id);
    return true;
  }

  /// Writes the local version of memory `id` to the remote, or removes the remote version if there
  /// is no local one.
  void sendMemory(String id, OutboundSanitizer sanitizer) {
    if (errors.containsKey(id)) {
      throw new MemoryException(errors.get(id));
    }
    String remoteId = getRemoteId(id);
    // A confirmation prompt can separate the comparison from this write by any length of time.
    if (!remote
        .readMemory(remoteId)
        .map(SharedMemory::computeHash)
        .orElse(ABSENT_HASH)
        .equals(getRemoteHash(id))) {
      throw new MemoryException(
          getLabel(id) + " changed during this command, so it was not overwritten.");
    }
    Optional<Item> storedItem = project.findItem(id);
    Optional<Memory> local = toActiveTeamMemory(storedItem);
    if (local.isPresent()) {
      SharedMemory memory = sanitizer.sanitizeMemory(local.get());
      remote.putMemory(remoteId, memory);
      remoteMemories.put(id, memory);
    } else if (remoteMemories.containsKey(id)) {
      remote.removeMemory(remoteId, storedItem.isEmpty());
      remoteMemories.remove(id);
    }
    markSynced(id);
  }

  /// Records the current state of both sides as the baseline of `id`, so that no change is pending
  /// until one side changes again.
  void markSynced(String id) {
    syncState.putBaseline(
        remote, id, getRemoteHash(id), computeHash(toActiveTeamMemory(project.findItem(id))));
  }

  /// Stores the team's `memory` in `project`. Returns the reason if it was skipped.
  static Optional<String> storeMemory(ProjectMemory project, String id, SharedMemory memory) {
    Optional<Item> storedItem = project.findItem(id);
    if (isPersonalItem(storedItem)) {
      return Optional.of("a personal memory has the same id");
    }
    if (storedItem.isPresent()) {
      if (!project.getMemories().edit(id, memory::applyTo).status().isLive()) {
        project.getMemories().restore(id);
      }
      return Optional.empty();
    }
    return switch (project
        .getDataTransfer()
        .importMemories(List.of(memory.toMemory(id)), false)
        .getFirst()) {
      case ADDED, UPDATED -> Optional.empty();
      case DUPLICATE -> Optional.of("a memory with the same text already exists");
      case FORGOTTEN -> Optional.of("the memory was erased by `forget`");
      case PRIVATE -> Optional.of("the text is empty after redaction");
      case TOO_LONG -> Optional.of("the text exceeds " + Memory.MAX_LENGTH + " characters");
    };
  }

  private String describeIdCollision(String id) {
    return getLabel(id) + " has the id of a personal memory, so it was skipped.";
  }

  private static boolean isPersonalItem(Optional<Item> storedItem) {
    return storedItem.isPresent()
        && !(storedItem.get() instanceof Memory memory && memory.scope() == Scope.TEAM);
  }

  static Optional<Memory> toActiveTeamMemory(Optional<Item> storedItem) {
    return storedItem.isPresent()
            && storedItem.get() instanceof Memory memory
            && memory.scope() == Scope.TEAM
            && memory.status() == Status.ACTIVE
        ? Optional.of(memory)
        : Optional.empty();
  }

  private String getRemoteHash(String id) {
    SharedMemory memory = remoteMemories.get(id);
    return memory == null ? ABSENT_HASH : memory.computeHash();
  }

  private static String computeHash(Optional<Memory> memory) {
    return memory.isPresent() ? SharedMemory.of(memory.get()).computeHash() : ABSENT_HASH;
  }
}
