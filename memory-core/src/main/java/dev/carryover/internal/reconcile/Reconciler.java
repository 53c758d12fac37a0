package dev.carryover.internal.reconcile;

import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.SaveResult;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.storage.ProjectTransaction;
import java.time.Instant;
import java.util.Optional;

/// Stores one redacted draft: finds the similar memories, plans, and applies the plan. It can be
/// created in a read transaction, so that the comparison does not hold the write lock.
final class Reconciler {

  private final ProjectTransaction transaction;
  private final StatementAnalyzer analyzer;
  private final Memory draft;
  private final Optional<String> replacedId;
  private final SimilarMemoryFinder.Snapshot snapshot;
  private final ReconcilePlan plan;

  Reconciler(
      ProjectTransaction transaction,
      StatementAnalyzer analyzer,
      Memory draft,
      Optional<Memory> replaced) {
    this.transaction = transaction;
    this.analyzer = analyzer;
    this.draft = draft;
    replacedId = replaced.map(Memory::id);
    snapshot = new SimilarMemoryFinder(transaction).findSimilarMemories(draft, replacedId);
    plan = createPlan(snapshot);
  }

  static Memory.Builder createDraftBuilder(
      Note note, Instant statedAt, StatementAnalyzer analyzer) {
    return Memory.builder(note.text(), statedAt)
        .kind(note.kind().orElseGet(() -> analyzer.classifyKind(note.text())))
        .scope(note.scope())
        .pinned(note.pinned())
        .tags(note.tags())
        .paths(note.paths())
        .alwaysApply(note.alwaysApply())
        .keywords(note.keywords())
        .commands(note.commands())
        .until(note.until());
  }

  /// Returns true if the draft duplicates or contradicts a stored memory.
  boolean matchesStoredMemory() {
    return !(plan instanceof ReconcilePlan.Insert insert) || insert.conflicting();
  }

  /// Applies the plan in the transaction in which it was created.
  SaveResult saveDraft() {
    return new PlanApplier(transaction).applyPlan(draft, plan);
  }

  /// Applies the plan in `writeTransaction`, and plans again if the similar memories have changed.
  SaveResult saveDraft(ProjectTransaction writeTransaction) {
    SimilarMemoryFinder.Snapshot currentSnapshot =
        new SimilarMemoryFinder(writeTransaction).findSimilarMemories(draft, replacedId);
    return new PlanApplier(writeTransaction)
        .applyPlan(draft, currentSnapshot.equals(snapshot) ? plan : createPlan(currentSnapshot));
  }

  private ReconcilePlan createPlan(SimilarMemoryFinder.Snapshot similar) {
    return new ReconcilePlanner(analyzer, transaction.getCurrentTime()).createPlan(draft, similar);
  }
}
