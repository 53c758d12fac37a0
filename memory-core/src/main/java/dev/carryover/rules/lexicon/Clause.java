package dev.carryover.rules.lexicon;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// The tokens between two punctuation marks.
///
/// @param tokens never empty; excludes the terminator
/// @param cues the union of the tokens' cue masks
/// @param terminator the punctuation mark that ends the clause, or an empty string
/// @param end the offset in the text after the terminator
public record Clause(List<Token> tokens, long cues, String terminator, int end) {
  public static final long NEGATION_CUES =
      Cue.maskOf(Cue.NOT, Cue.NEVER, Cue.NO_LONGER, Cue.INSTEAD_OF, Cue.WITHOUT);

  /// A parenthesis or quotation mark that is not closed within this many tokens is ignored.
  private static final int MAX_ENCLOSED_TOKENS = 60;

  private static final long FILLER_CUES = Cue.maskOf(Cue.FILLER, Cue.AND, Cue.ALSO, Cue.NOW);
  private static final long SUBJECT_CUES =
      Cue.maskOf(Cue.WE, Cue.I, Cue.YOU, Cue.ANAPHOR, Cue.THE, Cue.A);
  private static final long QUESTION_VERB_CUES =
      Cue.maskOf(Cue.BE, Cue.AUXILIARY, Cue.SHOULD, Cue.CAN);
  private static final Set<String> QUESTION_VERBS =
      Set.of("did", "did_not", "does_not", "was", "were", "would", "could");
  private static final long REQUEST_CUES = Cue.maskOf(Cue.REQUEST, Cue.LETS);

  /// Splits `tokens` at punctuation outside parentheses and quotation marks, and before an "and"
  /// that starts a request or another step.
  public static List<Clause> splitTokens(List<Token> tokens) {
    List<Clause> clauses = new ArrayList<>();
    int startIndex = 0;
    int closingIndex = 0;
    for (int index = 0; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      if (token.hasText("(") || (token.hasText("\"") && (index > closingIndex || index == 0))) {
        closingIndex = Math.max(closingIndex, findClosingDelimiterIndex(tokens, index));
      } else if (index >= closingIndex
          && token.isPunctuation()
          && ",;:.?!".contains(token.text())) {
        addIfNotEmpty(clauses, tokens.subList(startIndex, index), token.text(), token.end());
        startIndex = index + 1;
      } else if (index >= closingIndex && index > startIndex + 2 && isStepBoundary(tokens, index)) {
        addIfNotEmpty(clauses, tokens.subList(startIndex, index), "", tokens.get(index - 1).end());
        startIndex = index;
      }
    }
    if (startIndex < tokens.size()) {
      addIfNotEmpty(clauses, tokens.subList(startIndex, tokens.size()), "", tokens.getLast().end());
    }
    return clauses;
  }

  private static int findClosingDelimiterIndex(List<Token> tokens, int openingIndex) {
    for (int index = openingIndex + 1;
        index < Math.min(tokens.size(), openingIndex + MAX_ENCLOSED_TOKENS);
        index++) {
      if (tokens.get(index).hasText(tokens.get(openingIndex).hasText("(") ? ")" : "\"")) {
        return index;
      }
    }
    return openingIndex;
  }

  private static boolean isStepBoundary(List<Token> tokens, int index) {
    if (!tokens.get(index).hasCue(Cue.AND) || index + 2 >= tokens.size()) {
      return false;
    }
    Token next = tokens.get(index + 1);
    return next.hasAnyCue(
            REQUEST_CUES | Cue.maskOf(Cue.NEVER, Cue.ALWAYS, Cue.FROM_NOW_ON, Cue.REMEMBER))
        || (next.hasAnyCue(FILLER_CUES) && tokens.get(index + 2).hasCue(Cue.TASK_VERB))
        || next.hasText("fix");
  }

  private static void addIfNotEmpty(
      List<Clause> clauses, List<Token> tokens, String terminator, int end) {
    if (!tokens.isEmpty()) {
      clauses.add(of(tokens, terminator, end));
    }
  }

