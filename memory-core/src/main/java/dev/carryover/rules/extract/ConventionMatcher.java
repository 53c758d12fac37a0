package dev.carryover.rules.extract;

import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.NameCategory;
import dev.carryover.rules.lexicon.Token;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// Matches a general statement about how the work is done, which needs no word for "always": a
/// prohibition, an obligation or a choice of tool.
final class ConventionMatcher {
  private static final int MAX_PASSAGE_LENGTH = 200;
  private static final Set<String> REPLY_VERBS =
      Set.of("answer", "reply", "respond", "talk", "speak", "回答", "回复", "对话", "交流");
  private static final Set<String> PROHIBITIONS = Set.of("do_not", "avoid", "不要", "别");

  /// A prohibition of any other task verb, such as "don't refactor", limits the current task.
  private static final Set<String> HABITUAL_VERBS = Set.of("commit", "push", "merge", "add", "put");

  private ConventionMatcher() {}

  static boolean matchesClause(Clause clause, Passage passage) {
    boolean situational =
        passage.hasCue(Cue.UI_TERM, Cue.THIS_TURN, Cue.HEDGE)
            || passage.isAttachedToTask()
            || !isMainClause(clause, passage)
            || passage.getClauses().getFirst().getHead().hasText("if")
            || (passage.hasCue(Cue.PAST, Cue.REQUEST) && !clause.isChinese())
            || passage.getLength() > MAX_PASSAGE_LENGTH
            || clause.hasAnyCue(Cue.ANAPHOR, Cue.FAILURE, Cue.IDIOM);
    return !situational
        && (isProhibition(clause)
            || isObligation(clause)
            || isPrecondition(clause)
            || isToolChoice(clause, passage)
            || isReplyLanguage(clause));
  }

  /// After another assertion, a clause explains or corrects it, and sets no rule by itself.
  private static boolean isMainClause(Clause clause, Passage passage) {
    return clause.isChinese()
        || passage.getClauses().stream()
            .takeWhile(other -> !other.equals(clause))
            .allMatch(Clause::isIntroductory);
  }

  /// Matches "don't commit dist/", "we don't use classes" and "no emoji in commit messages".
  private static boolean isProhibition(Clause clause) {
    boolean hasTeamSubject = clause.getHead().hasAnyCue(Cue.WE, Cue.THIS_PROJECT);
    List<Token> predicate = getPredicate(clause);
    if (predicate.size() < 3 || clause.getHead().hasCue(Cue.I)) {
      return false;
    }
    Token negation = predicate.getFirst();
    Token verb = predicate.get(1);
    if (negation.hasText("no")) {
      return !verb.hasAnyCue(Cue.NEED, Cue.WE, Cue.I, Cue.YOU)
          && predicate.size() <= 8
          && clause.hasProcessTerm()
          && clause.hasWord("in")
          && !clause.hasAnyCue(Cue.THE, Cue.BE, Cue.STATIVE_VERB);
    }
    if (negation.hasText("stop")) {
      return verb.hasText("using") && !isAboutCurrentTask(clause);
    }
    boolean general =
        clause.hasProcessTerm()
            || clause.hasCue(Cue.THIS_PROJECT)
            || (verb.hasCue(Cue.USE) && (hasTeamSubject || clause.hasName()));
    boolean taskSpecific =
        isAboutCurrentTask(clause)
            || verb.hasAnyCue(Cue.WANT, Cue.NEED, Cue.MUST, Cue.AUXILIARY)
            || verb.hasText("bother")
            || clause.getLastToken().hasCue(Cue.ALSO)
            || (predicate.size() == 3 && !clause.hasName() && !hasTeamSubject)
            || (verb.hasAnyCue(Cue.TASK_VERB, Cue.PRACTICE_VERB)
                && !HABITUAL_VERBS.contains(verb.text()));
    return PROHIBITIONS.contains(negation.text()) && general && !taskSpecific;
  }

  /// Matches "don't push the branch" and "avoid a regex here".
  private static boolean isAboutCurrentTask(Clause clause) {
    return !clause.hasName()
        && !clause.hasAnyCue(Cue.WE, Cue.EVERY)
        && (clause.getLastToken().hasText("here")
            || (clause.hasCue(Cue.THE) && !clause.hasAnyCue(Cue.PREPOSITION, Cue.WHEN)));
  }

  /// Matches "every PR needs a test", "migrations must be reversible" and "we must not commit
  /// plans", but not "we should add tests" or "all tests must pass".
  private static boolean isObligation(Clause clause) {
    Token head = clause.getHead();
    if (!clause.hasProcessTerm() || clause.hasCue(Cue.NOW) || clause.hasWord("pass")) {
      return false;
    }
    if (head.hasAnyCue(Cue.WE, Cue.YOU)) {
      return clause.hasWord("must_not") || clause.hasWord("should_not");
    }
    boolean universal =
        head.hasCue(Cue.EVERY)
            || (head.hasCue(Cue.PROCESS_TERM) && head.text().endsWith("s"))
            || head.hasText("commit");
    return universal && (clause.hasAnyCue(Cue.MODAL_CUES) || clause.hasWord("needs"));
  }

  /// Matches "run the linter before committing".
  private static boolean isPrecondition(Clause clause) {
    List<Token> tokens = clause.tokens();
    return clause.getHead().hasAnyCue(Cue.PRACTICE_VERB, Cue.ENSURE)
        && IntStream.range(1, tokens.size())
            .anyMatch(index ->
                tokens.get(index - 1).hasText("before")
                    && tokens.get(index).hasCue(Cue.PROCESS_TERM)
                    && tokens.get(index).text().endsWith("ing"));
  }

  /// Matches "use pnpm", "we use Stripe", "use Biome instead of ESLint" and "I prefer X over Y".
  private static boolean isToolChoice(Clause clause, Passage passage) {
    List<Token> predicate = getPredicate(clause);
    if (predicate.size() < 2) {
      return false;
    }
    Token verb = predicate.getFirst();
    Token object = predicate.get(1);
    boolean hasContrast = passage.hasCue(Cue.NOT, Cue.INSTEAD_OF) || clause.hasWord("over");
    if (object.hasAnyCue(Cue.THE, Cue.A)) {
      return false;
    }
    if (verb.hasText("prefer")) {
      return hasContrast || clause.hasCue(Cue.PROCESS_TERM);
    }
    if (!verb.hasCue(Cue.USE) || verb.hasText("used") || clause.getHead().hasCue(Cue.I)) {
      return false;
    }
    // "Use json" answers a question, but a project has one package manager.
    NameCategory category = object.category();
    return clause.getHead().hasAnyCue(Cue.WE, Cue.THIS_PROJECT)
        || (category != null
            && ((hasContrast && !clause.hasCue(Cue.THE))
                || (category.projectWide() && predicate.size() <= 5)));
  }

  /// Matches "reply in French".
  private static boolean isReplyLanguage(Clause clause) {
    return clause.getHead().hasAnyCue(Cue.USE, Cue.PRACTICE_VERB)
        && REPLY_VERBS.stream().anyMatch(clause::hasWord)
        && clause.tokens().stream()
            .map(Token::category)
            .anyMatch(category -> category != null && category.id().equals("english"));
  }

  /// Returns the tokens from the head on, without a subject such as "we" or "this project".
  private static List<Token> getPredicate(Clause clause) {
    return clause.tokens().stream()
        .skip(clause.getHeadIndex())
        .dropWhile(token -> token.hasAnyCue(Cue.WE, Cue.I, Cue.THIS_PROJECT))
        .toList();
  }
}
