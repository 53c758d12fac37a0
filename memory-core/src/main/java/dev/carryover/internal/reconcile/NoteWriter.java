package dev.carryover.internal.reconcile;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.SaveResult;
import dev.carryover.Source;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.StalenessChecker;
import dev.carryover.internal.project.SuggestedPathFilter;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.WorkingDays;
import java.util.List;

/// Saves the notes of the user, and the suggestions of an agent.
public record NoteWriter(
    ProjectContext context,
    ProjectStore store,
    TextSanitizer sanitizer,
    StatementAnalyzer analyzer) {
  /// Saves `note` as a memory that the user has confirmed.
  public SaveResult saveNote(Note note) {
    Memory draft = prepareDraft(createDraftBuilder(note).mark(Mark.SAVED, MarkPolicy.FLAG_VALUE));
    Reconciler reconciler =
        store.readInTransaction(transaction ->
            new Reconciler(
                transaction,
                analyzer,
                draft,
                note.replaces().map(transaction.getMemories()::requireById)));
    return store.writeInTransaction(transaction -> {
      context.requireEnabled(transaction);
      WorkingDays.addDays(transaction, WorkingDays.toEpochDay(draft.time()));
      return reconciler.saveDraft(transaction);
    });
  }

  /// Saves `note` as a candidate, which becomes active if a user turn has the quote of `source`.
  public SaveResult saveSuggestion(Note note, Source source) {
    Memory.Builder builder = createDraftBuilder(note).sources(List.of(source));
    Memory draft =
        prepareDraft(
            builder.paths(
                SuggestedPathFilter.selectVerifiedPaths(builder.build(), context.getProject())));
    return store.writeInTransaction(transaction ->
        new SuggestionVerifier(transaction, analyzer).saveSuggestion(draft, note.replaces()));
  }

  /// Archives the memory `id` once a user turn has `quote` and that quote retracts it.
  public Memory suggestArchiving(String id, String quote) {
    String redactedQuote = sanitizer.redactText(quote);
    return store.writeInTransaction(transaction -> {
      context.requireEnabled(transaction);
      Memory memory = transaction.getMemories().requireById(id);
      return new SuggestionVerifier(transaction, analyzer).suggestArchiving(memory, redactedQuote);
    });
  }

  private Memory.Builder createDraftBuilder(Note note) {
    return Reconciler.createDraftBuilder(note, store.getCurrentTime(), analyzer);
  }

  private Memory prepareDraft(Memory.Builder builder) {
    Memory sanitized = sanitizer.sanitizeMemoryOrThrow(builder.build());
    return StalenessChecker.createThorough(context).markReferences(sanitized, context.readBranch());
  }
}
