package dev.carryover.internal.reconcile;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.Triggers;
import dev.carryover.internal.util.Timestamps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Merges `draft` into the `existing` memory that it duplicates. Only a lesson's fix changes the
/// text.
record DuplicateMerger(Memory existing, Memory draft, Instant now) {
  private static final int MAX_SOURCE_COUNT = 20;

  Memory mergeDraft() {
    boolean isVerifiedLesson = draft.status() == Status.ACTIVE && draft.hasMark(Mark.SIGNATURE);
    boolean isAgentDuplicate =
        draft.status() == Status.ACTIVE
            && draft.origin() == Origin.AGENT
            && existing.origin() == Origin.AGENT;
    if (draft.origin() != Origin.PERSON && !isVerifiedLesson && !isAgentDuplicate) {
      return copyPendingQuote();
    }
    Memory.Builder merged = addConfirmation();
    if (MemoryPredicates.hasNarrowerScope(draft, existing)) {
      // A user-scope memory is visible in every project, so it gets no data from this one.
      return merged.build();
    }
    merged
        .sources(mergeSources())
        .pinned(existing.pinned() || draft.pinned())
        .tags(Stream.concat(existing.tags().stream(), draft.tags().stream()).toList());
    if (!MemoryPredicates.isProtected(existing)) {
      copyAttributes(merged);
    }
    if (mayAddTriggers()) {
      mergeTriggers(merged);
    }
    return merged.build();
  }

  /// An agent changes only its own memories, and only an explicit save changes a protected one.
  private boolean mayAddTriggers() {
    return draft.hasMark(Mark.SAVED)
        || (!MemoryPredicates.isProtected(existing)
            && (draft.origin() == Origin.PERSON || existing.origin() == Origin.AGENT));
  }

  private void mergeTriggers(Memory.Builder merged) {
    merged
        .alwaysApply(existing.alwaysApply() || draft.alwaysApply())
        .keywords(Triggers.mergeValues(existing.keywords(), draft.keywords()))
        .paths(Triggers.mergeValues(existing.paths(), draft.paths()))
        .commands(Triggers.mergeValues(existing.commands(), draft.commands()));
  }

  /// An unverified duplicate from the agent is no confirmation, but its quote may be verified
  /// later.
  private Memory copyPendingQuote() {
    Memory.Builder merged = existing.toBuilder();
    if (existing.status() == Status.CANDIDATE) {
      for (Mark mark : List.of(Mark.AWAITS_QUOTE, Mark.WOULD_REPLACE)) {
        draft.mark(mark).ifPresent(value -> merged.mark(mark, value));
      }
    }
    return merged.build();
  }

  private Memory.Builder addConfirmation() {
    Set<String> sessions =
        existing.sources().stream().map(Source::session).collect(Collectors.toSet());
    boolean isIndependent =
        draft.hasMark(Mark.SAVED)
            || draft.sources().stream().anyMatch(source -> !sessions.contains(source.session()));
    Instant confirmedAt =
        Stream.of(existing.confirmed(), draft.time())
            .filter(time -> !Timestamps.isInFuture(time, now))
            .reduce(Timestamps::max)
            .orElse(existing.confirmed());
    Memory.Builder merged =
        existing.toBuilder()
            .confirmed(confirmedAt, existing.confirmations() + (isIndependent ? 1 : 0))
            .confidence(Math.max(existing.confidence(), draft.confidence()))
            .until(existing.until().filter(confirmedAt::isBefore));
    // A second candidate activates only user-authored text; an agent's needs an explicit statement.
    if (draft.status() == Status.ACTIVE || (isIndependent && existing.origin() != Origin.AGENT)) {
      merged.status(Status.ACTIVE).removeMark(Mark.AWAITS_QUOTE).removeMark(Mark.WOULD_REPLACE);
    }
    return merged;
  }

  private List<Source> mergeSources() {
    List<Source> sources = new ArrayList<>(existing.sources());
    draft.sources().stream()
        .filter(source -> !MemoryPredicates.citesTurn(existing, source))
        .forEach(sources::add);
    if (sources.size() > MAX_SOURCE_COUNT) {
      sources.remove(1);
    }
    return sources;
  }

  private void copyAttributes(Memory.Builder merged) {
    boolean isExplicitSave = draft.hasMark(Mark.SAVED);
    boolean hasNewerFix =
        draft.hasMark(Mark.SIGNATURE)
            && existing.origin() != Origin.PERSON
            && !existing.hasMark(Mark.SAVED)
            && draft.time().isAfter(existing.confirmed())
            && !Timestamps.isInFuture(draft.time(), now);
    boolean activates = existing.status() == Status.CANDIDATE && draft.status() == Status.ACTIVE;
    boolean sameText = MemoryPredicates.hasSameText(existing, draft);
    if (hasNewerFix || (activates && draft.hasMark(Mark.SIGNATURE))) {
      merged.text(draft.text());
    }
    if (isExplicitSave && (sameText || draft.until().isPresent())) {
      merged.until(draft.until());
    }
    if (isExplicitSave || hasNewerFix || activates) {
      merged
          .kind(sameText || activates ? draft.kind() : existing.kind())
          .origin(draft.origin())
          .removeMark(Mark.TRAVELS);
      draft.marks().forEach(merged::mark);
    }
    if (draft.scope() != Scope.PROJECT) {
      merged.scope(draft.scope());
    }
  }
}
