package dev.carryover.internal.replication;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.Triggers;
import dev.carryover.internal.reconcile.MemoryLifecycle;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.transfer.ImportedMemoryMerger;
import dev.carryover.internal.util.Timestamps;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Merges the concurrent versions of one memory without discarding a text. It reads no store, and
/// its result does not depend on the order of its input.
///
/// @param replaced the hashes of the versions and edits that are known to be replaced
/// @param earlierTexts the memory's history on all replicas
record ConflictResolver(Set<String> replaced, List<Memory> earlierTexts) {
  private static final Comparator<Memory> INACTIVE_THEN_ACTIVE =
      Comparator.comparing((Memory memory) -> memory.status().isLive())
          .thenComparing(memory -> memory.status() == Status.CANDIDATE);

  /// Returns the memory's new content, followed by a new memory for each other text. The time
  /// decides only which text retains the id, so that a review labels the other as newer.
  List<Memory> resolveVersions(List<Memory> concurrent) {
    List<Memory> current =
        concurrent.stream().filter(memory -> !isOutdated(memory, concurrent)).toList();
    List<Memory> merged =
        (current.isEmpty() ? concurrent : current)
            .stream()
                .collect(Collectors.groupingBy(Memory::text, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(this::mergeSameText)
                .sorted(
                    Comparator.comparing((Memory memory) -> memory.status().isLive())
                        .thenComparing(ImportedMemoryMerger::getModificationTime))
                .toList();
    Memory primary = merged.getFirst();
    return Stream.concat(
            Stream.of(primary),
            merged.stream().skip(1).map(other -> createCopy(other, primary.status().isLive())))
        .toList();
  }

  /// Returns `version` as a separate memory for review. It is unconfirmed unless the memory from
  /// which it is split is live.
  static Memory createCopy(Memory version, boolean isOriginalLive) {
    Memory.Builder copy = version.toBuilder().id(computeCopyId(version.id(), version));
    if (version.status().isLive()) {
      copy.mark(Mark.RESEMBLES, version.id())
          .status(isOriginalLive ? version.status() : Status.CANDIDATE);
    }
    return copy.build();
  }

  /// Returns the id of the memory from which a conflict has split `memory`, if it is unreviewed.
  static Optional<String> findOriginalId(Memory memory) {
    return memory.mark(Mark.RESEMBLES).filter(id -> memory.id().equals(computeCopyId(id, memory)));
  }

  /// Returns the id that every replica gives to a copy of `version` of the memory `originalId`.
  private static String computeCopyId(String originalId, Memory version) {
    return Ids.formatShortId(
        Ids.computeHash(originalId, version.text(), SharedContent.hashLastEdit(version)));
  }

  private boolean isOutdated(Memory memory, List<Memory> concurrent) {
    if (memory.status().isLive()) {
      return isInHistory(memory)
          && concurrent.stream().anyMatch(other -> !other.text().equals(memory.text()));
    }
    return isDeactivatedAutomatically(memory)
        && concurrent.stream()
            .anyMatch(version -> hasLaterActivity(/* memory= */ version, /* other= */ memory));
  }

  /// Returns true if an edit has replaced the text of `memory` as it was after its last edit.
  boolean isInHistory(Memory memory) {
    return earlierTexts.stream()
        .anyMatch(earlier ->
            earlier.text().equals(memory.text())
                && earlier.mark(Mark.EDITED_AT).equals(memory.mark(Mark.EDITED_AT)));
  }

  private static boolean isDeactivatedAutomatically(Memory memory) {
    return memory.hasMark(Mark.PREVIOUS_VERSION)
        || SharedContent.isArchivedBecause(memory, MemoryLifecycle.REASON_UNUSED)
        || SharedContent.isArchivedBecause(memory, MemoryLifecycle.REASON_NEVER_CONFIRMED);
  }

  private boolean hasLaterActivity(Memory memory, Memory other) {
    return memory.confirmations() > other.confirmations()
        || (hasCurrentEdit(memory)
            && !memory.mark(Mark.EDITED_AT).equals(other.mark(Mark.EDITED_AT)));
  }

  private boolean hasCurrentEdit(Memory memory) {
    return memory.hasMark(Mark.EDITED_AT) && !replaced.contains(SharedContent.hashLastEdit(memory));
  }

  /// Merges `versions`, which have one text. An inactive status overrides a live one, and an edit
  /// overrides the fields that were not edited; the fields of concurrent edits are united.
  private Memory mergeSameText(List<Memory> versions) {
    List<Memory> sorted =
        versions.stream()
            .sorted(INACTIVE_THEN_ACTIVE.thenComparing(SharedContent::hashContent))
            .toList();
    List<Memory> edited = sorted.stream().filter(this::hasCurrentEdit).toList();
    Memory fields =
        (edited.isEmpty() ? sorted : edited)
            .stream().reduce(ConflictResolver::uniteFields).orElseThrow();
    Memory.Builder merged =
        sorted.getFirst().toBuilder()
            .kind(fields.kind())
            .pinned(fields.pinned())
            .tags(fields.tags())
            .paths(fields.paths())
            .alwaysApply(fields.alwaysApply())
            .keywords(fields.keywords())
            .commands(fields.commands())
            .until(fields.until())
            .confirmed(
                sorted.stream().map(Memory::confirmed).reduce(Timestamps::max).orElseThrow(),
                sorted.stream().mapToInt(Memory::confirmations).max().orElseThrow());
    for (Mark mark : List.of(Mark.EDITED_AT, Mark.PROMOTED)) {
      fields.mark(mark).ifPresent(value -> merged.mark(mark, value));
    }
    if (sorted.stream().anyMatch(memory -> memory.hasMark(Mark.SAVED))) {
      merged.mark(Mark.SAVED, "");
    }
    return merged.build();
  }

  /// Returns `retained` with the fields of `duplicate`, a live memory with the same text.
  static Memory absorbDuplicate(Memory retained, Memory duplicate) {
    Memory.Builder merged = uniteFields(retained, duplicate).toBuilder();
    duplicate.mark(Mark.SAVED).ifPresent(value -> merged.mark(Mark.SAVED, value));
    return merged
        .status(duplicate.status() == Status.ACTIVE ? Status.ACTIVE : retained.status())
        .confidence(Math.max(retained.confidence(), duplicate.confidence()))
        .build();
  }

  private static Memory uniteFields(Memory first, Memory second) {
    return first.toBuilder()
        .pinned(first.pinned() || second.pinned())
        .tags(Stream.concat(first.tags().stream(), second.tags().stream()).toList())
        .paths(Triggers.mergeValues(first.paths(), second.paths()))
        .alwaysApply(first.alwaysApply() || second.alwaysApply())
        .keywords(Triggers.mergeValues(first.keywords(), second.keywords()))
        .commands(Triggers.mergeValues(first.commands(), second.commands()))
        .until(first.until().or(second::until))
        .build();
  }
}
