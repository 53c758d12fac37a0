package dev.carryover.team;

import dev.carryover.MemoryException;
import dev.carryover.team.TeamChange.Direction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The differences between a project and one remote. A change set is valid only inside the callback
/// of [TeamExchange#compareRemotes], and is not thread-safe.
///
/// A conflict is applied only if the comparison was limited to ids: the id selects the memory, and
/// the method selects the side that wins. An id also discards a local edit, but never sends an
/// unchanged memory over a newer remote version.
public final class TeamChangeSet {
  private final TeamSynchronizer synchronizer;
  private final OutboundSanitizer sanitizer;
  private final boolean limitedToIds;
  private final Map<String, TeamChange> pendingChanges = new LinkedHashMap<>();
  private final List<String> sendErrors = new ArrayList<>();

  TeamChangeSet(TeamSynchronizer synchronizer, OutboundSanitizer sanitizer, List<String> ids) {
    this.synchronizer = synchronizer;
    this.sanitizer = sanitizer;
    limitedToIds = !ids.isEmpty();
    (limitedToIds ? synchronizer.findDifferences(ids) : synchronizer.findAllChanges())
        .forEach(change -> pendingChanges.put(change.id(), change));
  }

  /// Returns the name of the remote, for messages.
  public String getRemoteLabel() {
    return synchronizer.getRemote().getLabel();
  }

  /// Returns the changes that have been neither accepted, ignored nor sent.
  public List<TeamChange> getPendingChanges() {
    return List.copyOf(pendingChanges.values());
  }

  /// Returns the changes that [#acceptChanges] would apply. Show them to the user first: their text
  /// is untrusted, and reaches the agent once it is accepted.
  public List<TeamChange> getIncomingChanges() {
    return selectChanges(Direction.INCOMING);
  }

  /// Returns the changes that [#sendChanges] would apply, including removals.
  public List<TeamChange> getOutgoingChanges() {
    return selectChanges(Direction.OUTGOING);
  }

  /// Applies the incoming changes to the project, and returns the accepted ones. The reason for
  /// each of the others is in [#getErrors].
  ///
  /// @param skipListener receives a message for each accepted memory that is deliberately not
  ///   stored, such as a duplicate or an erased one
  public List<TeamChange> acceptChanges(Consumer<String> skipListener) {
    return applyChanges(
        getIncomingChanges(), change -> synchronizer.acceptChange(change, skipListener));
  }

  /// If the project is trusted, accepts the changes that need no confirmation, and returns them.
  public List<TeamChange> acceptTrustedChanges() {
    return applyChanges(synchronizer.acceptTrustedChanges(getPendingChanges()), _ -> true);
  }

  /// Keeps the local version for each incoming change until the remote version changes again.
  /// Returns the ignored changes.
  public List<TeamChange> ignoreChanges() {
    return applyChanges(
        getIncomingChanges(),
        change -> {
          synchronizer.markSynced(change.id());
          return true;
        });
  }

  /// Applies the outgoing changes to the remote, and returns the sent ones. The reason for each
  /// failure is in [#getErrors].
  ///
  /// @param includeRemovals true if the user has agreed to remove memories for the whole team
  public List<TeamChange> sendChanges(boolean includeRemovals) {
    return applyChanges(
        getOutgoingChanges(),
        change -> (includeRemovals || change.local().isPresent()) && sendChange(change));
  }

  /// Returns a message for each memory that could not be read, accepted or sent.
  public List<String> getErrors() {
    return Stream.concat(sendErrors.stream(), synchronizer.getErrors().stream()).toList();
  }

  private boolean sendChange(TeamChange change) {
    try {
      synchronizer.sendMemory(change.id(), sanitizer);
      return true;
    } catch (MemoryException e) {
      sendErrors.add(String.valueOf(e.getMessage()));
      return false;
    }
  }

  /// Returns the `changes` for which `action` returns true. They are no longer pending.
  private List<TeamChange> applyChanges(List<TeamChange> changes, Predicate<TeamChange> action) {
    List<TeamChange> appliedChanges = new ArrayList<>();
    for (TeamChange change : changes) {
      if (action.test(change)) {
        appliedChanges.add(change);
        pendingChanges.remove(change.id());
      }
    }
    return appliedChanges;
  }

  private List<TeamChange> selectChanges(Direction direction) {
    return pendingChanges.values().stream()
        .filter(change ->
            change.direction() == direction
                || (limitedToIds && change.direction() != Direction.INCOMING))
        .map(change -> new TeamChange(change.id(), direction, change.remote(), change.local()))
        .toList();
  }
}
