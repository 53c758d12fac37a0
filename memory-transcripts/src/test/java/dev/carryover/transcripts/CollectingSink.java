package dev.carryover.transcripts;

import dev.carryover.Turn;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.format.TranscriptSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/// Collects turns, and deduplicates them by id as the journal does.
final class CollectingSink implements TranscriptSink {
  final Map<String, Turn> turns = new LinkedHashMap<>();
  final Set<String> directories = new HashSet<>();
  final List<String> problems = new ArrayList<>();
  String position = "";
  int receivedCount;

  /// True by default, since some fixtures were recorded headless.
  boolean headlessTrusted = true;

  CollectingSink readTranscript(AgentTranscripts agent, Path file) throws IOException {
    agent.getFormat().readTurns(file, position, this);
    return this;
  }

  CollectingSink readTranscript(String agentName, Path file) throws IOException {
    return readTranscript(TranscriptFixtures.getAgent(agentName), file);
  }

  List<String> describeTurns(Predicate<Turn> filter) {
    return turns.values().stream()
        .filter(filter)
        .map(turn -> turn.act() + " " + turn.text())
        .toList();
  }

  List<String> describeAllTurns() {
    return describeTurns(turn -> true);
  }

  @Override
  public void addTurn(Turn turn, String cwd) {
    receivedCount++;
    turns.putIfAbsent(turn.id(), turn);
    directories.add(cwd);
  }

  @Override
  public boolean isHeadlessTrusted() {
    return headlessTrusted;
  }

  @Override
  public boolean shouldCommit(long bytesRead) {
    return false;
  }

  @Override
  public boolean commitPosition(String newPosition) {
    position = newPosition;
    return true;
  }

  @Override
  public void reportProblem(long lineNumber, LineProblem problem, String reason) {
    problems.add(problem + " " + lineNumber);
  }
}
