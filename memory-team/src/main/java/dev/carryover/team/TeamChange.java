package dev.carryover.team;

import dev.carryover.Memory;
import dev.carryover.Origin;
import java.util.Optional;

/// A difference between the user's team memories and those of a remote.
///
/// @param remote the remote version
/// @param local the local version, if it is active and has team scope
public record TeamChange(
    String id, Direction direction, Optional<SharedMemory> remote, Optional<Memory> local) {
  /// The side that has changed since the last synchronization.
  public enum Direction {
    INCOMING,
    OUTGOING,
    CONFLICT
  }

  /// The effect on the receiving side, which in a conflict is the local side.
  public enum Effect {
    NEW,
    CHANGED,
    REMOVED
  }

  /// Returns true if the remote version has changed, alone or in a conflict.
  public boolean isRemoteChange() {
    return direction != Direction.OUTGOING;
  }

  /// Returns the receiving side's current version.
  public Optional<SharedMemory> getOldVersion() {
    return isRemoteChange() ? local.map(SharedMemory::of) : remote;
  }

  /// Returns the receiving side's version after this change is applied.
  public Optional<SharedMemory> getNewVersion() {
    return isRemoteChange() ? remote : local.map(SharedMemory::of);
  }

  /// Returns the effect of applying this change.
  public Effect getEffect() {
    return getNewVersion().isEmpty()
        ? Effect.REMOVED
        : getOldVersion().isEmpty() ? Effect.NEW : Effect.CHANGED;
  }

  /// Returns true if a trusted project may accept this change without confirmation. The file of the
  /// user-authored memory is also missing on every branch that lacks its commit, so that removal
  /// needs confirmation.
  boolean canAcceptAutomatically() {
    return direction == Direction.INCOMING
        && (remote.isPresent() || local.isEmpty() || local.get().origin() == Origin.TEAMMATE);
  }
}
