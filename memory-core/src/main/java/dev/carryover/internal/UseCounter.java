package dev.carryover.internal;

import dev.carryover.Injection;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.internal.storage.InjectionLines;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Adds the injections that hooks have logged to the memories' counters. A match with a prompt, a
/// tool call or an error is a use, as is a fetch. A place in a brief is not.
record UseCounter(ProjectStore store) {
  private static final String COUNTED_UNTIL_KEY = "uses-counted";

  /// Counts the injections since the previous call.
  void countNewInjections() {
    Optional<String> countedUntil = store.readInTransaction(UseCounter::readCountedUntil);
    Instant now = store.getCurrentTime();
    Map<String, List<Injection>> linesById = new HashMap<>();
    store
        .getInjectionLog()
        .forEachBetween(
            Instant.ofEpochMilli(Long.parseLong(countedUntil.orElse("0"))),
            now,
            line -> {
              if (InjectionLines.hasItem(line)
                  && (isUse(line) || line.trigger() == Injection.Trigger.START)) {
                linesById.computeIfAbsent(line.item(), _ -> new ArrayList<>()).add(line);
              }
            });
    if (linesById.isEmpty()) {
      return;
    }
    store.updateInTransaction(transaction -> {
      // Otherwise another process has counted these injections.
      if (readCountedUntil(transaction).equals(countedUntil)) {
        MemoryRepository repository = transaction.getMemories();
        linesById.forEach((id, lines) ->
            repository
                .findById(id)
                .map(memory -> applyLines(memory, lines))
                .ifPresent(repository::saveMemory));
        transaction
            .getProjectState()
            .putValue(StateNamespaces.LOCAL, COUNTED_UNTIL_KEY, Long.toString(now.toEpochMilli()));
      }
    });
  }

  private static Optional<String> readCountedUntil(ProjectTransaction transaction) {
    return transaction.getProjectState().findValue(StateNamespaces.LOCAL, COUNTED_UNTIL_KEY);
  }

  private static boolean isUse(Injection line) {
    return switch (line.trigger()) {
      case PROMPT, PATH, COMMAND, FAILURE, FETCH -> true;
      default -> false;
    };
  }

  private static Memory applyLines(Memory memory, List<Injection> lines) {
    Memory.Builder builder = memory.toBuilder();
    int useCount = memory.uses();
    int unusedBriefCount = memory.getMarkAsCount(Mark.UNUSED_BRIEFS);
    lines.sort(Comparator.comparing(Injection::time));
    for (Injection line : lines) {
      if (isUse(line)) {
        builder.used(line.time(), ++useCount).removeMark(Mark.UNUSED_BRIEFS);
        unusedBriefCount = 0;
      } else {
        builder.mark(Mark.UNUSED_BRIEFS, Integer.toString(++unusedBriefCount));
      }
    }
    return builder.build();
  }
}
