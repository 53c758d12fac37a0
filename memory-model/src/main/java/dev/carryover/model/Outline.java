package dev.carryover.model;

import dev.carryover.Entry;
import dev.carryover.Role;
import dev.carryover.Turn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The turns of a session that the model reads. All lines are shortened to one level of detail, the
/// highest that fits the token budget, so that the end of a session is as complete as its start.
record Outline(List<OutlineLine> lines) {
  /// A session that does not fit at this level of detail is read in parts.
  private static final int MIN_DETAIL_LEVEL = 300;

  private static final int MAX_DETAIL_LEVEL = 1_500;

  /// The number of commands and edits that are shown after a failure.
  private static final int MAX_STEPS_AFTER_FAILURE = 3;

  /// A reply of this length is a finding whatever its wording.
  private static final int MIN_FINDING_LENGTH = 250;

  /// Without a substantive user turn or a failure, only a reply of this size is worth a call.
  private static final int MIN_SUBSTANTIVE_REPLY_TOKENS = 120;

  static Outline of(List<Entry> entries) {
    List<OutlineLine> lines = new ArrayList<>();
    Set<String> shownTexts = new HashSet<>();
    int remainingSteps = 0;
    for (int index = 0; index < entries.size(); index++) {
      Entry entry = entries.get(index);
      Optional<OutlineLine.Type> type = classifyTurn(entries, index);
      if (entry.turn().act() == Turn.Act.FAILURE) {
        remainingSteps = MAX_STEPS_AFTER_FAILURE;
      } else if (entry.turn().role() == Role.TOOL && remainingSteps-- <= 0) {
        continue;
      }
      if (type.isPresent() && (entry.turn().role() == Role.USER || shownTexts.add(entry.text()))) {
        lines.add(OutlineLine.of(entry, type.get()));
      }
    }
    return new Outline(lines);
  }

  /// Returns how many leading `entries` form the first part, at least one. The parts are about
  /// equal, and end before a user turn if possible, so that a request stays with its result.
  static int countEntriesOfFirstPart(List<Entry> entries, int tokenBudget) {
    Outline outline = of(entries);
    int totalTokens = outline.countTokens(MIN_DETAIL_LEVEL);
    if (totalTokens <= tokenBudget) {
      return entries.size();
    }
    int partTokens = totalTokens / Math.ceilDiv(totalTokens, tokenBudget);
    int tokenCount = 0;
    for (OutlineLine line : outline.lines) {
      boolean isBoundary = line.type() == OutlineLine.Type.USER && tokenCount >= partTokens;
      int lineTokens = line.countTokens(MIN_DETAIL_LEVEL);
      if (tokenCount > 0 && (isBoundary || tokenCount + lineTokens > tokenBudget)) {
        return entries.indexOf(line.entry());
      }
      tokenCount += lineTokens;
    }
    return entries.size();
  }

  /// Returns true if the turns cannot contain a memory, so that no call is needed.
  boolean isTrivial(List<String> triggerWords) {
    return lines.stream()
        .noneMatch(line ->
            switch (line.type()) {
              case USER -> TurnFilter.isSubstantive(line.entry().turn(), triggerWords);
              case APPROVAL, FAILURE -> true;
              case PLAN, CONCLUSION, FINDING -> line.textTokens() >= MIN_SUBSTANTIVE_REPLY_TOKENS;
              case QUESTION, NARRATION, COMMAND, EDIT, AUTOMATION -> false;
            });
  }

  /// Returns the highest level of detail at which the lines fit in `tokenBudget`.
  int findDetailLevel(int tokenBudget) {
    int level = MAX_DETAIL_LEVEL;
    while (level > 0 && countTokens(level) > tokenBudget) {
      level -= 5;
    }
    return level;
  }

  private int countTokens(int detailLevel) {
    return lines.stream().mapToInt(line -> line.countTokens(detailLevel)).sum();
  }

  private static Optional<OutlineLine.Type> classifyTurn(List<Entry> entries, int index) {
    return switch (entries.get(index).turn().act()) {
      case PROMPT, FEEDBACK, ANSWER -> Optional.of(OutlineLine.Type.USER);
      case APPROVAL -> Optional.of(OutlineLine.Type.APPROVAL);
      case QUESTION -> Optional.of(OutlineLine.Type.QUESTION);
      case PLAN -> Optional.of(OutlineLine.Type.PLAN);
      case REPLY -> Optional.of(classifyReply(entries, index));
      case FAILURE -> Optional.of(OutlineLine.Type.FAILURE);
      case COMMAND -> Optional.of(OutlineLine.Type.COMMAND);
      case EDIT -> Optional.of(OutlineLine.Type.EDIT);
      case AUTOMATION -> Optional.of(OutlineLine.Type.AUTOMATION);
      case TODOS, REWIND, UNDONE -> Optional.empty();
    };
  }

  private static OutlineLine.Type classifyReply(List<Entry> entries, int index) {
    boolean isLastReply =
        entries.subList(index + 1, entries.size()).stream()
            .map(Entry::turn)
            .filter(turn -> turn.role() != Role.TOOL)
            .findFirst()
            .filter(turn -> turn.act() == Turn.Act.REPLY)
            .isEmpty();
    if (isLastReply) {
      return OutlineLine.Type.CONCLUSION;
    }
    String text = entries.get(index).text();
    boolean followsFailure = index > 0 && entries.get(index - 1).turn().act() == Turn.Act.FAILURE;
    return followsFailure
            || text.length() >= MIN_FINDING_LENGTH
            || TextCondenser.hasFindingWords(text)
        ? OutlineLine.Type.FINDING
        : OutlineLine.Type.NARRATION;
  }
}
