package dev.carryover.rules.extract;

import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.Token;
import java.util.List;
import java.util.Set;

/// Decides whether a passage can be understood without the session in which it was written.
final class SelfContainment {
  private static final long CONTENT_CUES =
      Cue.maskOf(
          Cue.PROCESS_TERM,
          Cue.UI_TERM,
          Cue.EXTERNAL_SITE,
          Cue.PASTED_CONTENT,
          Cue.TASK_VERB,
          Cue.PRACTICE_VERB,
          Cue.STATIVE_VERB,
          Cue.RULE,
          Cue.FAILURE,
          Cue.USE);

  /// Words that refer to something that the agent listed.
  private static final Set<String> LIST_REFERENCES =
      Set.of("option", "approach", "above", "below", "案", "上面");

  private SelfContainment() {}

  /// Returns false for "never do that again", "go with option 2" and the rest of a sentence.
  static boolean isSelfContained(List<Clause> clauses) {
    Token head = clauses.getFirst().getHead();
    boolean lacksSubject =
        head.form() != Token.Form.CHINESE
            && (head.hasAnyCue(Cue.MODAL_CUES | Cue.maskOf(Cue.BECAUSE, Cue.QUESTION_WORD))
                || List.of("is", "are", "was", "were", "of", "with").contains(head.text()));
    return !lacksSubject
        && !clauses.getLast().terminator().equals(":")
        && LIST_REFERENCES.stream().noneMatch(clauses.getFirst()::hasWord)
        && !hasUnresolvedPronoun(clauses);
  }

  /// Returns true if a pronoun precedes every topic to which it could refer. In a passage with
  /// enough topics, an "it" or a "that" is assumed to be a dummy subject or a conjunction.
  private static boolean hasUnresolvedPronoun(List<Clause> clauses) {
    List<Token> tokens = clauses.stream().flatMap(clause -> clause.tokens().stream()).toList();
    int topicWeight = 0;
    boolean hasPronoun = false;
    for (Token token : tokens) {
      if (topicWeight < 2 && (token.hasText("these") || token.hasText("those"))) {
        return true;
      }
      hasPronoun |= topicWeight < 2 && isPronoun(token);
      if (token.isName() || token.hasCue(Cue.PROCESS_TERM)) {
        topicWeight += 2;
      } else if (!token.isPunctuation() && token.cues() == 0 && token.text().length() > 1) {
        topicWeight++;
      }
    }
    Token head = clauses.getFirst().getHead();
    return hasPronoun
        && (topicWeight < 3 || (isPronoun(head) && head.form() != Token.Form.CHINESE));
  }

  private static boolean isPronoun(Token token) {
    return token.hasCue(Cue.ANAPHOR) && !token.hasText("there") && !token.hasText("这里");
  }

  /// Counts the content words of `clauses`. A name, or a foreign word in Chinese, counts as two,
  /// and a Chinese character as half.
  static int countContentWords(List<Clause> clauses) {
    int halfWordCount = 0;
    for (Clause clause : clauses) {
      int wordWeight = clause.hasAnyCue(Cue.PERMANENCE_CUES | Cue.NOT.toMask()) ? 3 : 2;
      boolean chinese = clause.isChinese();
      for (Token token : clause.tokens()) {
        if (token.isName() || (chinese && token.form() == Token.Form.WORD && token.cues() == 0)) {
          halfWordCount += clause.tokens().size() > 1 ? 4 : 2;
        } else if (!token.isPunctuation() && (token.cues() == 0 || token.hasAnyCue(CONTENT_CUES))) {
          halfWordCount += token.text().length() == 1 ? 1 : wordWeight;
        }
      }
    }
    return halfWordCount / 2;
  }
}
