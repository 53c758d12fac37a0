package dev.carryover.internal.inject;

import dev.carryover.Injection;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.store.TriggerTerms;
import dev.carryover.text.ShellCommand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// A memory whose `paths` or `commands` match a tool call.
///
/// @param trigger `PATH` or `COMMAND`
/// @param specificity higher for a trigger that matches fewer calls
/// @param reason names the trigger and what it matched
record TriggerMatch(Memory memory, Injection.Trigger trigger, int specificity, String reason) {
  /// The subcommands that usually come next in a version control workflow. A client shows context
  /// only with a command's result, so a memory about a command must arrive one step before it.
  private static final Map<String, String> NEXT_SUBCOMMANDS =
      Map.of("status", "commit", "add", "commit", "commit", "push");

  private static final int GLOB = 0;
  private static final int NEXT_COMMAND = 1;
  private static final int EXACT = 2;

  /// Returns the matches for the project-relative `files`, best first.
  static List<TriggerMatch> findByFiles(MemoryRepository repository, List<String> files) {
    List<TriggerMatch> matches = new ArrayList<>();
    for (Memory memory : files.isEmpty() ? List.<Memory>of() : repository.findByFiles(files)) {
      matches.add(matchFiles(memory, files));
    }
    return sortBestFirst(matches);
  }

  private static TriggerMatch matchFiles(Memory memory, List<String> files) {
    for (String file : files) {
      if (memory.paths().contains(file)) {
        return new TriggerMatch(memory, Injection.Trigger.PATH, EXACT, "its paths include " + file);
      }
    }
    return new TriggerMatch(
        memory,
        Injection.Trigger.PATH,
        GLOB,
        "its paths ("
            + String.join(", ", memory.paths())
            + ") match "
            + String.join(" or ", files));
  }

  /// Returns the matches for `commands` and for the commands that usually follow them, best first.
  static List<TriggerMatch> findByCommands(
      MemoryRepository repository, List<ShellCommand> commands) {
    Set<String> terms = new HashSet<>();
    for (ShellCommand command : commands) {
      String subcommand = getSubcommand(command);
      for (String firstArgument :
          List.of("", subcommand, NEXT_SUBCOMMANDS.getOrDefault(subcommand, ""))) {
        terms.add(TriggerTerms.getCommandTerm(command.getProgram(), firstArgument));
      }
    }
    List<TriggerMatch> matches = new ArrayList<>();
    for (Memory memory : repository.findLiveByTerms(terms)) {
      matchCommands(memory, commands).ifPresent(matches::add);
    }
    return sortBestFirst(matches);
  }

  private static Optional<TriggerMatch> matchCommands(Memory memory, List<ShellCommand> commands) {
    Optional<TriggerMatch> match = Optional.empty();
    for (String prefixText : memory.commands()) {
      List<ShellCommand> prefixes = ShellCommand.split(prefixText);
      for (ShellCommand command : prefixes.isEmpty() ? List.<ShellCommand>of() : commands) {
        // In `cd app && make`, the last command is the subject.
        ShellCommand prefix = prefixes.getLast();
        if (command.startsWith(prefix)) {
          return Optional.of(
              new TriggerMatch(
                  memory,
                  Injection.Trigger.COMMAND,
                  EXACT,
                  "the call runs its command `" + prefixText + "`"));
        } else if (usuallyPrecedes(command, prefix)) {
          String reason =
              "`"
                  + command.getProgram()
                  + " "
                  + getSubcommand(command)
                  + "` usually precedes its command `"
                  + prefixText
                  + "`";
          match =
              Optional.of(
                  new TriggerMatch(memory, Injection.Trigger.COMMAND, NEXT_COMMAND, reason));
        }
      }
    }
    return match;
  }

  private static boolean usuallyPrecedes(ShellCommand command, ShellCommand prefix) {
    return command.getProgram().equals(prefix.getProgram())
        && getSubcommand(prefix).equals(NEXT_SUBCOMMANDS.get(getSubcommand(command)));
  }

  private static String getSubcommand(ShellCommand command) {
    return command.getArguments().isEmpty() ? "" : command.getArguments().getFirst();
  }

  /// Sorts `matches` in place: the most specific first, and among those the latest confirmed.
  private static List<TriggerMatch> sortBestFirst(List<TriggerMatch> matches) {
    matches.sort((first, second) ->
        first.specificity != second.specificity
            ? second.specificity - first.specificity
            : second.memory.confirmed().compareTo(first.memory.confirmed()));
    return matches;
  }

  /// Returns the first `maxCount` of `matches` whose memories are active.
  static List<TriggerMatch> retainBestActive(List<TriggerMatch> matches, int maxCount) {
    List<TriggerMatch> best = new ArrayList<>();
    for (TriggerMatch match : matches) {
      if (best.size() < maxCount && match.memory.status() == Status.ACTIVE) {
        best.add(match);
      }
    }
    return best;
  }
}
