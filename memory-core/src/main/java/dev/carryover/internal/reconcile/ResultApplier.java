package dev.carryover.internal.reconcile;

import dev.carryover.Entry;
import dev.carryover.Memory;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.StalenessChecker;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.trust.TrustPolicy;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.spi.Proposal;
import dev.carryover.spi.SessionSummary;
import dev.carryover.store.StoredItem;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Stores what the extractor `extractorName` has returned for one extraction.
public record ResultApplier(
    ProjectTransaction transaction,
    StatementAnalyzer analyzer,
    TextSanitizer sanitizer,
    StalenessChecker stalenessChecker,
    String extractorName) {
  private static final int MAX_TITLE_LENGTH = 80;
  private static final int MAX_TASK_LENGTH = 160;
  private static final int MAX_OPEN_ITEMS_LENGTH = 120;
  private static final int MAX_NEXT_STEP_LENGTH = 100;

  /// Applies `result`, and returns the reason for each proposal that was dropped as invalid.
  public List<RuntimeException> applyResult(Extraction extraction, ExtractionResult result) {
    ProvisionalMemories provisional = new ProvisionalMemories(transaction, analyzer, extraction);
    List<Memory> archived = result.modelWritten() ? provisional.archiveAll() : List.of();
    List<RuntimeException> failures = new ArrayList<>();
    ProposalApplier applier =
        new ProposalApplier(
            transaction,
            analyzer,
            sanitizer,
            stalenessChecker,
            extractorName,
            result.modelWritten());
    for (Proposal proposal : result.proposals()) {
      try {
        applier.applyProposal(proposal);
      } catch (InvalidProposalException | IllegalArgumentException e) {
        failures.add(e);
      }
    }
    provisional.resolveAll(archived);
    result.summary().ifPresent(summary -> saveSummary(extraction, summary));
    return failures;
  }

  /// Saves `summary`, unless a turn was erased or rewritten while the extractor ran.
  private void saveSummary(Extraction extraction, SessionSummary summary) {
    transaction
        .getJournal()
        .findById(extraction.turns().getLast().id())
        .filter(_ -> areTurnsUnchanged(extraction.turns()))
        .ifPresent(lastTurn -> saveSafeTexts(summary, lastTurn));
  }

  private boolean areTurnsUnchanged(List<Entry> turns) {
    return turns.stream()
        .allMatch(entry ->
            transaction
                .getJournal()
                .findById(entry.id())
                .filter(stored -> stored.item().text().equals(entry.text()))
                .isPresent());
  }

  private void saveSafeTexts(SessionSummary summary, StoredItem<Entry> lastTurn) {
    TrustPolicy policy = new TrustPolicy(transaction, analyzer, lastTurn);
    UnaryOperator<String> filter =
        text -> policy.isSafe(text) ? Texts.collapseWhitespace(sanitizer.redactText(text)) : "";
    String title = Texts.truncate(filter.apply(summary.title()), MAX_TITLE_LENGTH);
    boolean isFinished = summary.openItems().isEmpty() && summary.nextStep().isBlank();
    String description = isFinished ? "" : formatDescription(summary, filter);
    // A title without a description would mark unfinished work as finished.
    if (!title.isEmpty() && (isFinished || !description.isEmpty()) && policy.isSafe(description)) {
      transaction
          .getJournal()
          .saveSessionSummary(lastTurn.item().turn().session(), lastTurn.doc(), title, description);
    }
  }

  private static String formatDescription(SessionSummary summary, UnaryOperator<String> filter) {
    String openItems =
        summary.openItems().stream()
            .map(filter)
            .filter(item -> !item.isEmpty())
            .collect(Collectors.joining("; "));
    return Stream.of(
            formatPart("", filter.apply(summary.task()), MAX_TASK_LENGTH),
            formatPart("Open: ", openItems, MAX_OPEN_ITEMS_LENGTH),
            formatPart("Next: ", filter.apply(summary.nextStep()), MAX_NEXT_STEP_LENGTH))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private static String formatPart(String label, String text, int maxLength) {
    if (text.isEmpty()) {
      return "";
    }
    String part = label + Texts.truncate(text, maxLength);
    return Character.isLetterOrDigit(part.charAt(part.length() - 1)) ? part + "." : part;
  }
}
