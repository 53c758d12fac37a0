package dev.carryover.rules.extract;

import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.Token;
import java.util.List;
import java.util.Set;

/// Matches an instruction that says that it is permanent: "always", "never", "from now on",
/// "whenever" or "in all my projects".
final class PermanentRuleMatcher {
  private static final long NON_VERB_CUES =
      Cue.maskOf(
          Cue.PAST,
          Cue.FAILURE,
          Cue.THE,
          Cue.A,
          Cue.ANAPHOR,
          Cue.WHEN,
          Cue.PREPOSITION,
          Cue.DONE,
          Cue.AND,
          Cue.FILLER);
  private static final long INSTRUCTION_CUES =
      Cue.MODAL_CUES | Cue.maskOf(Cue.USE, Cue.PRACTICE_VERB, Cue.NEED);
  private static final Set<String> NON_IMPERATIVE_VERBS =
      Set.of("seen", "heard", "saw", "knew", "thought", "got", "gets", "used", "ends");
  private static final Set<String> AGENT_NAMES =
      Set.of("ai", "assistant", "claude", "codex", "copilot", "cursor", "gemini", "llm");

  /// These introduce an instruction only at the start of a clause.
  private static final Set<String> ADVERBIAL_PHRASES =
      Set.of(
          "next_time", "for_future_reference", "in_future", "in_future_sessions", "in_all_cases");

  /// These have the cue of "whenever", but allow exceptions.
  private static final Set<String> GENERALIZATIONS =
      Set.of("by_default", "in_general", "generally", "usually", "normally", "一般", "通常", "平时");

  /// These also describe what keeps happening, and so need a following instruction.
  private static final Set<String> DESCRIPTIVE_CHINESE_ADVERBS =
      Set.of("总是", "始终", "永远", "都要", "都得");

  private PermanentRuleMatcher() {}

