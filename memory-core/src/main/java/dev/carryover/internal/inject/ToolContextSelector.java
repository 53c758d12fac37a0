package dev.carryover.internal.inject;

import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.Hit;
import dev.carryover.Injection;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.ToolCall;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.StalenessChecker;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.ProjectStore;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Selects the memories of the files and commands of a tool call. Most calls match none, and then
/// cost one lookup in the index.
///
/// @param historySupplier reads the session's history, which only a call with a match needs
public record ToolContextSelector(
    ProjectContext context, ProjectStore store, Supplier<InjectionHistory> historySupplier) {
  static final int MAX_MEMORY_COUNT = 2;

  /// An agent makes tool calls in parallel. Reading the history and logging to it under one lock
  /// prevents two calls from getting the same memory.
  private static final List<Object> SESSION_LOCKS = Stream.generate(Object::new).limit(16).toList();

  /// Returns the context for `toolCall` in `session`.
  public Explanation buildToolContext(String session, ToolCall toolCall) {
    ToolCallTargets targets = ToolCallTargets.of(toolCall, context.getProject().root());
    List<TriggerMatch> matches =
        store.readInTransaction(transaction -> findMatches(transaction.getMemories(), targets));
    if (matches.isEmpty()) {
      return Explanation.EMPTY;
    }
    synchronized (SESSION_LOCKS.get(Math.floorMod(session.hashCode(), SESSION_LOCKS.size()))) {
      InjectionHistory history = historySupplier.get();
      return store.readInTransaction(history::isInjectionEnabled)
          ? selectMemories(history, targets, matches)
          : Explanation.EMPTY;
    }
  }

  private static List<TriggerMatch> findMatches(
      MemoryRepository repository, ToolCallTargets targets) {
    List<TriggerMatch> matches = TriggerMatch.findByCommands(repository, targets.commands());
    matches.addAll(TriggerMatch.findByFiles(repository, targets.files()));
    return matches;
  }

  private Explanation selectMemories(
      InjectionHistory history, ToolCallTargets targets, List<TriggerMatch> matches) {
    Injection.Trigger trigger =
        targets.commands().isEmpty() ? Injection.Trigger.PATH : Injection.Trigger.COMMAND;
    ContextSelection selection =
        history.startSelection(trigger, MAX_MEMORY_COUNT, history.getRemainingTokens());
    StalenessChecker checker = new StalenessChecker(context);
    int readMatchCount = 0;
    for (TriggerMatch match : matches) {
      Memory memory = match.memory();
      if (selection.hasDecision(memory)) {
        continue;
      }
      // An agent reads many more files than it changes, and most of them repeatedly.
      boolean isRead = match.trigger() == Injection.Trigger.PATH && !targets.changesFiles();
      if (isRead && readMatchCount >= MAX_MEMORY_COUNT) {
        selection.excludeItem(
            memory,
            match.reason()
                + ", but a read gets only the file's best two memories; a change gets the next");
        continue;
      }
      boolean isRedundant = history.isRedundant(memory, trigger);
      if (memory.hasMark(Mark.NAMES) && !isRedundant && !selection.getRenderer().isFull()) {
        memory = checker.markMissingReferences(memory);
      }
      boolean included =
          selection.offerMemory(
              ContextRenderer.NO_HEADING, new Hit(memory, 1, 1, Map.of()), match.reason());
      readMatchCount += isRead && (included || isRedundant) ? 1 : 0;
    }
    return selection.completeSelection();
  }
}
