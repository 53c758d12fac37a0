package dev.carryover.model;

import dev.carryover.Entry;
import dev.carryover.EnumLabels;
import dev.carryover.Handoff;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Role;
import dev.carryover.spi.Extraction;
import dev.carryover.text.ShellCommand;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The input of one call: the related memories, the outline, and the session's changed files and
/// successful commands. Turns and memories have short ids, which this class resolves.
final class ExtractionInput {
  // Shares of the token budget. The outline also gets what the other sections do not use.
  private static final double MEMORIES_SHARE = 0.18;
  private static final double LIST_SHARE = 0.03;
  private static final double MIN_OUTLINE_SHARE = 0.7;

  private static final int MAX_MEMORY_TOKENS = 150;
  private static final int MAX_COMMAND_LENGTH = 80;

  /// Commands that every project has, and that therefore show nothing about this one.
  private static final Set<String> GENERIC_PROGRAMS =
      Set.of(
          "cat", "cd", "cp", "echo", "find", "git", "grep", "head", "ls", "mkdir", "mv", "pwd",
          "rg", "rm", "sed", "sleep", "tail", "wc", "which");

  private final Map<String, Entry> entriesById = new LinkedHashMap<>();
  private final Map<String, Memory> memoriesById = new LinkedHashMap<>();
  private final String text;

  ExtractionInput(Outline outline, Extraction extraction, int tokenBudget) {
    int listTokens = (int) (tokenBudget * LIST_SHARE);
    String header =
        formatMemories(
                RelatedMemoryFinder.findRelatedMemories(outline, extraction),
                (int) (tokenBudget * MEMORIES_SHARE))
            + "\nOUTLINE\n"
            + formatEarlierTurns(extraction, listTokens);
    Handoff handoff = extraction.handoff();
    String footer =
        formatList("FILES CHANGED", handoff.files(), listTokens)
            + formatList("COMMANDS THAT SUCCEEDED", listProjectCommands(handoff), listTokens)
            + formatList("THE AGENT'S OPEN TO-DOS", handoff.todos(), listTokens / 3);
    int outlineTokens = tokenBudget - Texts.estimateTokenCount(header + footer);
    text = header + formatOutline(outline, outlineTokens) + footer;
  }

  /// Returns how many leading `entries` one call with `tokenBudget` reads, at least one.
  static int countEntriesWithinBudget(List<Entry> entries, int tokenBudget) {
    return Outline.countEntriesOfFirstPart(entries, (int) (tokenBudget * MIN_OUTLINE_SHARE));
  }

  String getText() {
    return text;
  }

  /// Returns the turns of the outline, in order.
  Collection<Entry> getEntries() {
    return entriesById.values();
  }

  Optional<Entry> findEntry(String shortId) {
    return Optional.ofNullable(entriesById.get(shortId));
  }

  Optional<Memory> findMemory(String shortId) {
    return Optional.ofNullable(memoriesById.get(shortId));
  }

  private String formatMemories(List<Memory> memories, int maxTokens) {
    StringBuilder section = new StringBuilder("STORED MEMORIES\n");
    int remainingTokens = maxTokens;
    for (Memory memory : memories) {
      String id = "m" + (memoriesById.size() + 1);
      String line =
          "[%s] %s by the %s: %s\n"
              .formatted(
                  id,
                  EnumLabels.of(memory.kind()),
                  memory.origin() == Origin.AGENT ? "agent" : "user",
                  TextCondenser.condenseMessage(memory.text(), MAX_MEMORY_TOKENS));
      remainingTokens -= Texts.estimateTokenCount(line);
      if (remainingTokens < 0) {
        break;
      }
      memoriesById.put(id, memory);
      section.append(line);
    }
    return section + (memoriesById.isEmpty() ? "(none)\n" : "");
  }

  /// Returns the context of a later part: the session's task, and the reply that the part's first
  /// turn responds to.
  private static String formatEarlierTurns(Extraction extraction, int maxTokens) {
    if (extraction.precedingTurns().isEmpty()) {
      return "";
    }
    String lastReply =
        extraction.precedingTurns().reversed().stream()
            .filter(entry -> entry.turn().role() == Role.ASSISTANT)
            .map(Entry::text)
            .findFirst()
            .orElse("");
    return "(Earlier turns have been read already. They began with: %s They ended with the agent's reply: %s)\n"
        .formatted(
            TextCondenser.condenseMessage(extraction.handoff().task(), maxTokens / 3),
            TextCondenser.condenseMessage(lastReply, maxTokens));
  }

  private String formatOutline(Outline outline, int maxTokens) {
    int detailLevel = outline.findDetailLevel(maxTokens);
    StringBuilder section = new StringBuilder();
    for (OutlineLine line : outline.lines()) {
      if (line.countTokens(detailLevel) > 0) {
        String id = line.formatId(entriesById.size() + 1);
        entriesById.put(id, line.entry());
        section.append(line.formatLine(id, detailLevel)).append('\n');
      }
    }
    return section.toString();
  }

  private static List<String> listProjectCommands(Handoff handoff) {
    return handoff.commands().stream()
        .flatMap(commandLine -> ShellCommand.split(commandLine).stream())
        .filter(command -> !command.piped() && !GENERIC_PROGRAMS.contains(command.getProgram()))
        .map(command -> Texts.truncate(command.text(), MAX_COMMAND_LENGTH))
        .distinct()
        .toList();
  }

  /// Returns a line with the last `items` that fit in `maxTokens`, or nothing if none does.
  private static String formatList(String heading, List<String> items, int maxTokens) {
    List<String> shownItems = new ArrayList<>();
    int remainingTokens = maxTokens;
    for (String item : items.reversed()) {
      remainingTokens -= Texts.estimateTokenCount(item) + 1;
      if (remainingTokens >= 0) {
        shownItems.addFirst(Texts.collapseWhitespace(item));
      }
    }
    return shownItems.isEmpty() ? "" : "\n" + heading + ": " + String.join(" ; ", shownItems);
  }
}
