package dev.carryover.internal.trust;

import dev.carryover.Entry;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.store.StoredItem;
import dev.carryover.text.Analyzer;
import dev.carryover.text.ShellCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// The turns around a cited turn, separated by author.
///
/// @param citedTurn the cited turn
/// @param citedUserText what the user wrote in `citedTurn`, without pasted text
/// @param precedingAgentTurn the agent's turn to which `citedTurn` responds
/// @param userText what the user wrote in all the turns
/// @param agentText the agent's replies, questions and plans
/// @param externalText tool output, automation, and what the user pasted
/// @param successfulCommands the simple commands that succeeded in the session
/// @param failedCommands the simple commands of the command lines that failed
record SessionEvidence(
    Turn citedTurn,
    String citedUserText,
    Optional<Turn> precedingAgentTurn,
    String userText,
    String agentText,
    String externalText,
    List<ShellCommand> successfulCommands,
    List<ShellCommand> failedCommands) {
  private static final int ADJACENT_TURN_COUNT = 300;

  static SessionEvidence load(
      JournalRepository journal, StatementAnalyzer analyzer, StoredItem<Entry> cited) {
    Turn citedTurn = cited.item().turn();
    StringBuilder userText = new StringBuilder();
    StringBuilder agentText = new StringBuilder();
    StringBuilder externalText = new StringBuilder();
    List<String> commandLines = new ArrayList<>();
    List<ShellCommand> failedCommands = new ArrayList<>();
    journal
        .findSession(citedTurn.session())
        .ifPresent(row -> commandLines.addAll(row.session().handoff().commands()));
    Optional<Turn> precedingTurn = Optional.empty();
    for (StoredItem<Entry> stored :
        journal.listAdjacentEntries(cited.doc(), ADJACENT_TURN_COUNT, ADJACENT_TURN_COUNT)) {
      Turn turn = stored.item().turn();
      if (turn.role() == Role.ASSISTANT || turn.act() == Turn.Act.APPROVAL) {
        agentText.append(turn.text()).append('\n');
      } else if (turn.role() == Role.USER) {
        String writtenText = extractUserText(turn, analyzer);
        userText.append(writtenText).append('\n');
        externalText.append(extractPastedText(turn.text(), writtenText)).append('\n');
      } else {
        externalText.append(stored.item().text()).append('\n');
      }
      if (turn.act() == Turn.Act.COMMAND) {
        commandLines.add(turn.text());
      } else if (turn.act() == Turn.Act.FAILURE) {
        failedCommands.addAll(ShellCommand.split(turn.text()));
      }
      if (stored.doc() < cited.doc() && turn.role() != Role.TOOL) {
        precedingTurn = Optional.of(turn);
      }
    }
    return new SessionEvidence(
        citedTurn,
        extractUserText(citedTurn, analyzer),
        precedingTurn.filter(turn -> turn.role() == Role.ASSISTANT),
        userText.toString(),
        agentText.toString(),
        externalText.toString(),
        commandLines.stream().flatMap(line -> ShellCommand.split(line).stream()).toList(),
        failedCommands);
  }

  /// Returns all text that the user did not write.
  String getNonUserText() {
    return agentText + externalText;
  }

  /// Returns the terms that occur in [#getNonUserText()] and in nothing that the user wrote.
  Set<String> computeNonUserTerms() {
    Set<String> terms = Analyzer.extractDistinctTerms(getNonUserText());
    terms.removeAll(Analyzer.extractDistinctTerms(userText));
    return terms;
  }

  /// A selected option has the agent's wording, so an approval contains none of the user's.
  private static String extractUserText(Turn turn, StatementAnalyzer analyzer) {
    return turn.role() == Role.USER && turn.act() != Turn.Act.APPROVAL
        ? analyzer.stripPastedText(turn.text())
        : "";
  }

  private static String extractPastedText(String message, String writtenText) {
    return message
        .lines()
        .filter(line -> !writtenText.contains(line.strip()))
        .collect(Collectors.joining("\n"));
  }
}