  private static Clause of(List<Token> tokens, String terminator, int end) {
    long cues = 0;
    for (Token token : tokens) {
      cues |= token.cues();
    }
    return new Clause(tokens, cues, terminator, end);
  }

  /// Returns this clause without the tokens before `index`.
  public Clause withTokensFrom(int index) {
    return of(tokens.subList(index, tokens.size()), terminator, end);
  }

  public boolean hasCue(Cue cue) {
    return hasAnyCue(cue.toMask());
  }

  public boolean hasAnyCue(long mask) {
    return (cues & mask) != 0;
  }

  public boolean hasAnyCue(Cue... expectedCues) {
    return hasAnyCue(Cue.maskOf(expectedCues));
  }

  public int getStartOffset() {
    return tokens.getFirst().start();
  }

  /// Returns the index of the first token that is not a filler such as "ok", "and" or "also".
  public int getHeadIndex() {
    int index = 0;
    while (index < tokens.size() - 1
        && tokens.get(index).hasAnyCue(FILLER_CUES)
        && !tokens.get(index).hasText("just")) {
      index++;
    }
    return index;
  }

  public Token getHead() {
    return tokens.get(getHeadIndex());
  }

  public Token getLastToken() {
    return tokens.getLast();
  }

  public boolean isChinese() {
    for (Token token : tokens) {
      if (token.form() == Token.Form.CHINESE) {
        return true;
      }
    }
    return false;
  }

  public boolean hasWord(String word) {
    return tokens.stream().anyMatch(token -> token.hasText(word));
  }

  /// Returns true if the clause mentions the development process. "Commit" counts, although its cue
  /// is that of a verb.
  public boolean hasProcessTerm() {
    return hasCue(Cue.PROCESS_TERM) || hasWord("commit");
  }

  public boolean hasName() {
    for (Token token : tokens) {
      if (token.isName()) {
        return true;
      }
    }
    return false;
  }

  /// Returns true if the clause has no content: "ok", "no", "great, thanks".
  public boolean isFiller() {
    Token head = getHead();
    return getHeadIndex() == tokens.size() - 1
        && (head.hasAnyCue(FILLER_CUES | Cue.IDIOM.toMask())
            || head.hasText("no")
            || head.hasText("wait")
            || head.hasText("不")
            || head.hasText("不是"));
  }

  /// Returns true if the clause only qualifies the next one: "before you commit", "for logs".
  public boolean isIntroductory() {
    return getHead().hasAnyCue(Cue.WHEN, Cue.PREPOSITION, Cue.EACH_TIME)
        || (isChinese() && getLastToken().hasCue(Cue.WHEN));
  }

  /// Returns true if the clause has the form of a question, regardless of its terminator. A polite
  /// request is not a question.
  public boolean isQuestion() {
    int index = getHeadIndex();
    Token head = tokens.get(index);
    if (head.hasCue(Cue.REQUEST)) {
      return false;
    }
    if (isChinese()) {
      return getLastToken().hasCue(Cue.QUESTION_PARTICLE)
          || (hasCue(Cue.QUESTION_WORD)
              && !hasAnyCue(NEGATION_CUES | Cue.maskOf(Cue.ALWAYS, Cue.FROM_NOW_ON, Cue.EVERY)));
    }
    boolean verbFirst = head.hasAnyCue(QUESTION_VERB_CUES) || QUESTION_VERBS.contains(head.text());
    int subjectIndex =
        index + 1 < tokens.size() && tokens.get(index + 1).hasText("not") ? index + 2 : index + 1;
    boolean imperative =
        head.hasText("do")
            && subjectIndex < tokens.size()
            && !tokens.get(subjectIndex).hasAnyCue(Cue.WE, Cue.I, Cue.YOU);
    return (head.hasCue(Cue.QUESTION_WORD)
            && !head.hasText("which")
            && !(subjectIndex < tokens.size() && tokens.get(subjectIndex).hasAnyCue(Cue.WE, Cue.I)))
        || (verbFirst
            && !imperative
            && subjectIndex < tokens.size()
            && tokens.get(subjectIndex).hasAnyCue(SUBJECT_CUES));
  }
}
