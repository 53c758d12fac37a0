package dev.carryover.internal.inject;

import dev.carryover.Entry;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.text.Analyzer;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.TermOverlap;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringTokenizer;

/// Finds the user's statements about one identifier in the turns of a session. The discussion
/// starts where the user names it, and continues while the turns stay on its subject.
final class StatementFinder {
  /// The sentences of `entry` that state something, as opposed to questions and mere requests.
  record Statement(Entry entry, String text) {}

  /// The number of consecutive user turns on another subject that end the discussion.
  private static final int MAX_UNRELATED_TURNS = 3;

  /// Of a longer turn, only the sentences that name the identifier and those after them are quoted.
  private static final int MAX_SHORT_TURN_LENGTH = 400;

  /// A longer turn is mostly pasted text.
  private static final int MAX_TURN_LENGTH = 2_000;

  private static final int MIN_STATEMENT_TERMS = 3;
  private static final int MIN_SHARED_TERMS = 2;

  /// Words that may precede the verb of a request.
  private static final Set<String> INTERJECTIONS =
      Set.of(
          "ok", "okay", "yes", "no", "now", "and", "also", "then", "so", "but", "just", "please",
          "let", "lets", "s", "first", "next", "great", "thanks", "i", "we", "need", "want", "to");

  /// The first words of a question, and of an order that is finished once it is carried out.
  private static final Set<String> REQUEST_WORDS =
      Set.of(
          "can",
          "could",
          "would",
          "what",
          "why",
          "how",
          "where",
          "which",
          "is",
          "are",
          "does",
          "look",
          "take",
          "check",
          "review",
          "read",
          "show",
          "explain",
          "tell",
          "find",
          "investigate",
          "run",
          "try",
          "open",
          "commit",
          "push",
          "merge",
          "fix",
          "update",
          "create",
          "add",
          "write",
          "implement",
          "refactor",
          "remove",
          "delete",
          "go",
          "continue",
          "help",
          "start");

  /// The first words of a request that can amend an earlier decision.
  private static final Set<String> AMENDMENT_VERBS = Set.of("update", "fix", "refactor");

  /// Words with which such a request states the new behaviour.
  private static final List<String> OUTCOME_MARKERS = List.of(" so ", " should ", " instead");

  private static final List<String> CHINESE_REQUEST_PREFIXES = List.of("请", "帮", "看", "检查", "为什么");

  private final String identifier;
  private final Set<String> subjectTerms = new HashSet<>();

  StatementFinder(String identifier) {
    this.identifier = identifier.toLowerCase(Locale.ROOT);
    subjectTerms.addAll(Analyzer.extractTerms(identifier));
  }

  /// Returns the statements among `entries`, in their order.
  List<Statement> findStatements(List<Entry> entries) {
    List<Statement> statements = new ArrayList<>();
    int unrelatedTurnCount = MAX_UNRELATED_TURNS;
    String reply = "";
    for (Entry entry : entries) {
      if (entry.turn().role() == Role.ASSISTANT) {
        reply = entry.text();
      } else if (entry.turn().role() == Role.USER
          && entry.turn().act() != Turn.Act.APPROVAL
          && entry.text().length() <= MAX_TURN_LENGTH) {
        String text = MarkupStripper.stripPastedContent(entry.text());
        Set<String> terms = Analyzer.extractDistinctTerms(text);
        boolean isOpen = unrelatedTurnCount < MAX_UNRELATED_TURNS;
        boolean isRelated =
            namesIdentifier(text)
                || (unrelatedTurnCount == 0 && answersQuestion(terms, reply))
                || (isOpen
                    && (namesIdentifier(reply)
                        || TermOverlap.countSharedTerms(terms, subjectTerms) >= MIN_SHARED_TERMS));
        String statementText = isRelated ? selectSentences(text) : "";
        // A request often names a file only as the location of other work.
        boolean continuesDiscussion =
            isRelated && (isOpen || !statementText.isEmpty() || !identifier.contains("."));
        unrelatedTurnCount = continuesDiscussion ? 0 : unrelatedTurnCount + 1;
        if (!statementText.isEmpty()) {
          statements.add(new Statement(entry, statementText));
          subjectTerms.addAll(Analyzer.extractTerms(statementText));
        }
      }
    }
    return statements;
  }

  /// Returns true if `reply` ends with a question that shares one of `terms`.
  private static boolean answersQuestion(Set<String> terms, String reply) {
    String text = reply.strip();
    return (text.endsWith("?") || text.endsWith("？"))
        && TermOverlap.countSharedTerms(
                terms, Analyzer.extractDistinctTerms(Texts.splitSentences(text).getLast()))
            > 0;
  }

  private boolean namesIdentifier(String text) {
    String lowerCaseText = text.toLowerCase(Locale.ROOT);
    int offset = lowerCaseText.indexOf(identifier);
    while (offset > 0 && isAsciiLetter(lowerCaseText.charAt(offset - 1))) {
      offset = lowerCaseText.indexOf(identifier, offset + 1);
    }
    return offset >= 0;
  }

  private static boolean isAsciiLetter(char c) {
    return c >= 'a' && c <= 'z';
  }

  private String selectSentences(String text) {
    StringBuilder selected = new StringBuilder();
    boolean followsIdentifier = false;
    for (String sentence : Texts.splitSentences(text)) {
      boolean isAboutIdentifier = followsIdentifier || namesIdentifier(sentence);
      if ((isAboutIdentifier || text.length() <= MAX_SHORT_TURN_LENGTH)
          && selected.length() + sentence.length() <= MAX_SHORT_TURN_LENGTH
          && isStatement(sentence.strip())) {
        selected.append(sentence);
      }
      followsIdentifier = namesIdentifier(sentence);
    }
    return Texts.collapseWhitespace(selected.toString());
  }

  private boolean isStatement(String sentence) {
    if (sentence.contains("?")
        || sentence.contains("？")
        || sentence.startsWith(">")
        || sentence.startsWith("+")
        || sentence.endsWith(";")
        || sentence.endsWith("{")
        || CHINESE_REQUEST_PREFIXES.stream().anyMatch(sentence::startsWith)
        || Analyzer.extractTerms(sentence).size() < MIN_STATEMENT_TERMS) {
      return false;
    }
    StringTokenizer words = new StringTokenizer(sentence.toLowerCase(Locale.ROOT), " ,.!:'’-");
    String word = "";
    while (words.hasMoreTokens() && (word.isEmpty() || INTERJECTIONS.contains(word))) {
      word = words.nextToken();
    }
    return !REQUEST_WORDS.contains(word)
        || (AMENDMENT_VERBS.contains(word) && namesIdentifier(sentence) && statesOutcome(sentence));
  }

  /// Returns true for "… so the cap is 25%" and "… to 25%".
  private static boolean statesOutcome(String request) {
    int valueOffset = request.lastIndexOf(" to ") + " to ".length();
    return OUTCOME_MARKERS.stream().anyMatch(request::contains)
        || (request.contains(" to ") && Character.isDigit(request.charAt(valueOffset)));
  }
}
