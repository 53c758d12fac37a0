package dev.carryover.rules.extract;

import dev.carryover.Entry;
import dev.carryover.Kind;
import dev.carryover.Note;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.Tokenizer;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Proposal;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Extracts a decision from the agent's question and the user's answer to it.
public final class ApprovalExtractor {
  private static final int MAX_QUESTION_LENGTH = 200;
  private static final int MAX_ANSWER_LENGTH = 160;

  private static final Pattern OPTION_NUMBER = Pattern.compile("(?i)^(?:option )?[a-d1-9][:.)] ");
  private static final Pattern CONSENT =
      Pattern.compile(
          "(?i)(?:y|yes|yeah|yep|sure|ok|okay|agreed|好的?|是的?|可以|对)(?:,? please)?[.!。！]?");

  /// Matches a question or an answer about the progress of the current task.
  private static final Pattern WORKFLOW_WORDING =
      Pattern.compile(
          "(?i)\\b(?:proceed|continue|next|first|ready|looks? (?:good|right)|want me|like me|skip|cancel)\\b|继续");

  private ApprovalExtractor() {}

  /// Returns the decisions whose answer is among the new turns of `extraction`.
  public static List<Proposal> extractDecisions(Extraction extraction) {
    List<Proposal> proposals = new ArrayList<>();
    Entry previous =
        extraction.precedingTurns().isEmpty() ? null : extraction.precedingTurns().getLast();
    for (Entry entry : extraction.turns()) {
      if (previous != null && entry.turn().role() == Role.USER) {
        proposeDecision(previous.turn(), entry).ifPresent(proposals::add);
      }
      previous = entry;
    }
    return proposals;
  }

  private static Optional<Proposal> proposeDecision(Turn agentTurn, Entry answerEntry) {
    String answer = extractAnswer(answerEntry.turn());
    if (agentTurn.role() != Role.ASSISTANT
        || answer.isEmpty()
        || answer.length() > MAX_ANSWER_LENGTH) {
      return Optional.empty();
    }
    String question = findQuestion(agentTurn);
    List<Clause> clauses = Clause.splitTokens(Tokenizer.tokenize(question + " " + answer));
    boolean permanent = clauses.stream().anyMatch(clause -> clause.hasAnyCue(Cue.PERMANENCE_CUES));
    // A reply's closing question is nearly always an offer of the next step.
    boolean answered =
        agentTurn.act() == Turn.Act.QUESTION
            ? answerEntry.turn().act() != Turn.Act.PROMPT
            : permanent && CONSENT.matcher(answer).matches();
    if (question.isEmpty()
        || !answered
        || SelfContainment.countContentWords(Clause.splitTokens(Tokenizer.tokenize(question))) < 2
        || (!permanent && WORKFLOW_WORDING.matcher(question + " " + answer).find())
        || clauses.stream().anyMatch(ApprovalExtractor::refersToSession)) {
      return Optional.empty();
    }
    Note note =
        Note.of(
                "Asked \"%s\", the user answered: %s"
                    .formatted(question, Texts.collapseWhitespace(answer)))
            .withKind(Kind.DECISION);
    if (permanent || clauses.stream().anyMatch(ApprovalExtractor::namesKnownTool)) {
      return Optional.of(Proposal.sure(note, answerEntry, answerEntry.text()));
    }
    return clauses.stream().anyMatch(clause -> clause.hasName() || clause.hasProcessTerm())
        ? Optional.of(Proposal.guess(note, answerEntry, answerEntry.text()))
        : Optional.empty();
  }

  /// Returns what the user typed, or the first sentence of each selected option.
  private static String extractAnswer(Turn answer) {
    return answer.act() != Turn.Act.APPROVAL
        ? answer.text().strip()
        : answer
            .text()
            .lines()
            .map(option -> OPTION_NUMBER.matcher(option).replaceFirst(""))
            .flatMap(option -> Texts.splitSentences(option).stream().limit(1))
            .map(String::strip)
            .collect(Collectors.joining("; "));
  }

  /// Returns the question that `agentTurn` asks, or an empty string.
  private static String findQuestion(Turn agentTurn) {
    List<String> sentences = Texts.splitSentences(agentTurn.text().strip());
    List<String> questions =
        (agentTurn.act() == Turn.Act.QUESTION
                ? sentences.stream()
                : sentences.reversed().stream().limit(1))
            .map(String::strip)
            .filter(sentence -> sentence.endsWith("?") || sentence.endsWith("？"))
            .toList();
    return questions.size() == 1 && questions.getFirst().length() <= MAX_QUESTION_LENGTH
        ? questions.getFirst()
        : "";
  }

  private static boolean refersToSession(Clause clause) {
    return clause.hasAnyCue(Cue.ANAPHOR, Cue.THIS_TURN, Cue.NOW) || clause.hasWord("option");
  }

  /// The choice of a tool lasts, whereas most other answers only shape the current change.
  private static boolean namesKnownTool(Clause clause) {
    return clause.tokens().stream()
        .anyMatch(token -> token.category() != null && token.category().projectWide());
  }
}
