package dev.carryover.rules.extract;

import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.PastedTextFilter;
import dev.carryover.rules.lexicon.Token;
import dev.carryover.rules.lexicon.Tokenizer;
import java.util.ArrayList;
import java.util.List;

/// Splits a message into passages. A sentence is split where it changes from a statement to a task
/// or a question, and a statement includes a following sentence that states its reason.
final class PassageSplitter {
  private static final long PERMANENCE_CUES = Cue.PERMANENCE_CUES | Cue.REMEMBER.toMask();
  private static final long PREDICATE_CUES =
      Cue.maskOf(
          Cue.BE,
          Cue.STATIVE_VERB,
          Cue.SHOULD,
          Cue.MUST,
          Cue.NEED,
          Cue.WE,
          Cue.I,
          Cue.THE,
          Cue.PREFER,
          Cue.THIS_PROJECT,
          Cue.CHANGE,
          Cue.TODO,
          Cue.EVERY);
  private static final long CURRENT_TASK_CUES =
      Cue.maskOf(Cue.ANAPHOR, Cue.THE, Cue.NOW, Cue.ALSO, Cue.REQUEST, Cue.FAILURE, Cue.LETS);

  /// The cues of a heading that apply to the list below it.
  private static final long HEADING_CUES =
      Cue.maskOf(Cue.REMEMBER, Cue.FROM_NOW_ON, Cue.ALL_PROJECTS, Cue.THIS_TURN);

  /// In a message of this length, "Rules:" and "do not" constrain one task.
  private static final int MIN_SPECIFICATION_LENGTH = 1_000;

  private final boolean specification;
  private final List<Passage> passages = new ArrayList<>();
  private final List<Clause> pendingClauses = new ArrayList<>();
  private Mood mood = Mood.STATEMENT;
  private long prefixCues;
  private boolean followsTask;

  /// The offset in the current line after which the text is the operand of a task.
  private int operandOffset;

  /// The heading of the current list if it negates the items; otherwise empty.
  private String negatingHeading = "";

  private PassageSplitter(boolean specification) {
    this.specification = specification;
  }

  /// Returns the passages of `message`.
  static List<Passage> splitMessage(String message) {
    PassageSplitter splitter = new PassageSplitter(message.length() >= MIN_SPECIFICATION_LENGTH);
    long inheritedCues = HEADING_CUES | (splitter.specification ? 0 : Cue.RULE.toMask());
    long headingCues = 0;
    boolean underHeading = false;
    for (PastedTextFilter.UserLine line : PastedTextFilter.extractUserLines(message)) {
      List<Clause> clauses = Clause.splitTokens(Tokenizer.tokenize(line.text()));
      if (!line.listItem() && !underHeading) {
        headingCues = 0;
        splitter.negatingHeading = "";
      }
      splitter.operandOffset = findOperandOffset(clauses);
      int startIndex = 0;
      for (int index = 0; index < clauses.size(); index++) {
        if (index == clauses.size() - 1 || isSentenceEnd(clauses.get(index))) {
          List<Clause> sentence = clauses.subList(startIndex, index + 1);
          splitter.readSentence(line, sentence, headingCues);
          startIndex = index + 1;
        }
      }
      splitter.flushPassage(line);
      Clause lastClause = clauses.isEmpty() ? null : clauses.getLast();
      underHeading = lastClause != null && lastClause.terminator().equals(":");
      if (lastClause != null && underHeading) {
        headingCues = lastClause.cues() & inheritedCues;
        splitter.negatingHeading =
            lastClause.hasAnyCue(Cue.NOT, Cue.NEVER)
                ? line.text().substring(lastClause.getStartOffset(), lastClause.end())
                : "";
      }
      splitter.prefixCues = 0;
    }
    return splitter.passages;
  }

  /// Returns the offset after "add this to the bot's prompt:", or the maximum integer if no clause
  /// introduces such text. What follows "add this rule:" is the user's own rule.
  private static int findOperandOffset(List<Clause> clauses) {
    for (Clause clause : clauses) {
      if (clause.terminator().equals(":")
          && (clause.getHead().hasCue(Cue.TASK_VERB) || clause.getHead().hasText("write"))
          && clause.tokens().size() > 2
          && clause.tokens().stream()
              .takeWhile(token -> !token.hasText("for"))
              .noneMatch(token ->
                  token.hasAnyCue(MarkerPrefix.MARKER_CUES | PERMANENCE_CUES)
                      || token.hasText("memory"))) {
        return clause.end();
      }
    }
    return Integer.MAX_VALUE;
  }

