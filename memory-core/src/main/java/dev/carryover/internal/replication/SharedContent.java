package dev.carryover.internal.replication;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.internal.reconcile.MemoryLifecycle;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.util.Timestamps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Separates the replicated fields of a memory from the local ones, and hashes the former. The
/// hashes are stored and exchanged, so their computation must never change.
final class SharedContent {
  /// The content hash of a version that has no memory.
  static final String MOVED_HASH = "moved";

  /// These marks describe this machine's journal, files or usage.
  private static final Set<Mark> LOCAL_MARKS =
      EnumSet.of(
          Mark.AWAITS_QUOTE,
          Mark.WOULD_REPLACE,
          Mark.AWAITS_RETRACTION,
          Mark.MISSING,
          Mark.SESSION_TURNS,
          Mark.AGES_FROM,
          Mark.UNUSED_BRIEFS);

  private SharedContent() {}

  /// Returns `stored` without its sources, usage and local marks. An expiry is reverted, since each
  /// machine applies it by its own clock.
  static Memory removeLocalFields(Memory stored) {
    Memory memory =
        isArchivedBecause(stored, MemoryLifecycle.REASON_EXPIRED)
            ? MemoryLifecycle.restoreMemory(stored, Timestamps.MIN)
            : stored;
    Memory.Builder shared =
        Memory.builder(memory.text(), memory.time())
            .id(memory.id())
            .kind(memory.kind())
            .scope(memory.scope())
            .status(memory.status())
            .origin(memory.origin())
            .confidence(memory.confidence())
            .pinned(memory.pinned())
            .tags(memory.tags())
            .paths(memory.paths())
            .alwaysApply(memory.alwaysApply())
            .keywords(memory.keywords())
            .commands(memory.commands())
            .confirmed(memory.confirmed(), memory.confirmations())
            .until(memory.until());
    memory.marks().forEach(shared::mark);
    LOCAL_MARKS.forEach(shared::removeMark);
    return shared.build();
  }

  /// Returns `shared` with the local fields of `stored`. Its age counts from `now`.
  static Memory addLocalFields(Memory shared, @Nullable Memory stored, Instant now) {
    Memory.Builder memory = shared.toBuilder();
    if (stored != null) {
      memory.sources(stored.sources());
      stored.used().ifPresent(lastUse -> memory.used(lastUse, stored.uses()));
      // The other marks refer to the text and status that they were computed for.
      if (stored.text().equals(shared.text()) && stored.status() == shared.status()) {
        LOCAL_MARKS.forEach(mark -> stored.mark(mark).ifPresent(value -> memory.mark(mark, value)));
      }
    }
    return (shared.status().isLive() ? memory.mark(Mark.AGES_FROM, now.toString()) : memory)
        .build();
  }

  static boolean isArchivedBecause(Memory memory, String reason) {
    return memory.status() == Status.ARCHIVED
        && memory.mark(Mark.ARCHIVED_BECAUSE).equals(Optional.of(reason));
  }

  /// Returns the id of the memory of which `memory` is an earlier text, if any.
  static Optional<String> findParentId(Memory memory) {
    return memory.mark(Mark.SUPERSEDED_BY).filter(_ -> memory.hasMark(Mark.PREVIOUS_VERSION));
  }

  /// Returns the hash of `shared`, which has no local fields.
  static String hashContent(Memory shared) {
    List<Object> values =
        new ArrayList<>(
            List.of(
                shared.text(),
                shared.kind().name(),
                shared.status().name(),
                shared.origin().name(),
                shared.confidence(),
                shared.pinned(),
                shared.tags(),
                shared.paths(),
                shared.alwaysApply(),
                shared.keywords(),
                shared.commands(),
                shared.time().toEpochMilli(),
                shared.confirmed().toEpochMilli(),
                shared.confirmations(),
                shared.until().map(Instant::toEpochMilli).orElse(0L)));
    TreeMap<String, String> marks = new TreeMap<>();
    shared.marks().forEach((mark, value) -> marks.put(mark.name(), value));
    values.add(marks);
    return hashStrings(values.stream().map(Object::toString).toArray(String[]::new));
  }

  /// Returns the hash that identifies the user's last edit of `memory`. The edit's time serves only
  /// as its name, and is never compared for order.
  static String hashLastEdit(Memory memory) {
    return hashStrings("edit", memory.mark(Mark.EDITED_AT).orElse(""));
  }

  /// Returns the hash which records that a text has left its scope after the edit `editHash`.
  static String hashMove(String textHash, String editHash) {
    return hashStrings(MOVED_HASH, textHash, editHash);
  }

  static String hashText(Memory memory) {
    return Long.toHexString(Ids.computeTextKey(memory.text()));
  }

  static String hashStrings(String... parts) {
    return Long.toHexString(Ids.computeHash(parts));
  }
}
