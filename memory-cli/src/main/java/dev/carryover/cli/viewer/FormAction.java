package dev.carryover.cli.viewer;

import dev.carryover.EnumLabels;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.SaveResult;
import dev.carryover.Scope;
import dev.carryover.review.Resolution;
import dev.carryover.review.ReviewFinding;
import dev.carryover.review.ReviewScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// An action that a form can submit, by posting to the action's label. An action changes a memory
/// only if it still has the version that the form's page showed.
enum FormAction {
  PIN,
  UNPIN,
  CONFIRM,
  ARCHIVE,
  RESTORE,
  FORGET,
  EDIT,
  REMEMBER,
  RESOLVE,
  PROMOTE,
  UNPROMOTE,
  UNDO;

  static Optional<FormAction> findByLabel(String label) {
    return Stream.of(values()).filter(action -> EnumLabels.of(action).equals(label)).findFirst();
  }

  /// Executes this action.
  ///
  /// @throws Memories.ConflictException if a selected memory has changed
  ActionResult execute(PageRequest request, ActionHistory history) {
    return switch (this) {
      case PIN -> editSelection(request, "Pinned", builder -> builder.pinned(true));
      case UNPIN -> editSelection(request, "Unpinned", builder -> builder.pinned(false));
      case EDIT -> editSelection(request, "Saved", builder -> applyEdits(builder, request.form()));
      case UNPROMOTE ->
          editSelection(
              request,
              "Once you remove its line from the file, agents again receive",
              builder -> builder.removeMark(Mark.PROMOTED));
      case CONFIRM -> changeSelection(request, "Confirmed", Memories.Editor::confirm);
      case ARCHIVE -> changeSelection(request, "Archived", Memories.Editor::archive);
      case RESTORE -> changeSelection(request, "Restored", Memories.Editor::restore);
      case RESOLVE -> resolveFindings(request);
      case PROMOTE -> ReviewPage.applyPromotion(request);
      case REMEMBER -> rememberText(request.project(), request.form().getString("text"));
      case FORGET -> forgetSelection(request, history);
      case UNDO -> history.undoAction(request.form().getString("result"));
    };
  }

  private ActionResult editSelection(
      PageRequest request, String verb, UnaryOperator<Memory.Builder> edit) {
    return changeSelection(request, verb, (editor, id) -> editor.edit(id, edit));
  }

  private ActionResult changeSelection(
      PageRequest request, String verb, BiConsumer<Memories.Editor, String> change) {
    MemorySelection selection = MemorySelection.parse(request.form());
    Consumer<Memories.Editor> changes =
        editor ->
            selection.ids().stream()
                .filter(id -> isApplicableTo(editor.get(id)))
                .toList()
                .forEach(id -> change.accept(editor, id));
    return describeChanges(
        verb, request.project().getMemories().applyChanges(selection.versions(), changes));
  }

  /// Returns true if this action applies to `memory`. A mixed selection is not an error: the other
  /// memories are skipped.
  private boolean isApplicableTo(Memory memory) {
    return switch (this) {
      case CONFIRM, ARCHIVE -> memory.status().isLive();
      case RESTORE -> !memory.status().isLive();
      default -> true;
    };
  }

  private static ActionResult describeChanges(String verb, Memories.ChangeSet changeSet) {
    ActionResult result = ActionResult.ofChanges(verb, changeSet.listChanges());
    return changeSet.listChanges().isEmpty() ? result : result.withRevert(changeSet::revert);
  }

  private static ActionResult resolveFindings(PageRequest request) {
    Resolution resolution =
        EnumLabels.parse(Resolution.class, request.form().getString("resolution"));
    MemorySelection selection = MemorySelection.parse(request.form());
    Memories memories = request.project().getMemories();
    List<ReviewFinding> findings =
        selection.ids().stream()
            .flatMap(id -> ReviewScanner.scanMemory(request.project(), id).stream())
            .toList();
    // The resolution checks the versions of `findings`, which this proves to be those of the page.
    selection.requireUnchanged(memories);
    return describeChanges(
        resolution == Resolution.CONFIRM ? "Confirmed" : "Kept",
        resolution.apply(memories, findings));
  }

  private static ActionResult rememberText(ProjectMemory project, String text) {
    SaveResult saved = project.remember(text);
    Memory memory = saved.memory();
    List<String> lines = new ArrayList<>();
    lines.add(
        ActionResult.formatLine(saved.duplicate() ? "Already stored:" : "Remembered", memory));
    saved.superseded().forEach(older -> lines.add(ActionResult.formatLine("Superseded", older)));
    ActionResult result = ActionResult.of(lines, memory.id());
    return saved.duplicate() ? result : result.withUndo(() -> revertSave(project, saved));
  }

  /// Archives the memory of `saved`, and restores those that it superseded.
  private static ActionResult revertSave(ProjectMemory project, SaveResult saved) {
    Memories.ChangeSet changeSet =
        project
            .getMemories()
            .applyChanges(
                Map.of(saved.memory().id(), Memories.computeVersion(saved.memory())),
                editor -> {
                  editor.archive(saved.memory().id());
                  saved.superseded().forEach(older -> editor.restore(older.id()));
                });
    return ActionResult.ofChanges("Restored", changeSet.listChanges());
  }

  private static ActionResult forgetSelection(PageRequest request, ActionHistory history) {
    Memories memories = request.project().getMemories();
    MemorySelection selection = MemorySelection.parse(request.form());
    selection.requireUnchanged(memories);
    List<String> lines =
        selection.ids().stream()
            .map(id -> ActionResult.formatLine("Permanently forgot", memories.get(id)))
            .toList();
    request.project().forget(selection.ids());
    history.clearResults();
    return ActionResult.of(lines, "");
  }

  private static Memory.Builder applyEdits(Memory.Builder builder, FormData form) {
    return builder
        .text(form.getString("text").strip())
        .kind(EnumLabels.parse(Kind.class, form.getString("kind")))
        .scope(EnumLabels.parse(Scope.class, form.getString("scope")))
        .tags(splitValues(form.getString("tags"), "[,，\n]"))
        .paths(splitValues(form.getString("paths"), "\n"))
        .commands(splitValues(form.getString("commands"), "\n"))
        .keywords(splitValues(form.getString("keywords"), "\n"))
        .alwaysApply(form.hasField("alwaysApply"))
        .pinned(form.hasField("pinned"));
  }

  private static List<String> splitValues(String text, String separator) {
    return Stream.of(text.split(separator))
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .toList();
  }
}
