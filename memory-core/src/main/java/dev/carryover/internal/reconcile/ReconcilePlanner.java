package dev.carryover.internal.reconcile;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.internal.analysis.Relation;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.util.Timestamps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// Decides how a draft relates to the stored memories, without access to the store. A duplicate
/// confirms, and an explicit change supersedes. Otherwise, similar memories are both retained and
/// linked for review.
record ReconcilePlanner(StatementAnalyzer analyzer, Instant now) {
  private enum Action {
    CONFIRM,
    SUPERSEDE,
    /// The stored memory was stated later and replaces the draft.
    KEEP_STORED,
    /// The draft contradicts the stored memory, but is not allowed to replace it.
    LINK_CONFLICT,
    LINK,
    NONE
  }

  ReconcilePlan createPlan(Memory draft, SimilarMemoryFinder.Snapshot snapshot) {
    Optional<Memory> replaced =
        snapshot.replaced().filter(stored -> !MemoryPredicates.hasSameText(draft, stored));
    List<Memory> duplicates = new ArrayList<>();
    List<Memory> superseded = new ArrayList<>();
    List<Memory> successors = new ArrayList<>();
    List<Memory> conflicts = new ArrayList<>();
    List<Memory> similar = new ArrayList<>();
    List<Memory> storedMemories = new ArrayList<>(snapshot.live());
    replaced.ifPresent(target -> {
      storedMemories.remove(target);
      storedMemories.addFirst(target);
    });
    for (Memory stored : storedMemories) {
      Action action =
          replaced.equals(Optional.of(stored))
              ? selectActionById(draft, stored)
              : selectAction(draft, stored, replaced.isPresent());
      switch (action) {
        case CONFIRM -> duplicates.add(stored);
        case SUPERSEDE -> superseded.add(stored);
        case KEEP_STORED -> successors.add(stored);
        case LINK_CONFLICT -> conflicts.add(stored);
        case LINK -> similar.add(stored);
        case NONE -> {}
      }
    }
    if (!duplicates.isEmpty()) {
      Memory existing = duplicates.getFirst();
      Memory updated = new DuplicateMerger(existing, draft, now).mergeDraft();
      return new ReconcilePlan.Confirm(existing, inheritPin(updated, superseded), superseded);
    }
    if (replaced.isEmpty()) {
      snapshot.archived().stream()
          .filter(stored -> compareMemories(draft, stored, false) == Relation.DUPLICATE)
          .forEach(successors::add);
    }
    if (!successors.isEmpty()) {
      return new ReconcilePlan.InsertSuperseded(successors.getFirst());
    }
    Memory.Builder memory = inheritPin(draft, superseded).toBuilder();
    similar.addAll(0, conflicts);
    if (!similar.isEmpty() && !draft.hasMark(Mark.RESEMBLES)) {
      memory.mark(Mark.RESEMBLES, similar.getFirst().id());
    }
    return new ReconcilePlan.Insert(
        memory.build(), superseded, !superseded.isEmpty() || !conflicts.isEmpty());
  }

  /// An explicit `replaces` is checked for authority and order, never for its wording.
  private Action selectActionById(Memory draft, Memory target) {
    if (draft.hasMark(Mark.SAVED)) {
      return Action.SUPERSEDE;
    }
    boolean updatesAgentMemory =
        draft.status() == Status.ACTIVE && MemoryPredicates.isAgentOwned(target);
    if (!(isUserStatement(draft) || updatesAgentMemory)
        || target.origin() == Origin.TEAMMATE
        || MemoryPredicates.hasNarrowerScope(draft, target)
        || Timestamps.isInFuture(draft.time(), now)) {
      return Action.LINK_CONFLICT;
    }
    return isDraftOlder(draft, target) ? Action.KEEP_STORED : Action.SUPERSEDE;
  }

  private Action selectAction(Memory draft, Memory stored, boolean replacesById) {
    boolean draftIsOlder = isDraftOlder(draft, stored);
    return switch (compareMemories(draft, stored, draftIsOlder)) {
      case DISTINCT -> Action.NONE;
      case SIMILAR -> Action.LINK;
      case DUPLICATE -> canMerge(draft, stored) ? Action.CONFIRM : Action.LINK;
      case REPLACES -> {
        Memory older = draftIsOlder ? draft : stored;
        Memory newer = draftIsOlder ? stored : draft;
        if (!newer.hasMark(Mark.SAVED) && analyzer.isOneTurnInstruction(newer.text())) {
          yield Action.LINK;
        }
        if (replacesById || !canSupersede(newer, older)) {
          yield Action.LINK_CONFLICT;
        }
        yield draftIsOlder ? Action.KEEP_STORED : Action.SUPERSEDE;
      }
    };
  }

