package dev.carryover.rules.lesson;

import dev.carryover.Entry;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.text.ErrorSignature;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The tool calls that led from a failure to a run without its error.
///
/// @param earlierSteps the successful commands and the edits after which the error occurred again
/// @param steps those after its last occurrence
/// @param retry the first run without the error
/// @param success the turn in which `retry` succeeded
record Resolution(
    CommandFailure failure,
    List<Turn> earlierSteps,
    List<Turn> steps,
    CommandChange retry,
    Entry success) {
  /// After more turns, a success cannot be attributed to any of them.
  static final int MAX_TURN_COUNT = 30;

  /// Returns the resolution of `failure` in the entries that follow it, if there is one.
  static Optional<Resolution> find(CommandFailure failure, List<Entry> followingEntries) {
    List<Turn> earlierSteps = new ArrayList<>();
    List<Turn> steps = new ArrayList<>();
    List<Entry> toolEntries =
        followingEntries.stream()
            .limit(MAX_TURN_COUNT)
            .filter(entry -> entry.turn().role() == Role.TOOL)
            .toList();
    for (int index = 0; index < toolEntries.size(); index++) {
      Turn turn = toolEntries.get(index).turn();
      Optional<CommandChange> retry = parseRetry(failure, turn);
      if (turn.act() == Turn.Act.FAILURE
          && ErrorSignature.of(turn.detail()).equals(Optional.of(failure.signature()))) {
        earlierSteps.addAll(steps);
        steps.clear();
      } else if (retry.isPresent()) {
        // If the retry fails with another error, the later steps belong to that error.
        Optional<Entry> success =
            toolEntries.stream()
                .skip(index)
                .filter(entry -> isSuccessOf(retry.get().retry(), entry.turn()))
                .findFirst();
        if (success.isPresent()) {
          return Optional.of(
              new Resolution(failure, earlierSteps, steps, retry.get(), success.get()));
        }
      } else if (turn.act() != Turn.Act.FAILURE) {
        steps.add(turn);
      }
    }
    return Optional.empty();
  }

  /// Returns the project's configuration files that the steps edited and that `lesson` names.
  List<String> listEditedPaths(String lesson) {
    return steps.stream()
        .filter(step -> step.act() == Turn.Act.EDIT)
        .map(Turn::text)
        .filter(path ->
            path.matches("(?!\\.\\./|/)[\\w@./-]+")
                && PublicNames.isConfigurationFile(path)
                && lesson.contains(path.substring(path.lastIndexOf('/') + 1)))
        .distinct()
        .toList();
  }

  private static Optional<CommandChange> parseRetry(CommandFailure failure, Turn turn) {
    return turn.act() == Turn.Act.EDIT
        ? Optional.empty()
        : CommandLine.parse(turn.text())
            .map(line -> new CommandChange(failure.commandLine(), line))
            .filter(change -> change.hasSameWords() || change.isVariant(failure.excerpt()));
  }

  private static boolean isSuccessOf(CommandLine commandLine, Turn turn) {
    return turn.act() == Turn.Act.COMMAND
        && CommandLine.parse(turn.text())
            .filter(line -> line.getWords().equals(commandLine.getWords()))
            .isPresent();
  }
}