  private static boolean isSentenceEnd(Clause clause) {
    return !clause.terminator().isEmpty()
        && ".?!".contains(clause.terminator())
        && !clause.getLastToken().hasText("e.g")
        && !clause.getLastToken().hasText("i.e")
        && !clause.getLastToken().hasText("vs");
  }

  private void readSentence(
      PastedTextFilter.UserLine line, List<Clause> clauses, long headingCues) {
    Clause lastClause = clauses.getLast();
    boolean question = lastClause.terminator().equals("?");
    if (!isRememberSuffix(clauses.getFirst()) && (question || !isContinuation(clauses))) {
      flushPassage(line);
    }
    prefixCues |= headingCues;
    boolean hasQuestionClause = false;
    for (int index = 0; index < clauses.size(); index++) {
      Clause clause = clauses.get(index);
      if (clause.isFiller()) {
        prefixCues |= pendingClauses.isEmpty() ? clause.cues() & Cue.NOT.toMask() : 0;
        continue;
      }
      if (!pendingClauses.isEmpty() && isRememberSuffix(clause)) {
        prefixCues |= Cue.REMEMBER.toMask();
        flushPassage(line);
        continue;
      }
      Mood clauseMood = Mood.of(clause);
      hasQuestionClause |= clauseMood == Mood.QUESTION;
      boolean request = clause.getHead().hasCue(Cue.REQUEST) || (index > 0 && mood == Mood.TASK);
      boolean questionTag = clause.tokens().size() <= 2;
      if (question
          && !request
          && (hasQuestionClause
              || (index == clauses.size() - 1 && !questionTag)
              || clauses.size() == 1)) {
        clauseMood = Mood.QUESTION;
      }
      if (!pendingClauses.isEmpty()
          && mood == Mood.TASK
          && clauseMood == Mood.STATEMENT
          && (!isStatement(clause) || clause.getHead().hasText("not"))) {
        clauseMood = mood;
      }
      if (!pendingClauses.isEmpty() && isPassageBoundary(clause, clauseMood)) {
        flushPassage(line);
        followsTask = mood == Mood.TASK && index > 0;
        prefixCues |= headingCues;
      }
      if (pendingClauses.isEmpty()) {
        MarkerPrefix prefix = MarkerPrefix.parse(clause, index < clauses.size() - 1);
        prefixCues |= prefix.cues();
        if (prefix.remainder().isEmpty()) {
          continue;
        }
        clause = prefix.remainder().get();
        boolean hasMarkerPrefix =
            (prefixCues & Cue.maskOf(Cue.REMEMBER, Cue.RULE, Cue.FROM_NOW_ON, Cue.DECIDED)) != 0;
        mood = hasMarkerPrefix && clauseMood == Mood.TASK ? Mood.STATEMENT : clauseMood;
      } else if (clauseMood == Mood.QUESTION
          || (pendingClauses.size() == 1
              && pendingClauses.getFirst().isIntroductory()
              && !pendingClauses.getFirst().hasAnyCue(PERMANENCE_CUES | Cue.WHEN.toMask()))) {
        mood = clauseMood;
      }
      if (mood == Mood.TASK && clause.tokens().size() == 1 && clause.hasCue(Cue.ALWAYS)) {
        mood = Mood.STATEMENT;
      }
      pendingClauses.add(clause);
    }
  }

  /// Matches a "remember that" that follows its statement.
  private static boolean isRememberSuffix(Clause clause) {
    List<Token> tokens = clause.tokens().subList(clause.getHeadIndex(), clause.tokens().size());
    return tokens.getFirst().hasCue(Cue.REMEMBER)
        && tokens.stream().skip(1).allMatch(token -> token.hasAnyCue(Cue.ANAPHOR, Cue.FILLER))
        && !List.of(":", ",", "?").contains(clause.terminator());
  }

