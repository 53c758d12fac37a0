package dev.carryover.internal.reconcile;

import dev.carryover.Entry;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.Turn;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.StalenessChecker;
import dev.carryover.internal.project.SuggestedPathFilter;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.internal.storage.WorkingDays;
import dev.carryover.internal.trust.TrustPolicy;
import dev.carryover.internal.trust.Verdict;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.spi.Proposal;
import dev.carryover.store.StoredItem;
import dev.carryover.text.Analyzer;
import dev.carryover.text.TermOverlap;
import dev.carryover.text.Texts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Validates an extractor's proposal against the journal, and applies it.
record ProposalApplier(
    ProjectTransaction transaction,
    StatementAnalyzer analyzer,
    TextSanitizer sanitizer,
    StalenessChecker stalenessChecker,
    String extractorName,
    boolean modelWritten) {
  private static final int MAX_QUOTE_LENGTH = 600;

  /// Applies `proposal`.
  ///
  /// @throws InvalidProposalException if the journal does not support `proposal`
  void applyProposal(Proposal proposal) {
    // The entry is read again, since it may have been erased while the extractor ran.
    StoredItem<Entry> cited =
        transaction
            .getJournal()
            .findById(proposal.entryId())
            .orElseThrow(() ->
                new InvalidProposalException("the turn that it cites is not in the journal."));
    ProposalValidator.requireSupported(proposal, cited.item(), modelWritten);
    TrustPolicy policy = new TrustPolicy(transaction, analyzer, cited);
    Turn turn = cited.item().turn();
    Optional<Memory> target =
        proposal.note().replaces().flatMap(transaction.getMemories()::findById);
    if (proposal.effect() != Proposal.Effect.RETRACT) {
      Verdict verdict = judgeNote(proposal.note(), target, policy);
      saveDraft(proposal, turn, createDraft(proposal, turn, verdict, target), target);
    } else if (proposal.note().replaces().isPresent()) {
      target.ifPresent(memory -> retractById(memory, turn, policy));
    } else {
      retractByText(proposal, turn);
    }
  }

  private Verdict judgeNote(Note note, Optional<Memory> target, TrustPolicy policy) {
    if (!modelWritten) {
      return policy.judgeComposedNote(note);
    }
    return policy.judgeModelNote(
        note,
        target.filter(memory -> memory.status() == Status.ACTIVE).map(Memory::text).orElse(""));
  }

  private void retractById(Memory memory, Turn turn, TrustPolicy policy) {
    if (modelWritten
        && !MemoryPredicates.isAgentOwned(memory)
        && !policy.isReferredToByUser(memory)) {
      throw new InvalidProposalException(
          "it closes the user's memory %s, but cites no turn in which the user refers to it."
              .formatted(memory.id()));
    }
    if (memory.origin() != Origin.TEAMMATE && canRetract(memory, turn)) {
      transaction.getMemories().saveMemory(MemoryLifecycle.retractMemory(memory, turn.time()));
    }
  }

  /// Reconciles the draft of `proposal`, which may replace `target`.
  private void saveDraft(
      Proposal proposal, Turn turn, Memory.Builder builder, Optional<Memory> target) {
    Optional<Memory> sanitized = sanitizer.sanitizeMemory(builder.build());
    if (sanitized.isEmpty()) {
      return;
    }
    Memory draft = sanitized.get();
    ProposalValidator.requireStorableLength(draft);
    if (draft.text().contains(Tombstones.ERASED_TEXT_PLACEHOLDER) || isDuplicateOrErased(draft)) {
      return;
    }
    Reconciler reconciler =
        new Reconciler(
            transaction,
            analyzer,
            stalenessChecker.markReferences(draft, turn.branch()),
            target.filter(memory -> mayNameAsReplaced(draft, memory)));
    if (proposal.effect() != Proposal.Effect.UPDATE || reconciler.matchesStoredMemory()) {
      reconciler.saveDraft();
    }
  }

  /// A model cannot remove a memory by naming it in an unrelated one.
  private boolean mayNameAsReplaced(Memory draft, Memory target) {
    if (!modelWritten) {
      return draft.origin() == Origin.PERSON;
    }
    return TermOverlap.countSharedTerms(
            Analyzer.extractDistinctTerms(draft.text()),
            Analyzer.extractDistinctTerms(target.text()))
        > 0;
  }

  /// A model's `note` has user scope only if `turn` states it, or the replaced `target` has it.
  private Scope selectScope(Note note, Turn turn, Optional<Memory> target) {
    boolean isUserScoped =
        note.scope() == Scope.USER
            && (!modelWritten
                || target.filter(memory -> memory.scope() == Scope.USER).isPresent()
                || analyzer.statesUserScope(turn.text()));
    return isUserScoped ? Scope.USER : Scope.PROJECT;
  }

  private Memory.Builder createDraft(
      Proposal proposal, Turn turn, Verdict verdict, Optional<Memory> target) {
    Note note = proposal.note();
    boolean isUserStated = verdict == Verdict.USER_STATED;
    boolean isActive =
        proposal.effect() != Proposal.Effect.CREATE_CANDIDATE && verdict != Verdict.UNVERIFIED;
    String quote = Texts.truncate(proposal.quote().strip(), MAX_QUOTE_LENGTH);
    Memory.Builder draft =
        Reconciler.createDraftBuilder(note, turn.time(), analyzer)
            .kind(selectKind(note, verdict))
            .status(isActive ? Status.ACTIVE : Status.CANDIDATE)
            .confidence(proposal.confidence())
            .sources(List.of(new Source(turn.agent(), turn.session(), turn.id(), quote)))
            .scope(isUserStated ? selectScope(note, turn, target) : Scope.PROJECT)
            .origin(verdict.isUserAuthored() ? Origin.PERSON : Origin.AGENT)
            .pinned(isUserStated && note.pinned())
            .mark(Mark.EXTRACTOR, extractorName);
    Instant now = transaction.getCurrentTime();
    if (WorkingDays.toEpochDay(turn.time()) < WorkingDays.toEpochDay(now)) {
      draft.mark(Mark.AGES_FROM, now.toString());
    }
    if (modelWritten) {
      draft.mark(Mark.MODEL_WRITTEN, MarkPolicy.FLAG_VALUE);
      draft.paths(SuggestedPathFilter.selectVerifiedPaths(draft.build(), transaction.project()));
    }
    MarkPolicy.selectPermittedMarks(proposal).forEach(draft::mark);
    transaction
        .getJournal()
        .findSession(turn.session())
        .ifPresent(
            row -> draft.mark(Mark.SESSION_TURNS, Integer.toString(row.session().prompts())));
    return draft;
  }

  /// Only what the user stated is a preference.
  private Kind selectKind(Note note, Verdict verdict) {
    Kind kind = note.kind().orElseGet(() -> analyzer.classifyKind(note.text()));
    if (kind != Kind.PREFERENCE) {
      return kind;
    }
    return switch (verdict) {
      case USER_STATED -> Kind.PREFERENCE;
      case USER_APPROVED -> Kind.DECISION;
      case AGENT_VERIFIED, UNVERIFIED -> Kind.LESSON;
    };
  }

  /// Returns true if `draft` was already extracted from its turn, or was erased after that turn.
  private boolean isDuplicateOrErased(Memory draft) {
    Source source = draft.sources().getFirst();
    return transaction.getMemories().findByTexts(List.of(draft.text())).stream()
            .filter(memory -> MemoryPredicates.hasSameText(memory, draft))
            .filter(memory -> !(modelWritten && MemoryLifecycle.isArchivedAsProvisional(memory)))
            .anyMatch(memory -> MemoryPredicates.citesTurn(memory, source))
        || transaction.getTombstones().findTime(Tombstones.getTextKey(draft.text())).stream()
            .anyMatch(time -> Timestamps.isDefinitelyBefore(draft.time(), time));
  }

  /// Archives the memory that `proposal` retracts, if there is exactly one and it is unprotected.
  private void retractByText(Proposal proposal, Turn turn) {
    Note note = proposal.note();
    List<Memory> matches =
        new SimilarMemoryFinder(transaction)
            .findNeighbors(note.text()).stream()
                .filter(memory -> canRetract(memory, turn))
                .filter(memory -> note.paths().isEmpty() || memory.paths().equals(note.paths()))
                .filter(memory -> analyzer.isRetractedBy(memory, note.text()))
                .toList();
    if (matches.isEmpty()) {
      return;
    }
    Memory match = matches.getFirst();
    // A statement in one project does not retract a user-scope memory.
    boolean crossesScopes = match.scope() == Scope.USER && note.scope() != Scope.USER;
    if (matches.size() == 1 && !crossesScopes && !MemoryPredicates.isProtected(match)) {
      transaction.getMemories().saveMemory(MemoryLifecycle.retractMemory(match, turn.time()));
    } else if (transaction.getMemories().findByMark(Mark.RESEMBLES, match.id()).stream()
        .noneMatch(memory ->
            MemoryPredicates.citesTurn(
                memory, new Source(turn.agent(), turn.session(), turn.id(), "")))) {
      Memory.Builder candidate =
          createDraft(proposal, turn, Verdict.USER_STATED, Optional.empty())
              .status(Status.CANDIDATE)
              .mark(Mark.RESEMBLES, match.id());
      saveDraft(proposal, turn, candidate, Optional.empty());
    }
  }

  private boolean canRetract(Memory memory, Turn turn) {
    return memory.status().isLive()
        && Timestamps.isValidAndNotBefore(
            turn.time(), memory.confirmed(), transaction.getCurrentTime());
  }
}
