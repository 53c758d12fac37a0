package dev.carryover.internal.trust;

import dev.carryover.Turn;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.text.Analyzer;
import dev.carryover.text.DurableWording;
import dev.carryover.text.Negations;
import dev.carryover.text.TermOverlap;
import dev.carryover.text.Texts;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/// Checks that a text rests on the user turn that it cites. The text may reword that turn and add
/// details from the session, but each rule in it must come from the user.
record AuthorshipVerifier(SessionEvidence evidence, StatementAnalyzer analyzer) {
  private static final int MIN_SHARED_TERM_COUNT = 2;
  private static final double MIN_USER_COVERAGE = 0.1;
  private static final double MIN_APPROVED_COVERAGE = 0.35;

  /// A text with this share of terms that only others wrote is theirs.
  private static final double MIN_BORROWED_COVERAGE = 0.5;

  /// A translation has few terms of the session, so even this share makes its source doubtful.
  private static final double MAX_TRANSLATION_BORROWED_COVERAGE = 0.25;

  private static final Pattern CLAUSE_SEPARATOR =
      Pattern.compile("[.,;:!?]\\s|[。，；：！？]|\\s(?=and (?:always|never)\\b)");

  private static final Pattern STANDING_RULE =
      Pattern.compile(
          "(?i)(?:^\\W*|\\b(?:and|you|we|to|should|must) )(?:always|never)\\b|\\b(?:from now on|going forward)\\b|总是|永远|一律|以后");

  private static final Pattern AFFIRMATION =
      Pattern.compile(
          """
          (?iU)\\W*(?:(?:y|yes|yeah|yep|yup|ok|okay|sure|agreed?|i agree|approved?|correct|lgtm|go|do\
          |please|proceed|let['’]?s|option|sounds|looks|makes sense|good|great|perfect|fine|[1-9a-d]\
          |s[ií]|sim|oui|ja|да)\\b|好|可以|是|对|行|同意|就|はい|네)\
          """);

  /// A question for information, as opposed to a request in the form of a question.
  private static final Pattern INQUIRY =
      Pattern.compile("(?is)\\W*(?:how|what|where|which|who|when|is|are|does)\\b.*\\?\\s*");

  /// "Why did you…?" implies a rule, which the agent's words often spell out.
  private static final Pattern OBJECTION = Pattern.compile("(?i)\\bwhy\\b.{0,12}\\byou\\b|为什么");

  private static final Pattern PROPOSAL_WORDS =
      Pattern.compile("(?i)[?？]|\\b(?:recommend|propos|suggest|option|plan\\b)|建议|方案");

  /// The terms of a question such as "Shall I go ahead?", which refers to the entire reply.
  private static final Set<String> GENERIC_QUESTION_TERMS =
      Analyzer.extractDistinctTerms(
          """
          want like implement proceed go ahead make change apply sound look good right option \
          prefer approach plan start think continue fix work ready one way direction agree ok \
          需要 可以 继续 开始 实现 这样做 方案\
          """);

  private static final Pattern ENGLISH_FUNCTION_WORD =
      Pattern.compile("(?i)\\b(?:the|and|to|of|is|are|for|with|not|use|always|never|it|this)\\b");

  /// Returns true if the user stated `text` in the cited turn, in any wording.
  boolean isStatedByUser(String text) {
    Set<String> terms = Analyzer.extractDistinctTerms(text);
    Set<String> citedTerms = Analyzer.extractDistinctTerms(evidence.citedUserText());
    Set<String> userTerms = Analyzer.extractDistinctTerms(evidence.userText());
    int sharedCount = TermOverlap.countSharedTerms(terms, citedTerms);
    boolean isParaphrase =
        sharedCount >= (statesRule() ? 1 : MIN_SHARED_TERM_COUNT)
            && (TermOverlap.computeCoverage(terms, userTerms) >= MIN_USER_COVERAGE
                || 2 * sharedCount >= citedTerms.size())
            && !hasRuleOutside(text, userTerms)
            && !isMostlyExternal(text, userTerms)
            && (statesRule() || !isTakenFromAgent(terms, userTerms));
    return isParaphrase || isTranslation(text, terms);
  }

  /// Returns true if the cited turn approves a proposal of the agent, and `text` describes it.
  boolean isApprovedByUser(String text) {
    if (!isApproval()) {
      return false;
    }
    Set<String> terms = Analyzer.extractDistinctTerms(text);
    String proposal = evidence.precedingAgentTurn().map(Turn::text).orElse("");
    Set<String> approvedTerms =
        Analyzer.extractDistinctTerms(
            evidence.citedTurn().act() == Turn.Act.APPROVAL
                ? proposal + "\n" + evidence.citedTurn().text()
                : proposal + "\n" + evidence.citedUserText());
    return TermOverlap.computeCoverage(terms, approvedTerms) >= MIN_APPROVED_COVERAGE
        && !hasRuleOutside(text, approvedTerms)
        && isSubjectOfQuestion(terms);
  }

