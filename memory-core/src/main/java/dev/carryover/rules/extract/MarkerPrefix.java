package dev.carryover.rules.extract;

import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The introductory words of a passage that are not part of its memory: "also, remember that".
///
/// @param cues the cues of those words, such as [Cue#REMEMBER]
/// @param remainder the rest of the clause; empty if the entire clause is introductory
record MarkerPrefix(long cues, Optional<Clause> remainder) {
  static final long MARKER_CUES =
      Cue.maskOf(Cue.REMEMBER, Cue.NOTE, Cue.RULE, Cue.FROM_NOW_ON, Cue.CORRECTION, Cue.DECIDED);

  static final long VERB_CUES =
      Cue.PERMANENCE_CUES
          | Cue.MODAL_CUES
          | Cue.maskOf(
              Cue.BE,
              Cue.STATIVE_VERB,
              Cue.USE,
              Cue.PRACTICE_VERB,
              Cue.NEED,
              Cue.NOT,
              Cue.AUXILIARY);
  private static final int MAX_LABEL_TOKENS = 8;
  private static final Set<String> RULE_INTRODUCERS =
      Set.of("that", "to", "saying", "says", "stating", "states", "specifies", "specify", "say");

  /// Splits the first `clause` of a passage into its prefix and the rest.
  static MarkerPrefix parse(Clause clause, boolean hasNextClause) {
    List<Token> tokens = clause.tokens();
    int index = clause.getHeadIndex();
    boolean headIsLast = index == tokens.size() - 1;
    if (hasNextClause
        && clause.getLastToken().hasCue(Cue.RETRACTION)
        && (headIsLast || clause.getHead().hasAnyCue(Cue.PAST, Cue.WHEN, Cue.THIS_TURN))) {
      return new MarkerPrefix(Cue.CORRECTION.toMask(), Optional.empty());
    }
    if (hasNextClause && isMarkerLabel(clause, headIsLast)) {
      return new MarkerPrefix(clause.cues() & MARKER_CUES, Optional.empty());
    }
    if (clause.getHead().hasCue(Cue.REQUEST)
        && !headIsLast
        && !clause.hasCue(Cue.AUXILIARY)
        && (tokens.get(index + 1).hasAnyCue(Cue.REMEMBER, Cue.NOT)
            || clause.hasAnyCue(Cue.PERMANENCE_CUES))) {
      index++;
    }
    if (tokens.get(index).hasAnyCue(Cue.REMEMBER, Cue.NOTE) && index < tokens.size() - 2) {
      return parseRememberPhrase(clause, index);
    }
    return clause.hasCue(Cue.RULE) && clause.hasCue(Cue.TASK_VERB) && !clause.hasCue(Cue.IDIOM)
        ? parseAddRulePhrase(clause, index)
        : splitAt(clause, index, 0);
  }

  /// Matches "Remember:", "Note," and "One more rule:".
  private static boolean isMarkerLabel(Clause clause, boolean headIsLast) {
    boolean label =
        clause.terminator().equals(":")
            && clause.tokens().size() <= MAX_LABEL_TOKENS
            && !clause.hasAnyCue(Clause.NEGATION_CUES)
            && !clause.hasName();
    return clause.hasAnyCue(MARKER_CUES)
        && !clause.hasAnyCue(Cue.FROM_NOW_ON, Cue.ALL_PROJECTS)
        && (!clause.hasCue(Cue.DECIDED) || (headIsLast && label))
        && (headIsLast || (label && !clause.isIntroductory()));
  }

  private static MarkerPrefix parseRememberPhrase(Clause clause, int index) {
    Token next = clause.tokens().get(index + 1);
    if (next.hasCue(Cue.QUESTION_WORD) || next.hasText("when")) {
      return splitAt(clause, index, 0);
    }
    int prefixLength =
        switch (next.text()) {
          case "that", "to" -> 2;
          case "not", "of" -> 0;
          default -> 1;
        };
    return splitAt(clause, index + prefixLength, clause.tokens().get(index).cues() & MARKER_CUES);
  }

  /// Removes "add a rule that says", but not from "add a rule that blocks bots" or "add a rule to
  /// record this", which describe the rule without stating it.
  private static MarkerPrefix parseAddRulePhrase(Clause clause, int headIndex) {
    List<Token> tokens = clause.tokens();
    for (int index = headIndex + 1; index < tokens.size() - 4; index++) {
      int startIndex = index + 1;
      while (startIndex < tokens.size() - 3
          && RULE_INTRODUCERS.contains(tokens.get(startIndex).text())) {
        startIndex++;
      }
      if (tokens.get(index).hasCue(Cue.RULE) && startIndex > index + 1) {
        Token first = tokens.get(startIndex);
        boolean statesRule =
            tokens.get(startIndex - 1).hasText("to")
                ? first.hasAnyCue(Cue.ALWAYS, Cue.NEVER, Cue.USE, Cue.NOT, Cue.ENSURE)
                : !first.hasCue(Cue.PAST)
                    && (!first.isInflected() || tokens.get(startIndex + 1).hasAnyCue(VERB_CUES));
        if (statesRule) {
          return splitAt(clause, startIndex, Cue.RULE.toMask());
        }
      }
    }
    return splitAt(clause, headIndex, 0);
  }

  /// "Now" and 请 stay in the text, since they change its meaning.
  private static MarkerPrefix splitAt(Clause clause, int index, long cues) {
    int startIndex = index;
    while (startIndex > 0
        && (clause.tokens().get(startIndex - 1).hasCue(Cue.NOW)
            || clause.tokens().get(startIndex - 1).hasText("请"))) {
      startIndex--;
    }
    return new MarkerPrefix(cues, Optional.of(clause.withTokensFrom(startIndex)));
  }
}
