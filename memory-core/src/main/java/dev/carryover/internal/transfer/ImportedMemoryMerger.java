package dev.carryover.internal.transfer;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.Triggers;
import dev.carryover.internal.util.Timestamps;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;

/// Applies `imported` to the `stored` memory that has its id or its text.
public record ImportedMemoryMerger(Memory stored, Memory imported, Instant now) {
  /// Returns the later of two versions with the same id, or `stored` if their order is unknown.
  Memory selectLaterVersion() {
    Instant storedTime = getModificationTime(stored);
    Instant importedTime = getModificationTime(imported);
    // Superseding records no time, but it follows every other change that both versions have.
    boolean isLater =
        importedTime.isAfter(storedTime)
            || (importedTime.equals(storedTime)
                && imported.status() == Status.SUPERSEDED
                && stored.status().isLive());
    if (!isLater || isShared() || Timestamps.isInFuture(importedTime, now)) {
      return stored;
    }
    Memory.Builder later = imported.toBuilder();
    if (stored.uses() > imported.uses()) {
      stored.used().ifPresent(lastUse -> later.used(lastUse, stored.uses()));
    }
    return later.build();
  }

  /// Returns `stored`, which has the same text, with the triggers of both. A memory for all files
  /// gets no paths, since they would restrict it.
  Memory mergeTriggers() {
    if (isShared() || stored.pinned() || stored.scope() != imported.scope()) {
      return stored;
    }
    return stored.toBuilder()
        .alwaysApply(stored.alwaysApply() || imported.alwaysApply())
        .keywords(Triggers.mergeValues(stored.keywords(), imported.keywords()))
        .commands(Triggers.mergeValues(stored.commands(), imported.commands()))
        .paths(
            stored.paths().isEmpty()
                ? List.of()
                : Triggers.mergeValues(stored.paths(), imported.paths()))
        .build();
  }

  /// A team memory changes through team synchronization, and a teammate changes no other memory.
  private boolean isShared() {
    return stored.scope() == Scope.TEAM || imported.origin() == Origin.TEAMMATE;
  }

  /// Returns when `memory` was last confirmed, edited or archived.
  public static Instant getModificationTime(Memory memory) {
    return Timestamps.max(
        memory.confirmed(),
        Timestamps.max(
            parseTimestamp(memory, Mark.EDITED_AT), parseTimestamp(memory, Mark.ARCHIVED_AT)));
  }

  private static Instant parseTimestamp(Memory memory, Mark mark) {
    try {
      return memory.mark(mark).map(Instant::parse).orElse(Timestamps.MIN);
    } catch (DateTimeParseException _) {
      return Timestamps.MIN;
    }
  }
}