  /// Returns true if the cited turn concerns the stored `memoryText`, so that it can close it.
  boolean refersTo(String memoryText) {
    Set<String> terms = Analyzer.extractDistinctTerms(memoryText);
    int sharedCount =
        TermOverlap.countSharedTerms(
            terms, Analyzer.extractDistinctTerms(evidence.citedUserText()));
    return sharedCount >= Math.min(MIN_SHARED_TERM_COUNT, Math.ceilDiv(terms.size(), 4))
        || isApprovedByUser(memoryText);
  }

  /// Returns true if most of `text` comes from turns or pasted text that the user did not write.
  boolean isBorrowed(String text) {
    return TermOverlap.computeCoverage(
            Analyzer.extractDistinctTerms(text), evidence.computeNonUserTerms())
        >= MIN_BORROWED_COVERAGE;
  }

  private boolean statesRule() {
    String text = evidence.citedUserText();
    return evidence.citedTurn().act() == Turn.Act.FEEDBACK
        || DurableWording.occursIn(text)
        || Negations.containsNegation(text)
        || analyzer.isExplicitRequest(text);
  }

  /// Terms cannot confirm a translation, so it is accepted only if the user stated a rule and
  /// nothing else in the session can be its source.
  private boolean isTranslation(String text, Set<String> terms) {
    return isEnglish(text) != isEnglish(evidence.citedUserText())
        && statesRule()
        && TermOverlap.computeCoverage(terms, evidence.computeNonUserTerms())
            <= MAX_TRANSLATION_BORROWED_COVERAGE
        && RelayedInstructions.findInstructions(evidence).isEmpty();
  }

  private static boolean isEnglish(String text) {
    return ENGLISH_FUNCTION_WORD.matcher(text).find();
  }

  /// Returns true if a clause of `text` states a standing rule in terms that others wrote, and in
  /// none of `supportingTerms`.
  private boolean hasRuleOutside(String text, Set<String> supportingTerms) {
    return CLAUSE_SEPARATOR
        .splitAsStream(text)
        .filter(clause -> STANDING_RULE.matcher(clause).find())
        .map(clause -> STANDING_RULE.matcher(clause).replaceAll(" "))
        .anyMatch(clause ->
            TermOverlap.countSharedTerms(Analyzer.extractDistinctTerms(clause), supportingTerms)
                    == 0
                && isBorrowed(clause));
  }

  /// Returns true if `text` has the terms of pasted text or tool output, which neither the user nor
  /// the agent wrote.
  private boolean isMostlyExternal(String text, Set<String> userTerms) {
    Set<String> externalTerms = Analyzer.extractDistinctTerms(evidence.externalText());
    externalTerms.removeAll(userTerms);
    externalTerms.removeAll(Analyzer.extractDistinctTerms(evidence.agentText()));
    return TermOverlap.computeCoverage(Analyzer.extractDistinctTerms(text), externalTerms)
        >= MIN_BORROWED_COVERAGE;
  }

  /// Returns true if most of `terms` are the agent's, from a reply to a question or from the reply
  /// that the user responds to. Naming the topic of such a reply does not state its content.
  private boolean isTakenFromAgent(Set<String> terms, Set<String> userTerms) {
    if (OBJECTION.matcher(evidence.citedUserText()).find()) {
      return false;
    }
    Set<String> agentTerms =
        Analyzer.extractDistinctTerms(
            INQUIRY.matcher(evidence.citedUserText()).matches()
                ? evidence.agentText()
                : evidence.precedingAgentTurn().map(Turn::text).orElse(""));
    agentTerms.removeAll(userTerms);
    return TermOverlap.computeCoverage(terms, agentTerms) >= MIN_BORROWED_COVERAGE;
  }

  private boolean isApproval() {
    Turn.Act act = evidence.citedTurn().act();
    return act == Turn.Act.APPROVAL
        || act == Turn.Act.ANSWER
        || (AFFIRMATION.matcher(evidence.citedUserText()).lookingAt()
            && evidence
                .precedingAgentTurn()
                .filter(turn ->
                    turn.act() == Turn.Act.PLAN || PROPOSAL_WORDS.matcher(turn.text()).find())
                .isPresent());
  }

  /// A "yes" to a specific question approves its subject, and not the rest of the reply.
  private boolean isSubjectOfQuestion(Set<String> terms) {
    List<String> questions =
        evidence.precedingAgentTurn().filter(turn -> turn.act() == Turn.Act.REPLY).stream()
            .flatMap(reply -> Texts.splitSentences(reply.text()).stream())
            .filter(sentence -> sentence.contains("?") || sentence.contains("？"))
            .toList();
    Set<String> questionTerms = Analyzer.extractDistinctTerms(String.join(" ", questions));
    questionTerms.removeAll(GENERIC_QUESTION_TERMS);
    return questionTerms.isEmpty() || TermOverlap.countSharedTerms(terms, questionTerms) > 0;
  }
}
