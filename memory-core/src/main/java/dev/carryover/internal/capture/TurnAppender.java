package dev.carryover.internal.capture;

import dev.carryover.Injection;
import dev.carryover.Role;
import dev.carryover.TranscriptCursor;
import dev.carryover.Turn;
import dev.carryover.internal.capture.SessionRewinder.UndonePeriod;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.Checkout;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.ProjectDirectory;
import dev.carryover.internal.project.ProjectSwitches;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/// Sanitizes and filters captured turns, and stores them together with their transcript cursor.
public record TurnAppender(
    ProjectContext context,
    ProjectStore store,
    TextSanitizer sanitizer,
    Set<String> extractorNames) {
  /// The working directory of a turn outside the project's root, or at the root.
  private static final String NO_SUBDIRECTORY = "";

  /// Stores `turns` and `cursor` atomically, and returns the number of new turns.
  public int appendTurns(List<Turn> turns, Optional<TranscriptCursor> cursor) {
    if (turns.isEmpty()) {
      if (cursor.isPresent()) {
        store.updateWithoutRegistering(transaction -> saveCursor(transaction, cursor));
      }
      return 0;
    }
    List<Turn> sanitizedTurns = sanitizeTurns(turns);
    ProjectSwitches switches = new ProjectSwitches(context, store);
    Map<String, List<Injection>> loggedSwitches = new HashMap<>();
    for (Turn turn : sanitizedTurns) {
      loggedSwitches.computeIfAbsent(turn.session(), switches::readSessionSwitches);
    }
    List<Injection> unloggedSwitches = new ArrayList<>();
    List<UndonePeriod> undonePeriods = new ArrayList<>();
    Function<ProjectTransaction, Integer> action =
        transaction -> {
          CaptureFilter filter = new CaptureFilter(transaction, context, loggedSwitches);
          List<Turn> accepted = filter.filterTurns(sanitizedTurns);
          unloggedSwitches.addAll(filter.getUnloggedSwitches());
          return writeTurns(transaction, accepted, cursor, undonePeriods);
        };
    int addedCount =
        context.getSettings().off()
            ? store.writeWithoutRegistering(action)
            : store.writeInTransaction(action);
    store.getSwitchLog().addLines(unloggedSwitches);
    switches.logDisabledIntervals();
    for (UndonePeriod period : undonePeriods) {
      period.releaseInjections(store.getInjectionLog(), store.getCurrentTime());
    }
    return addedCount;
  }

  private int writeTurns(
      ProjectTransaction transaction,
      List<Turn> accepted,
      Optional<TranscriptCursor> cursor,
      List<UndonePeriod> undonePeriods) {
    int addedCount = 0;
    if (!accepted.isEmpty()) {
      if (!context.isEnabled(transaction)) {
        // The cursor is not advanced, so that these turns are read again once memory is enabled.
        return 0;
      }
      int start = 0;
      for (int index = 0; index < accepted.size(); index++) {
        if (accepted.get(index).act() == Turn.Act.REWIND) {
          addedCount += writeJournal(transaction, accepted.subList(start, index));
          new SessionRewinder(transaction)
              .applyRewind(accepted.get(index))
              .ifPresent(undonePeriods::add);
          start = index + 1;
        }
      }
      addedCount += writeJournal(transaction, accepted.subList(start, accepted.size()));
    }
    saveCursor(transaction, cursor);
    return addedCount;
  }

  private int writeJournal(ProjectTransaction transaction, List<Turn> turns) {
    return JournalWriter.forCapture(transaction, context.getRestrictingProjects(), extractorNames)
        .writeTurns(turns);
  }

  private List<Turn> sanitizeTurns(List<Turn> turns) {
    Map<String, String> relativeDirectories = new HashMap<>();
    Map<String, String> relativePaths = new HashMap<>();
    List<Turn> sanitizedTurns = new ArrayList<>();
    for (Turn original : turns) {
      Turn turn = original.withDefaultTime(store.getCurrentTime());
      if (turn.role() == Role.USER && !turn.detail().isEmpty()) {
        turn =
            turn.withText(
                turn.text(),
                relativeDirectories.computeIfAbsent(turn.detail(), this::relativizeDirectory));
      }
      if (turn.act() == Turn.Act.EDIT) {
        turn =
            turn.withText(
                relativePaths.computeIfAbsent(turn.text(), this::relativizeFile), turn.detail());
      }
      sanitizedTurns.add(sanitizer.sanitizeTurn(turn));
    }
    return sanitizedTurns;
  }

  private String relativizeDirectory(String directory) {
    return findRelativePath(directory).orElse(NO_SUBDIRECTORY);
  }

  private String relativizeFile(String file) {
    return findRelativePath(file).orElse(file);
  }

  /// Returns an absolute `path` relative to the project's root, or to the project's worktree that
  /// contains it.
  private Optional<String> findRelativePath(String path) {
    Optional<Path> projectRoot = context.getProject().root();
    if (projectRoot.isEmpty() || !new File(path).isAbsolute()) {
      return Optional.empty();
    }
    try {
      ProjectDirectory location = ProjectDirectory.inspectPath(Path.of(path));
      return location
          .checkout()
          .filter(checkout -> isWorktreeOf(checkout, projectRoot.get()))
          .map(Checkout::root)
          .or(() -> projectRoot)
          .filter(location.path()::startsWith)
          .map(root -> root.relativize(location.path()).toString());
    } catch (InvalidPathException _) {
      return Optional.empty();
    }
  }

  private static boolean isWorktreeOf(Checkout checkout, Path projectRoot) {
    return checkout.mainRoot().equals(projectRoot)
        || ProjectDirectory.inspectPath(projectRoot)
            .checkout()
            .filter(projectCheckout -> projectCheckout.mainRoot().equals(checkout.mainRoot()))
            .isPresent();
  }

  private static void saveCursor(
      ProjectTransaction transaction, Optional<TranscriptCursor> cursor) {
    if (cursor.isPresent()) {
      transaction
          .getUserState()
          .putValue(StateNamespaces.CURSOR, cursor.get().source(), cursor.get().position());
    }
  }
}
