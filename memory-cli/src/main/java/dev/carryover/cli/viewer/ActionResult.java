package dev.carryover.cli.viewer;

import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.cli.io.Printer;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// What an action has changed, as the next page reports it.
///
/// @param lines one sentence for each affected memory
/// @param memoryId the memory that the queue selects if it is still there; may be empty
/// @param undo reverts the action
record ActionResult(
    List<String> lines, String memoryId, boolean conflict, Optional<Supplier<ActionResult>> undo) {
  private static final int MAX_EXCERPT_LENGTH = 80;
  private static final int MAX_LINE_COUNT = 5;

  static ActionResult of(List<String> lines, String memoryId) {
    return new ActionResult(lines, memoryId, false, Optional.empty());
  }

  static ActionResult ofConflict(String message, String memoryId) {
    return new ActionResult(List.of(message), memoryId, true, Optional.empty());
  }

  /// Describes `changes`. A change that leaves the status as it was is described by `verb`.
  static ActionResult ofChanges(String verb, List<Memories.Change> changes) {
    if (changes.isEmpty()) {
      return of(List.of("Nothing was changed."), "");
    }
    return of(
        changes.stream()
            .map(change -> formatLine(selectVerb(change, verb), change.after()))
            .toList(),
        changes.getFirst().after().id());
  }

  private static String selectVerb(Memories.Change change, String defaultVerb) {
    Status previousStatus = change.before().status();
    if (previousStatus == change.after().status()) {
      return defaultVerb;
    }
    return switch (change.after().status()) {
      case ACTIVE -> previousStatus.isLive() ? "Confirmed" : "Restored";
      case CANDIDATE -> "Restored as unconfirmed";
      case SUPERSEDED -> "Superseded";
      case ARCHIVED -> "Archived";
    };
  }

  static String formatLine(String verb, Memory memory) {
    return verb + " " + quoteText(memory);
  }

  static String quoteText(Memory memory) {
    return "“" + Texts.truncate(Texts.collapseWhitespace(memory.text()), MAX_EXCERPT_LENGTH) + "”";
  }

  ActionResult withUndo(Supplier<ActionResult> undoAction) {
    return new ActionResult(lines, memoryId, conflict, Optional.of(undoAction));
  }

  /// Returns a copy whose undo runs `revertAction`, and reports each line as undone.
  ActionResult withRevert(Runnable revertAction) {
    return withUndo(() -> {
      revertAction.run();
      return of(lines.stream().map(line -> "Undone: " + line).toList(), memoryId);
    });
  }

  TemplateModel createModel() {
    List<String> shownLines = new ArrayList<>(lines.stream().limit(MAX_LINE_COUNT).toList());
    if (lines.size() > MAX_LINE_COUNT) {
      shownLines.add("and " + Printer.formatNumber(lines.size() - MAX_LINE_COUNT) + " more");
    }
    return new TemplateModel()
        .with("lines", shownLines)
        .with("memoryId", memoryId)
        .with("conflict", conflict)
        .with("undoable", undo.isPresent());
  }
}