  static boolean matchesClause(Clause clause, Passage passage) {
    boolean productSpecification =
        clause.hasCue(Cue.UI_TERM)
            && !passage.hasCue(Cue.PROCESS_TERM, Cue.USE, Cue.THIS_PROJECT, Cue.YOU, Cue.I);
    List<Token> tokens = clause.tokens();
    boolean quoted = false;
    for (int index = 0; index < tokens.size() && !productSpecification; index++) {
      Token token = tokens.get(index);
      quoted ^= token.hasText("\"");
      // "Add a test that we never charge twice" requests a test.
      if ((token.hasText("that") || token.hasText("把")) && clause.getHead().hasCue(Cue.TASK_VERB)) {
        return false;
      }
      if (!quoted && isPermanenceMarker(clause, index, passage)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isPermanenceMarker(Clause clause, int index, Passage passage) {
    Token token = clause.tokens().get(index);
    if (token.hasCue(Cue.FROM_NOW_ON)) {
      return meansFromNowOn(clause, index)
          && !passage.hasCue(Cue.HEDGE)
          && !(ADVERBIAL_PHRASES.contains(token.text()) && passage.hasCue(Cue.CAN));
    }
    if (token.hasCue(Cue.ALL_PROJECTS)) {
      return passage.getClauses().size() > 1
          || clause.hasAnyCue(INSTRUCTION_CUES | Cue.maskOf(Cue.PREFER, Cue.NOT));
    }
    if (token.hasCue(Cue.EACH_TIME)) {
      return !GENERALIZATIONS.contains(token.text()) && isRecurringInstruction(passage);
    }
    return token.hasAnyCue(Cue.ALWAYS, Cue.NEVER)
        && index < clause.tokens().size() - 1
        && (token.form() == Token.Form.CHINESE
            ? isChineseImperative(clause, index)
            : isEnglishImperative(clause, index));
  }

  /// Returns false for "the next time it fails", and for 以后 in the sense of "after that".
  private static boolean meansFromNowOn(Clause clause, int index) {
    Token token = clause.tokens().get(index);
    if (token.form() != Token.Form.CHINESE) {
      return index == clause.getHeadIndex()
          || !(ADVERBIAL_PHRASES.contains(token.text()) || isInPurposeClause(clause, index));
    }
    boolean clauseInitial =
        index <= clause.getHeadIndex()
            || clause
                .tokens()
                .get(index - 1)
                .hasAnyCue(Cue.WE, Cue.YOU, Cue.I, Cue.THIS_PROJECT, Cue.REQUEST);
    boolean imperative =
        clause.hasAnyCue(Cue.MODAL_CUES | Cue.maskOf(Cue.ALWAYS, Cue.NEVER, Cue.EVERY));
    return (clauseInitial && imperative)
        || ((clauseInitial || imperative) && !clause.hasAnyCue(Cue.FAILURE, Cue.UI_TERM));
  }

  /// "Add a cache so we don't time out going forward" gives the purpose of one task.
  private static boolean isInPurposeClause(Clause clause, int index) {
    List<Token> tokens = clause.tokens();
    for (int i = 0; i + 1 < index; i++) {
      if (tokens.get(i).hasText("so_that")
          || (tokens.get(i).hasText("so")
              && tokens.get(i + 1).hasAnyCue(Cue.WE, Cue.I, Cue.ANAPHOR))) {
        return !clause.hasAnyCue(Cue.MUST, Cue.USE);
      }
    }
    return false;
  }

  /// Matches "run the linter before every commit" and "whenever the schema changes, add a test".
  private static boolean isRecurringInstruction(Passage passage) {
    return passage.hasProcessTerm()
        && !passage.hasCue(Cue.FAILURE, Cue.I, Cue.HEDGE, Cue.UI_TERM)
        && passage.getClauses().stream()
            .anyMatch(clause ->
                clause.getHead().hasAnyCue(Cue.PRACTICE_VERB, Cue.TASK_VERB, Cue.ENSURE, Cue.USE)
                    || clause.hasCue(Cue.MUST));
  }

  /// Returns true if the "always" or "never" at `index` is part of an instruction ("never edit it",
  /// "we must always ask"), and not of a description ("it never loads", "you always forget").
  private static boolean isEnglishImperative(Clause clause, int index) {
    List<Token> tokens = clause.tokens();
    Token next = tokens.get(index + 1);
    boolean followedByBaseVerb =
        !next.hasAnyCue(NON_VERB_CUES)
            && !next.isInflected()
            && !next.isPunctuation()
            && !NON_IMPERATIVE_VERBS.contains(next.text());
    if (index == clause.getHeadIndex()) {
      // "Always write the count now" describes the change that is being made.
      return followedByBaseVerb && !clause.hasCue(Cue.NOW);
    }
    Token previous = tokens.get(index - 1);
    if (previous.hasAnyCue(Cue.MODAL_CUES)) {
      // "The id must always be positive" specifies the product.
      Token subject = tokens.get(Math.max(0, index - 2));
      return (clause.hasProcessTerm() && !subject.hasText("there"))
          || clause.hasAnyCue(Cue.WE, Cue.YOU, Cue.USE, Cue.THIS_PROJECT)
          || AGENT_NAMES.contains(subject.text());
    }
    if (previous.hasCue(Cue.I)) {
      return next.hasAnyCue(Cue.WANT, Cue.PREFER) || next.hasText("use");
    }
    boolean requested =
        (previous.hasText("to") || previous.hasCue(Cue.YOU))
            && tokens.subList(0, index).stream()
                .anyMatch(token -> token.hasAnyCue(Cue.WANT, Cue.REQUEST, Cue.ENSURE, Cue.NEED));
    boolean followsCondition =
        clause.isIntroductory() && !previous.hasAnyCue(Cue.ANAPHOR, Cue.YOU, Cue.BE);
    return followedByBaseVerb && (previous.hasCue(Cue.WE) || requested || followsCondition);
  }

  /// Like [#isEnglishImperative]. 用户名不允许重复 specifies the product, and 务必仔细检查 only adds emphasis.
  private static boolean isChineseImperative(Clause clause, int index) {
    Token adverb = clause.tokens().get(index);
    Token next = clause.tokens().get(index + 1);
    boolean followedByInstruction = next.hasAnyCue(INSTRUCTION_CUES) || next.hasText("先");
    if (clause.getHead().hasCue(Cue.REQUEST) || clause.hasAnyCue(Cue.QUESTION_WORD, Cue.ANAPHOR)) {
      return false;
    }
    if (DESCRIPTIVE_CHINESE_ADVERBS.contains(adverb.text()) || adverb.hasText("统一")) {
      return !clause.hasCue(Cue.FAILURE)
          && (followedByInstruction || (adverb.hasText("统一") && next.isName()));
    }
    boolean aboutWork =
        clause.hasProcessTerm()
            || clause.hasName()
            || clause.hasAnyCue(Cue.USE, Cue.PRACTICE_VERB, Cue.WE, Cue.YOU, Cue.THIS_PROJECT);
    return aboutWork || (index == clause.getHeadIndex() && adverb.hasCue(Cue.NEVER));
  }
}
