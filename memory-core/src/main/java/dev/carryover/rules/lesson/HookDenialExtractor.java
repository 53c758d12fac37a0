package dev.carryover.rules.lesson;

import dev.carryover.Entry;
import dev.carryover.Kind;
import dev.carryover.Note;
import dev.carryover.Role;
import dev.carryover.Triggers;
import dev.carryover.Turn;
import dev.carryover.rules.lexicon.Recurrences;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.JournalHistory;
import dev.carryover.spi.Proposal;
import dev.carryover.text.Analyzer;
import dev.carryover.text.Texts;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Extracts the fact that one of the user's hooks denies a command. What the agent did next is
/// never stored, because it may have circumvented the hook.
public final class HookDenialExtractor {
  private static final int MAX_REASON_LENGTH = 160;
  private static final Pattern DENIAL =
      Pattern.compile(
          "Hook PreToolUse\\S*+ denied|PreToolUse\\S*+ hook error:(?: \\[.*?]:)? *+(?<reason>.*+)");

  private HookDenialExtractor() {}

  /// Returns a lesson for each denied command among the new turns of `extraction`.
  public static List<Proposal> extractDenials(Extraction extraction) {
    return extraction.turns().stream()
        .flatMap(entry -> proposeLesson(entry, extraction.history()).stream())
        .toList();
  }

  static boolean isDenial(Turn turn) {
    return turn.act() == Turn.Act.FAILURE && DENIAL.matcher(turn.detail()).lookingAt();
  }

  private static Optional<Proposal> proposeLesson(Entry entry, JournalHistory history) {
    Matcher denial = DENIAL.matcher(entry.turn().detail());
    return findDeniedCommand(entry)
        .filter(
            line -> !mayBeDeniedForArguments(line) || isDeniedInOtherSession(entry, line, history))
        .filter(_ -> denial.lookingAt())
        .map(line -> {
          String reason = Objects.requireNonNullElse(denial.group("reason"), "").replace('"', '\'');
          String text =
              "`%s` was blocked by a hook in this project%s."
                  .formatted(
                      line.getPrefix(),
                      reason.isBlank()
                          ? ""
                          : ": \"" + Texts.truncate(reason, MAX_REASON_LENGTH) + '"');
          Note note =
              Note.builder(text)
                  .kind(Optional.of(Kind.LESSON))
                  .commands(Triggers.retainValid(List.of(line.getPrefix())))
                  .build();
          return Proposal.sure(note, entry, entry.turn().text());
        });
  }

  /// Returns empty for a line of several commands, since any of them can have been denied.
  private static Optional<CommandLine> findDeniedCommand(Entry entry) {
    return isDenial(entry.turn())
        ? CommandLine.parse(entry.turn().text()).filter(line -> line.commands().size() == 1)
        : Optional.empty();
  }

  /// A hook can match the words of a commit message or the operand of `rm`, and not the command.
  private static boolean mayBeDeniedForArguments(CommandLine line) {
    return !line.getPrefix().contains(" ")
        || line.getWords().stream().anyMatch(word -> word.contains(" "));
  }

  private static boolean isDeniedInOtherSession(
      Entry entry, CommandLine line, JournalHistory history) {
    Set<String> terms =
        Analyzer.extractDistinctTerms(
            line.getPrefix() + " " + Texts.truncate(entry.turn().detail(), MAX_REASON_LENGTH));
    return history.findEntries(Role.TOOL, terms, terms.size() - 1).stream()
        .filter(other -> Recurrences.areIndependent(other, entry))
        .flatMap(other -> findDeniedCommand(other).stream())
        .anyMatch(other -> other.getPrefix().equals(line.getPrefix()));
  }
}
