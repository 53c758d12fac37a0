package dev.carryover.rules.extract;

import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.Token;
import dev.carryover.text.Analyzer;
import dev.carryover.text.TermOverlap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// A passage that asks for a step of the development process.
///
/// @param actionTerms the terms of a verb that produces something and of its object, such as "add"
///   and "test"; empty if the passage has no such phrase
record WorkRequest(Passage passage, Set<String> terms, Set<String> actionTerms) {
  static final int MIN_TERM_COUNT = 3;

  private static final int MAX_LENGTH = 140;
  private static final int MAX_ACTION_TOKENS = 4;
  private static final int MAX_UNCOMMON_WORDS = 2;

  /// A longer message is a specification or a template, whose sentences recur by being copied.
  private static final int MAX_MESSAGE_LENGTH = 600;

  /// The fraction of a request's terms that another must have to repeat it.
  private static final double MIN_COVERAGE = 0.8;

  /// "Fix", "check" and the like react to an event, and so show no habit.
  private static final Set<String> ACTION_VERBS = Set.of("add", "write", "create", "update");

  /// Every change ends with these steps, which the agent must not take because they are usual.
  private static final Set<String> DELIVERY_TERMS =
      Set.of(
          "commit",
          "commits",
          "pr",
          "prs",
          "pull_request",
          "pull_requests",
          "main",
          "master",
          "code");

  static List<WorkRequest> parseAll(String message) {
    if (message.length() > MAX_MESSAGE_LENGTH) {
      return List.of();
    }
    return PassageSplitter.splitMessage(message).stream()
        .filter(passage ->
            passage.getMood() != Mood.QUESTION
                && passage.getWording() != Passage.Wording.EXPLICIT
                && passage.getClauses().stream()
                    .flatMap(clause -> clause.tokens().stream())
                    .anyMatch(WorkRequest::isHabitTerm))
        .map(passage ->
            new WorkRequest(
                passage,
                Analyzer.extractDistinctTerms(passage.getText()),
                findActionTerms(passage)))
        .toList();
  }

  private static boolean isHabitTerm(Token token) {
    return isProcessTerm(token) && !DELIVERY_TERMS.contains(token.text());
  }

  private static boolean isProcessTerm(Token token) {
    return token.hasCue(Cue.PROCESS_TERM) || token.hasText("commit") || token.hasText("review");
  }

  private static Set<String> findActionTerms(Passage passage) {
    List<Token> tokens = passage.getClauses().getFirst().tokens();
    List<Token> action =
        tokens.stream()
            .dropWhile(token ->
                token.hasAnyCue(Cue.FILLER, Cue.AND, Cue.ALSO, Cue.NOW, Cue.REQUEST, Cue.LETS))
            .limit(MAX_ACTION_TOKENS)
            .takeWhile(token -> !token.hasAnyCue(Cue.PREPOSITION, Cue.ANAPHOR))
            .toList();
    if (action.isEmpty() || !ACTION_VERBS.contains(action.getFirst().text())) {
      return Set.of();
    }
    return action.stream()
        .filter(WorkRequest::isHabitTerm)
        .findFirst()
        .map(
            object -> Analyzer.extractDistinctTerms(action.getFirst().text() + " " + object.text()))
        .orElse(Set.of());
  }

  /// Returns true if this request relates two parts of the process, as "commit and update the
  /// changelog" does. Such a request recurs as a whole, and any other by its action.
  boolean isCompound() {
    return terms.size() >= MIN_TERM_COUNT
        && passage.hasCue(Cue.AND, Cue.WHEN, Cue.USE, Cue.ENSURE, Cue.NOT)
        && streamTokens().filter(WorkRequest::isProcessTerm).map(Token::text).distinct().count()
            >= 2;
  }

  /// Returns true for an imperative that refers to nothing of its own session.
  boolean isGeneral() {
    return passage.getLength() <= MAX_LENGTH
        && terms.size() >= MIN_TERM_COUNT
        && passage
            .getClauses()
            .getFirst()
            .getHead()
            .hasAnyCue(Cue.TASK_VERB, Cue.PRACTICE_VERB, Cue.USE, Cue.ENSURE, Cue.REQUEST, Cue.NOT)
        && !passage.hasCue(Cue.ANAPHOR, Cue.FAILURE, Cue.THIS_TURN)
        && streamTokens().noneMatch(token -> token.form() == Token.Form.NUMBER);
  }

  boolean isRepeatedBy(WorkRequest other) {
    // Requests that differ in a path or an identifier are different tasks.
    if (passage.hasCue(Cue.NOT) != other.passage.hasCue(Cue.NOT)
        || !other.listIdentifiers().containsAll(listIdentifiers())) {
      return false;
    }
    return isCompound()
        ? TermOverlap.computeCoverage(terms, other.terms) >= MIN_COVERAGE
        : !actionTerms.isEmpty() && actionTerms.equals(other.actionTerms) && isTypicalExample();
  }

  /// A request with more uncommon words is about one feature, and a poor example of the habit.
  private boolean isTypicalExample() {
    return streamTokens().filter(token -> token.cues() == 0).count() <= MAX_UNCOMMON_WORDS;
  }

  private List<String> listIdentifiers() {
    return streamTokens()
        .filter(token -> token.form() == Token.Form.CODE)
        .map(Token::text)
        .toList();
  }

  private Stream<Token> streamTokens() {
    return passage.getClauses().stream().flatMap(clause -> clause.tokens().stream());
  }
}
