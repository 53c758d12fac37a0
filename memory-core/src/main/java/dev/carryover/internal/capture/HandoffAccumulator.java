package dev.carryover.internal.capture;

import dev.carryover.Handoff;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.internal.storage.HandoffExcerpts;
import dev.carryover.internal.storage.SessionState;
import dev.carryover.text.Texts;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedMap;
import java.util.SequencedSet;

/// Accumulates a session's handoff. A position is the number of the session's stored turns at the
/// time of a change, so that a rewind can also undo the changes that are not stored as turns.
final class HandoffAccumulator {
  private static final int MAX_TEXT_LENGTH = 400;
  private static final int MAX_ITEM_LENGTH = 160;
  private static final int MAX_TODO_COUNT = 30;
  private static final int MAX_FILE_COUNT = 100;
  private static final int MAX_COMMAND_COUNT = 200;

  private String task;
  private String latestRequest;
  private String lastReply;
  private String nextStep;
  private String title;
  private String summary;
  private List<String> todos;
  private int todosPosition;

  /// The position of each file's first change, most recently changed last.
  private final SequencedMap<String, Integer> positionsByFile = new LinkedHashMap<>();

  private final SequencedSet<String> commands;

  /// The complete last reply, if its next step has not been extracted yet.
  private String unparsedReply = "";

  HandoffAccumulator(Handoff handoff, SessionState.HandoffPositions positions) {
    task = handoff.task();
    latestRequest = handoff.latest();
    lastReply = handoff.stopped();
    nextStep = handoff.nextStep();
    title = handoff.title();
    summary = handoff.summary();
    todos = handoff.todos();
    todosPosition = positions.todos();
    commands = new LinkedHashSet<>(handoff.commands());
    // An erasure or an import changes the files without their positions.
    boolean hasPositions = positions.files().size() == handoff.files().size();
    for (int index = 0; index < handoff.files().size(); index++) {
      positionsByFile.put(
          handoff.files().get(index), hasPositions ? positions.files().get(index) : 0);
    }
  }

  void addTurn(Turn turn, int position) {
    switch (turn.act()) {
      case PROMPT, APPROVAL -> addRequest(HandoffExcerpts.extractRequest(turn));
      case REPLY -> setLastReply(turn.text());
      case TODOS -> {
        todos =
            turn.text()
                .lines()
                .filter(line -> !line.isBlank())
                .limit(MAX_TODO_COUNT)
                .map(HandoffAccumulator::createItem)
                .toList();
        todosPosition = position;
      }
      case EDIT -> {
        String file = createItem(turn.text());
        positionsByFile.putLast(file, positionsByFile.getOrDefault(file, position));
        if (positionsByFile.size() > MAX_FILE_COUNT) {
          positionsByFile.pollFirstEntry();
        }
      }
      case COMMAND -> {
        commands.addLast(HandoffExcerpts.extractCommandLine(turn));
        if (commands.size() > MAX_COMMAND_COUNT) {
          commands.removeFirst();
        }
      }
      default -> {}
    }
  }

  private void addRequest(String request) {
    if (!request.isEmpty()) {
      latestRequest = task.isEmpty() || task.equals(request) ? "" : request;
      task = task.isEmpty() ? request : task;
      setLastReply("");
    }
  }

  private void setLastReply(String reply) {
    lastReply = Texts.collapseWhitespace(Texts.truncateMiddle(reply, MAX_TEXT_LENGTH));
    unparsedReply = reply;
    nextStep = "";
  }

  private static String createItem(String text) {
    return Texts.truncate(Texts.collapseWhitespace(text), MAX_ITEM_LENGTH);
  }

  /// Discards an extractor's title and summary, which do not reflect a new turn.
  void clearSummary() {
    title = "";
    summary = "";
  }

  /// Undoes the changes since the turn at `position`. The messages among `turns` that are not
  /// undone are applied again. The commands are retained, since they did succeed.
  void rewindTo(int position, List<Turn> turns) {
    task = "";
    latestRequest = "";
    setLastReply("");
    clearSummary();
    todos = todosPosition > position ? List.of() : todos;
    positionsByFile.values().removeIf(filePosition -> filePosition > position);
    turns.stream()
        .filter(turn -> turn.role() != Role.TOOL)
        .forEach(turn -> addTurn(turn, position));
  }

  Handoff toHandoff() {
    return new Handoff(
        task,
        latestRequest,
        lastReply,
        todos,
        List.copyOf(positionsByFile.keySet()),
        unparsedReply.isEmpty() ? nextStep : HandoffExcerpts.extractNextStep(unparsedReply),
        List.copyOf(commands),
        title,
        summary);
  }

  SessionState.HandoffPositions getPositions() {
    return new SessionState.HandoffPositions(todosPosition, List.copyOf(positionsByFile.values()));
  }
}
