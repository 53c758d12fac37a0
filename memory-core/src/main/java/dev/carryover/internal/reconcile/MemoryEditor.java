package dev.carryover.internal.reconcile;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.Triggers;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.Checkout;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.StalenessChecker;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import java.time.Instant;
import java.util.function.UnaryOperator;

/// Applies an edit to a stored memory, and retains its previous text in its history.
public record MemoryEditor(
    ProjectTransaction transaction, ProjectContext context, TextSanitizer sanitizer) {
  public Memory editMemory(String id, UnaryOperator<Memory.Builder> change) {
    MemoryRepository repository = transaction.getMemories();
    Memory original = repository.requireById(id);
    Memory requested = change.apply(original.toBuilder()).id(id).build();
    MarkPolicy.requirePermittedEdit(original, requested);
    if (!requested.paths().equals(original.paths())) {
      // Memory does not validate this field, since format 1 had no limits for it.
      Triggers.requireValid("paths", requested.paths());
    }
    Memory edited = sanitizer.sanitizeMemoryOrThrow(requested);
    if (original.scope() == Scope.USER) {
      edited = restoreUneditedFields(original, requested, edited);
    }
    if (!edited.text().equals(original.text())) {
      edited = applyTextChange(original, edited);
    } else if (!edited.paths().equals(original.paths())) {
      edited = StalenessChecker.createThorough(context).resetIdentifiers(edited);
    }
    if (!repository.getScopeId(edited).equals(repository.getScopeId(original))) {
      moveHistory(original, edited.scope());
    }
    return repository.saveMemory(markIfEdited(original, edited, transaction.getCurrentTime()));
  }

  /// Returns `edited` with the time of the edit, unless it equals `original`.
  public static Memory markIfEdited(Memory original, Memory edited, Instant now) {
    return edited.equals(original)
        ? edited
        : edited.toBuilder().mark(Mark.EDITED_AT, now.toString()).build();
  }

  /// Saves `replaced` as a previous version of the memory with its id, unless the history has its
  /// text.
  public static void addToHistory(ProjectTransaction transaction, Memory replaced) {
    if (transaction.getMemories().listHistory(replaced).stream()
        .noneMatch(earlier -> earlier.text().equals(replaced.text()))) {
      MemoryLifecycle.savePreviousVersion(transaction, replaced);
    }
  }

  /// Returns `sanitized` with the stored values of the fields that `requested` does not change, so
  /// that one project's private words do not rewrite a memory that all projects share.
  private static Memory restoreUneditedFields(Memory original, Memory requested, Memory sanitized) {
    return sanitized.toBuilder()
        .text((requested.text().equals(original.text()) ? original : sanitized).text())
        .tags((requested.tags().equals(original.tags()) ? original : sanitized).tags())
        .paths((requested.paths().equals(original.paths()) ? original : sanitized).paths())
        .keywords(
            (requested.keywords().equals(original.keywords()) ? original : sanitized).keywords())
        .commands(
            (requested.commands().equals(original.commands()) ? original : sanitized).commands())
        .sources((requested.sources().equals(original.sources()) ? original : sanitized).sources())
        .build();
  }

  /// Saves `original` as a previous version, and returns `edited` as newly confirmed.
  private Memory applyTextChange(Memory original, Memory edited) {
    context.requireEnabled(transaction);
    transaction.getTombstones().removeTextTombstone(edited.text());
    MemoryLifecycle.savePreviousVersion(transaction, original);
    Memory confirmed =
        edited.toBuilder()
            .confirmed(transaction.getCurrentTime(), edited.confirmations())
            .removeMark(Mark.TRAVELS)
            .build();
    return StalenessChecker.createThorough(context).markReferences(confirmed, Checkout.NO_BRANCH);
  }

  private void moveHistory(Memory memory, Scope scope) {
    MemoryRepository repository = transaction.getMemories();
    repository.saveMemories(
        repository.listHistory(memory).stream()
            .map(superseded -> superseded.toBuilder().scope(scope).build())
            .toList());
  }
}