  /// Returns true if `sentence` continues the pending statement, with "because" or "it".
  private boolean isContinuation(List<Clause> sentence) {
    Clause firstClause = sentence.getFirst();
    // "Not on main." is meaningless without the preceding imperative.
    boolean addsException = mood == Mood.TASK && firstClause.getHead().hasText("not");
    if (pendingClauses.isEmpty() || (mood != Mood.STATEMENT && !addsException)) {
      return false;
    }
    boolean withinMaxLength =
        sentence.getLast().end() - pendingClauses.getFirst().getStartOffset() <= Passage.MAX_LENGTH;
    boolean anaphoric =
        firstClause.getHead().hasCue(Cue.ANAPHOR)
            && !firstClause.getHead().hasText("there")
            && !firstClause.hasAnyCue(Cue.NOW, Cue.THIS_TURN, Cue.FROM_NOW_ON)
            && !firstClause.terminator().equals(":");
    Token firstToken = firstClause.tokens().getFirst();
    boolean startsWithConjunction =
        (firstToken.hasText("but")
                || firstToken.hasText("so")
                || firstToken.hasText("instead")
                || firstToken.hasText("not")
                || firstToken.hasText("但是")
                || firstToken.hasText("所以"))
            && !firstClause.isFiller()
            && !firstClause.hasAnyCue(PERMANENCE_CUES);
    boolean hasPronoun =
        firstClause.tokens().stream()
                .limit(4)
                .anyMatch(token -> token.hasText("it") || token.hasText("them"))
            && !firstClause.hasAnyCue(Cue.NOW, Cue.THIS_TURN);
    return withinMaxLength
        && !firstClause.hasAnyCue(Cue.LETS, Cue.REQUEST)
        && (firstClause.getHead().hasCue(Cue.BECAUSE)
            || anaphoric
            || startsWithConjunction
            || hasPronoun);
  }

  /// Returns true if `clause` is a statement, and not a further item in a list of tasks.
  private static boolean isStatement(Clause clause) {
    return clause.hasAnyCue(
            PERMANENCE_CUES | MarkerPrefix.MARKER_CUES | Clause.NEGATION_CUES | PREDICATE_CUES)
        || clause.getHead().hasAnyCue(Cue.USE, Cue.PRACTICE_VERB)
        || clause.isIntroductory();
  }

  private boolean isPassageBoundary(Clause clause, Mood clauseMood) {
    Clause previousClause = pendingClauses.getLast();
    if (clause.end() - pendingClauses.getFirst().getStartOffset()
        > Passage.getMaxLength(prefixCues)) {
      return true;
    }
    boolean onlyIntroduction =
        pendingClauses.stream()
            .allMatch(pendingClause ->
                pendingClause.isIntroductory()
                    || (pendingClause.hasAnyCue(PERMANENCE_CUES)
                        && pendingClause.tokens().size() <= 2
                        && pendingClause.getLastToken().cues() != 0));
    if (onlyIntroduction
        || (clause.tokens().size() == 1 && clause.hasCue(Cue.ALWAYS))
        || (pendingClauses.size() == 1
            && previousClause.hasCue(Cue.TODO)
            && previousClause.terminator().equals(":"))) {
      return false;
    }
    if (clause.getHead().hasAnyCue(Cue.BECAUSE, Cue.INSTEAD_OF)
        || clause.getHead().hasText("not")
        || clause.getHead().hasText("which")) {
      return false;
    }
    if (clauseMood == Mood.TASK && mood == Mood.STATEMENT) {
      // "Never push to main, open a PR" is one passage; "never push to main, and fix the test" is
      // two.
      boolean followsRule =
          previousClause.hasAnyCue(PERMANENCE_CUES | Clause.NEGATION_CUES)
              || (prefixCues & MarkerPrefix.MARKER_CUES) != 0;
      return !followsRule
          || (clause.hasAnyCue(CURRENT_TASK_CUES) && !clause.hasCue(Cue.CHANGE))
          || clause.tokens().size() <= 2;
    }
    if (clauseMood != mood) {
      return true;
    }
    boolean hasPermanenceCue = false;
    for (Clause pendingClause : pendingClauses) {
      hasPermanenceCue |= pendingClause.hasAnyCue(PERMANENCE_CUES);
    }
    if (hasPermanenceCue) {
      return clause.hasCue(Cue.THIS_TURN);
    }
    boolean followsOffTopicClause =
        previousClause.hasAnyCue(Cue.THIS_TURN, Cue.TASK_VERB, Cue.FILLER, Cue.YOU)
            || previousClause.terminator().equals(";");
    return clause.getHead().hasAnyCue(Cue.FROM_NOW_ON, Cue.REMEMBER, Cue.NOTE)
        ? followsOffTopicClause || !previousClause.hasName()
        : clause.hasAnyCue(PERMANENCE_CUES) && followsOffTopicClause;
  }

  private void flushPassage(PastedTextFilter.UserLine line) {
    if (!pendingClauses.isEmpty()) {
      if (pendingClauses.getLast().end() > operandOffset) {
        prefixCues |= Cue.PASTED_CONTENT.toMask();
      }
      passages.add(
          new Passage(
              line,
              negatingHeading,
              pendingClauses,
              mood,
              prefixCues,
              specification || followsTask));
      followsTask = false;
      pendingClauses.clear();
      prefixCues = 0;
    }
  }
}
