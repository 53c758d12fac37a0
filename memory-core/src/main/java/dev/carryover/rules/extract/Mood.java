package dev.carryover.rules.extract;

import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.Token;

/// The sentence type of a clause or a passage.
enum Mood {
  STATEMENT,
  /// An order for the current task, such as "fix the build".
  TASK,
  QUESTION;

  static Mood of(Clause clause) {
    if (clause.isQuestion()) {
      return QUESTION;
    }
    Token head = clause.getHead();
    int secondIndex = clause.getHeadIndex() + 1;
    Token second = secondIndex < clause.tokens().size() ? clause.tokens().get(secondIndex) : head;
    // "Commit messages should…" is not an imperative.
    Token third =
        secondIndex + 1 < clause.tokens().size() ? clause.tokens().get(secondIndex + 1) : head;
    boolean headIsNoun =
        second.hasAnyCue(Cue.BE, Cue.SHOULD, Cue.MUST, Cue.STATIVE_VERB)
            || (second.isInflected() && third.hasAnyCue(Cue.BE, Cue.SHOULD, Cue.MUST));
    boolean imperative =
        (head.hasCue(Cue.TASK_VERB) && !headIsNoun)
            || (head.hasCue(Cue.REQUEST) && !second.hasAnyCue(Cue.NOT, Cue.USE, Cue.PRACTICE_VERB))
            || (head.hasCue(Cue.LETS) && second.hasCue(Cue.TASK_VERB))
            || (head.hasText("we")
                && second.hasText("need_to")
                && third.hasCue(Cue.TASK_VERB)
                && !clause.hasCue(Cue.LATER));
    return imperative && !clause.hasAnyCue(Cue.PERMANENCE_CUES | Cue.REMEMBER.toMask())
        ? TASK
        : STATEMENT;
  }
}