  private Relation compareMemories(Memory draft, Memory stored, boolean draftIsOlder) {
    boolean disjointPaths =
        !draft.paths().isEmpty()
            && !stored.paths().isEmpty()
            && Collections.disjoint(draft.paths(), stored.paths());
    // A pin, a trigger or an expiry date for one project requires a memory of that project.
    boolean projectSpecific =
        MemoryPredicates.hasNarrowerScope(draft, stored)
            && (draft.pinned()
                || !draft.paths().isEmpty()
                || draft.until().isPresent()
                || savesNewTriggers(draft, stored));
    if (disjointPaths || projectSpecific) {
      return Relation.DISTINCT;
    }
    if (MemoryPredicates.hasSameText(draft, stored)) {
      return Relation.DUPLICATE;
    }
    if (isTemplateLesson(draft) || isTemplateLesson(stored)) {
      // These lessons share one template, so only their error signatures distinguish them.
      return isTemplateLesson(draft) == isTemplateLesson(stored)
              && draft.mark(Mark.SIGNATURE).equals(stored.mark(Mark.SIGNATURE))
          ? Relation.DUPLICATE
          : Relation.DISTINCT;
    }
    Relation relation = analyzer.compareStatements(stored.text(), draft.text());
    if (!draftIsOlder || relation == Relation.DUPLICATE) {
      return relation;
    }
    // The draft has terms that the stored memory lacks, so it is not a duplicate in either order.
    Relation reversed = analyzer.compareStatements(draft.text(), stored.text());
    return reversed == Relation.DUPLICATE
            || (reversed == Relation.DISTINCT && relation != Relation.DISTINCT)
        ? Relation.SIMILAR
        : reversed;
  }

  /// Returns false if merging would apply the authority of `draft` to text that only `stored` has.
  private boolean canMerge(Memory draft, Memory stored) {
    if (MemoryPredicates.hasNarrowerScope(draft, stored) && stored.status() == Status.ACTIVE) {
      return true;
    }
    boolean changesApplicability =
        (draft.scope() != Scope.PROJECT && draft.scope() != stored.scope())
            || (!draft.paths().isEmpty() && !draft.paths().equals(stored.paths()))
            || (draft.until().isPresent() && !draft.until().equals(stored.until()));
    if (changesApplicability
        && (MemoryPredicates.isProtected(stored) || !draft.hasMark(Mark.SAVED))) {
      // "In all my projects" widens the same rule; it does not publish or narrow it.
      return draft.scope() == Scope.USER
          && !MemoryPredicates.isProtected(stored)
          && MemoryPredicates.hasSameText(draft, stored);
    }
    if (stored.scope() == Scope.TEAM
        && (!stored.tags().containsAll(draft.tags()) || savesNewTriggers(draft, stored))) {
      return false;
    }
    return !(changesApplicability || stored.status() == Status.CANDIDATE)
        || isTemplateLesson(stored)
        || analyzer.compareStatements(draft.text(), stored.text()) == Relation.DUPLICATE;
  }

  /// Returns true if `draft` is an explicit save with a keyword, a command or `alwaysApply` that
  /// `stored` lacks.
  private static boolean savesNewTriggers(Memory draft, Memory stored) {
    return draft.hasMark(Mark.SAVED)
        && ((draft.alwaysApply() && !stored.alwaysApply())
            || !stored.keywords().containsAll(draft.keywords())
            || !stored.commands().containsAll(draft.commands()));
  }

  private boolean canSupersede(Memory newer, Memory older) {
    boolean sameScope =
        (newer.scope() == Scope.USER) == (older.scope() == Scope.USER)
            && newer.paths().equals(older.paths())
            && (newer.until().isEmpty() || older.until().isPresent());
    boolean sameTurn =
        newer.sources().stream().anyMatch(source -> MemoryPredicates.citesTurn(older, source));
    return isUserStatement(newer)
        && sameScope
        && !sameTurn
        && !MemoryPredicates.isProtected(older)
        && !Timestamps.isInFuture(newer.time(), now);
  }

  /// A future timestamp results from clock skew, so it does not make `stored` the newer memory.
  private boolean isDraftOlder(Memory draft, Memory stored) {
    return !draft.hasMark(Mark.SAVED)
        && stored.confirmed().isAfter(draft.time())
        && !Timestamps.isInFuture(stored.confirmed(), now);
  }

  private static boolean isTemplateLesson(Memory memory) {
    return memory.hasMark(Mark.SIGNATURE) && !memory.hasMark(Mark.MODEL_WRITTEN);
  }

  private static boolean isUserStatement(Memory memory) {
    return memory.status() == Status.ACTIVE && memory.origin() == Origin.PERSON;
  }

  private static Memory inheritPin(Memory successor, List<Memory> superseded) {
    return superseded.stream().anyMatch(Memory::pinned)
        ? successor.toBuilder().pinned(true).build()
        : successor;
  }
}
