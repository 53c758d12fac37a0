package dev.carryover.internal.reconcile;

import dev.carryover.Filter;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Source;
import dev.carryover.Turn;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Reverts the effects that undone turns had on the memories.
public record MemoryRewinder(ProjectTransaction transaction) {
  private static final String REASON_REWOUND = "its turn was rewound";

  /// Archives the memories that rest only on undone turns, and restores those that `undoneTurns`
  /// superseded or retracted. `undoneTurns` are consecutive turns of one session, at least one.
  public void revertTurns(List<Turn> undoneTurns) {
    Turn first = undoneTurns.getFirst();
    List<Memory> unsupported =
        getMemories().findAll(Filter.ALL.withSession(first.session())).stream()
            .filter(memory -> isUnsupported(memory, first.time(), undoneTurns.getLast().time()))
            .toList();
    // Every later turn that repeats the statement must be able to reactivate it.
    Instant archivedAt = first.time().minusMillis(1);
    for (Memory memory : unsupported) {
      getMemories().saveMemory(MemoryLifecycle.archiveMemory(memory, REASON_REWOUND, archivedAt));
    }
    unsupported.forEach(memory -> restorePredecessors(memory, unsupported));
    for (Turn turn : undoneTurns) {
      // A retraction is dated with the time of its turn.
      getMemories()
          .findByMark(Mark.ARCHIVED_AT, turn.time().toString())
          .forEach(this::restoreMemory);
    }
  }

  private boolean isUnsupported(Memory memory, Instant since, Instant until) {
    boolean isFromUndonePeriod = !memory.time().isBefore(since) && !memory.time().isAfter(until);
    return !memory.hasMark(Mark.SAVED)
        && !memory.pinned()
        && !memory.hasMark(Mark.PREVIOUS_VERSION)
        && !memory.mark(Mark.ARCHIVED_BECAUSE).equals(Optional.of(REASON_REWOUND))
        && memory.sources().stream()
            // A memory that the agent saved through a tool cites no turn.
            .allMatch(source -> source.turn().isEmpty() ? isFromUndonePeriod : isUndone(source));
  }

  private boolean isUndone(Source source) {
    return transaction
        .getJournal()
        .findBySource(source)
        .filter(entry -> entry.item().turn().act() == Turn.Act.UNDONE)
        .isPresent();
  }

  /// Restores what `undone` superseded, unless a memory that remains has superseded `undone`.
  private void restorePredecessors(Memory undone, List<Memory> unsupported) {
    Optional<String> successorId =
        undone
            .mark(Mark.SUPERSEDED_BY)
            .filter(id -> unsupported.stream().noneMatch(memory -> memory.id().equals(id)));
    for (Memory predecessor : getMemories().findByMark(Mark.SUPERSEDED_BY, undone.id())) {
      if (successorId.isPresent()) {
        getMemories()
            .saveMemory(
                predecessor.toBuilder().mark(Mark.SUPERSEDED_BY, successorId.get()).build());
      } else if (!predecessor.hasMark(Mark.PREVIOUS_VERSION)) {
        restoreMemory(predecessor);
      }
    }
  }

  private void restoreMemory(Memory memory) {
    Instant now = transaction.getCurrentTime();
    if (!MemoryLifecycle.isExpired(memory, now)) {
      getMemories().saveMemory(MemoryLifecycle.restoreMemory(memory, now));
    }
  }

  private MemoryRepository getMemories() {
    return transaction.getMemories();
  }
}
