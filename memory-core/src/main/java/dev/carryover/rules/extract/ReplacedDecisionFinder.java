package dev.carryover.rules.extract;

import dev.carryover.Entry;
import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.NameCategory;
import dev.carryover.rules.lexicon.Token;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/// Finds the recent decision that a passage such as "switch to Adyen" reverses.
final class ReplacedDecisionFinder {
  private ReplacedDecisionFinder() {}

  /// Returns an insertion such as " (instead of Stripe for payments)" that makes `change`
  /// self-contained, or an empty string if `recentMessages` contain no such decision.
  static String formatInsteadOfPhrase(Passage change, Collection<Entry> recentMessages) {
    Clause clause = change.getClauses().getFirst();
    return findSingleName(clause)
        .flatMap(newName -> findReplacedChoice(newName, recentMessages))
        .map(choice -> clause.isChinese() ? "（不再用 " + choice + "）" : " (instead of " + choice + ")")
        .orElse("");
  }

  /// Returns the name in a clause that consists of one name and cues.
  private static Optional<Token> findSingleName(Clause clause) {
    List<Token> names = clause.tokens().stream().filter(Token::isName).toList();
    if (names.size() != 1
        || clause.tokens().stream().anyMatch(token -> !token.isName() && token.cues() == 0)
        || clause.hasAnyCue(Clause.NEGATION_CUES | Cue.maskOf(Cue.PROCESS_TERM, Cue.UI_TERM))) {
      return Optional.empty();
    }
    return Optional.of(names.getFirst())
        .filter(name -> name.form() != Token.Form.CODE || name.category() != null);
  }

  private static Optional<String> findReplacedChoice(Token newName, Collection<Entry> messages) {
    return messages.stream()
        .flatMap(entry -> PassageSplitter.splitMessage(entry.turn().text()).stream())
        .flatMap(passage -> extractChoice(passage, newName).stream())
        .findFirst();
  }

  /// Returns the text from the selected name up to the reason, if `passage` is an explicit decision
  /// for an alternative to `newName`.
  private static Optional<String> extractChoice(Passage passage, Token newName) {
    Clause clause = passage.getClauses().getFirst();
    if (passage.getWording() != Passage.Wording.EXPLICIT || !clause.hasCue(Cue.DECIDED)) {
      return Optional.empty();
    }
    return clause.tokens().stream()
        .filter(Token::isName)
        .findFirst()
        .filter(oldName -> isAlternative(oldName, newName))
        .map(oldName -> passage.getSubstring(oldName.start(), findChoiceEnd(clause, oldName)));
  }

  private static int findChoiceEnd(Clause clause, Token name) {
    return clause.tokens().stream()
        .takeWhile(token -> !token.hasAnyCue(Cue.BECAUSE, Cue.INSTEAD_OF) && !token.hasText("over"))
        .mapToInt(Token::end)
        .reduce(name.end(), Math::max);
  }

  private static boolean isAlternative(Token oldName, Token newName) {
    NameCategory oldCategory = oldName.category();
    NameCategory newCategory = newName.category();
    // "Switch to main" refers to a branch.
    return !oldName.hasText(newName.text())
        && (newCategory == null
            || (oldCategory == null
                ? !newCategory.id().equals("main")
                : oldCategory.equals(newCategory)));
  }
}
