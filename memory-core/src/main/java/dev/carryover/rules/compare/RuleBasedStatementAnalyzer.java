package dev.carryover.rules.compare;

import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.internal.analysis.CaseSensitiveWords;
import dev.carryover.internal.analysis.Relation;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.rules.lexicon.Clause;
import dev.carryover.rules.lexicon.Cue;
import dev.carryover.rules.lexicon.PastedTextFilter;
import dev.carryover.rules.lexicon.RememberPhrases;
import dev.carryover.rules.lexicon.Tokenizer;
import dev.carryover.rules.lexicon.UserScopePhrases;
import dev.carryover.text.Texts;
import java.util.List;
import java.util.stream.Collectors;

/// Recognizes explicit forms in English and Chinese. It uses no synonyms and no trained model.
public final class RuleBasedStatementAnalyzer implements StatementAnalyzer {
  /// Longer texts are documents, which are only compared for equality.
  private static final int MAX_COMPARED_LENGTH = 1_500;

  /// The fraction of the shorter statement's terms that the other must have to be similar.
  private static final double MIN_OVERLAP = 0.6;

  @Override
  public Kind classifyKind(String text) {
    return KindClassifier.classifyKind(Clause.splitTokens(Tokenizer.tokenize(text)));
  }

  @Override
  public Relation compareStatements(String older, String newer) {
    if (isSameText(older, newer)) {
      return Relation.DUPLICATE;
    }
    if (older.isEmpty() || exceedsMaxLength(older, newer)) {
      return Relation.DISTINCT;
    }
    ParsedStatement olderStatement = ParsedStatement.parse(older);
    ParsedStatement newerStatement = ParsedStatement.parse(newer);
    // The parser ignores letter case, so "-v" and "-V" are one term.
    boolean comparable = !CaseSensitiveWords.hasCaseConflict(older, newer);
    if (comparable
        && hasSameSymbols(older, newer)
        && DuplicateDetector.isDuplicate(olderStatement, newerStatement)) {
      return Relation.DUPLICATE;
    }
    if (comparable
        && isUnconditional(olderStatement, newerStatement)
        && isReplacedBy(olderStatement, olderStatement.isPending(), newerStatement)) {
      return Relation.REPLACES;
    }
    return isSimilar(olderStatement, newerStatement) ? Relation.SIMILAR : Relation.DISTINCT;
  }

  @Override
  public boolean isSupportedBy(String text, String quote) {
    if (exceedsMaxLength(text, quote)) {
      return isSameText(text, quote);
    }
    return QuoteSupportChecker.isSupported(
        ParsedStatement.parse(text), ParsedStatement.parse(quote));
  }

  @Override
  public boolean isRetractedBy(Memory memory, String utterance) {
    // A correction that was stored as a memory must not retract itself.
    if (isSameText(memory.text(), utterance) || exceedsMaxLength(memory.text(), utterance)) {
      return false;
    }
    ParsedStatement olderStatement = ParsedStatement.parse(memory.text());
    ParsedStatement newerStatement = ParsedStatement.parse(utterance);
    if (CaseSensitiveWords.hasCaseConflict(memory.text(), utterance)
        || !isUnconditional(olderStatement, newerStatement)) {
      return false;
    }
    return (!newerStatement.isTentative()
            && RetractionDetector.isRetractedByReferenceOrRestatement(
                olderStatement, newerStatement))
        || (!newerStatement.isOneTurnInstruction()
            && isReplacedBy(olderStatement, memory.kind() == Kind.PENDING, newerStatement));
  }

  @Override
  public boolean isOneTurnInstruction(String text) {
    return ParsedStatement.parse(Texts.truncate(text, MAX_COMPARED_LENGTH)).isOneTurnInstruction();
  }

  @Override
  public String stripPastedText(String message) {
    return PastedTextFilter.extractUserLines(message).stream()
        .filter(line -> !line.insideLongText())
        .map(PastedTextFilter.UserLine::text)
        .collect(Collectors.joining("\n"));
  }

  @Override
  public boolean isExplicitRequest(String message) {
    return Texts.splitSentences(stripPastedText(message)).stream()
        .map(String::strip)
        .anyMatch(sentence ->
            RememberPhrases.findStatement(sentence, sentence).isPresent()
                || Clause.splitTokens(Tokenizer.tokenize(sentence)).stream()
                    .anyMatch(RuleBasedStatementAnalyzer::isExplicitRequestClause));
  }

  @Override
  public boolean statesUserScope(String message) {
    return Texts.splitSentences(stripPastedText(message)).stream()
        .map(sentence -> Clause.splitTokens(Tokenizer.tokenize(sentence)))
        .anyMatch(UserScopePhrases::isUserScoped);
  }

  private static boolean isExplicitRequestClause(Clause clause) {
    return clause.hasAnyCue(Cue.REMEMBER, Cue.FROM_NOW_ON)
        || clause.getHead().hasCue(Cue.NOTE)
        || (clause.hasCue(Cue.RULE) && clause.hasCue(Cue.TASK_VERB));
  }

  /// Returns true if two statements share enough terms to be about one subject.
  private static boolean hasSameSubject(ParsedStatement first, ParsedStatement second) {
    List<Term> firstTerms = first.getTerms();
    List<Term> secondTerms = second.getTerms();
    int sharedWeight = Terms.sumWeights(Terms.intersect(firstTerms, secondTerms));
    int shorterWeight = Math.min(Terms.sumWeights(firstTerms), Terms.sumWeights(secondTerms));
    return sharedWeight >= MIN_OVERLAP * shorterWeight
        && sharedWeight >= Math.clamp(shorterWeight, Terms.WORD_WEIGHT, 2 * Terms.WORD_WEIGHT);
  }

  /// Returns false if `newer` reverses or restricts itself, or is about a third party.
  private static boolean isUnconditional(ParsedStatement older, ParsedStatement newer) {
    return !QualificationDetector.hasQualifyingClause(newer)
        && (!QualificationDetector.hasThirdPersonSubject(newer)
            || QualificationDetector.hasThirdPersonSubject(older));
  }

  private static boolean isReplacedBy(
      ParsedStatement older, boolean pending, ParsedStatement newer) {
    if (pending) {
      return RetractionDetector.isCompletedBy(older, newer);
    }
    if (newer.propositions().isEmpty()
        || newer.isTentative()
        || newer.isPending()
        || isUnconfirmedChange(newer.propositions().getFirst())
        || newer.propositions().stream().skip(1).anyMatch(Proposition::isRestriction)) {
      return false;
    }
    return older
        .findSoleProposition()
        .filter(assertion ->
            RetractionDetector.isRejectedBy(older, assertion, newer)
                || RetractionDetector.isCauseCorrected(older, assertion, newer)
                || RetractionDetector.isProhibitionRevoked(assertion, newer)
                || (RetractionDetector.isRetractedByReferenceOrRestatement(older, newer)
                    && hasSameSubject(older, newer))
                || ValueChangeDetector.isValueChanged(assertion, newer))
        .isPresent();
  }

  /// Returns true for a change that is planned, requested or reported by someone else.
  private static boolean isUnconfirmedChange(Proposition proposition) {
    return proposition.hasCue(Cue.CHANGE, Cue.NO_LONGER)
        && (proposition.hasCue(Cue.WANT, Cue.NEED, Cue.SHOULD, Cue.REPORTING_VERB, Cue.REQUEST)
            || proposition.hasWord("will", "going_to", "gonna", "会", "打算", "准备"));
  }

  private static boolean isSimilar(ParsedStatement older, ParsedStatement newer) {
    List<Term> oldTerms = older.getTerms();
    List<Term> newTerms = newer.getTerms();
    for (Term oldTerm : Terms.filter(oldTerms, term -> term.isValue() && !term.negated())) {
      for (Term newTerm : newTerms) {
        boolean rejected = newTerm.negated() && newTerm.key().equals(oldTerm.key());
        boolean competing =
            newTerm.hasSameCategoryAs(oldTerm)
                && !newTerm.key().equals(oldTerm.key())
                && (hasOnlySharedOrCategorizedTerms(older, newTerms)
                    || hasOnlySharedOrCategorizedTerms(newer, oldTerms));
        if (rejected || competing) {
          return true;
        }
      }
    }
    return hasSameSubject(older, newer);
  }

  /// Returns true if each term of the first proposition is a listed name or is in `otherTerms`.
  private static boolean hasOnlySharedOrCategorizedTerms(
      ParsedStatement statement, List<Term> otherTerms) {
    return Terms.subtract(statement.propositions().getFirst().terms(), otherTerms).stream()
        .allMatch(term -> term.category() != null);
  }

  private static boolean exceedsMaxLength(String first, String second) {
    return Math.max(first.length(), second.length()) > MAX_COMPARED_LENGTH;
  }

  /// The parser drops symbols, so "x < 5" and "x > 5", or "C" and "C++", have the same words.
  private static boolean hasSameSymbols(String older, String newer) {
    String symbols = extractSymbols(newer);
    return extractSymbols(older).equals(symbols)
        || extractSymbols(Texts.splitSentences(older).getFirst()).equals(symbols);
  }

  private static String extractSymbols(String text) {
    StringBuilder symbols = new StringBuilder();
    text.codePoints()
        .filter(c ->
            switch (Character.getType(c)) {
              case Character.MATH_SYMBOL, Character.CURRENCY_SYMBOL, Character.OTHER_SYMBOL -> true;
              default -> "#*&^@/\\[]{}".indexOf(c) >= 0;
            })
        .forEach(symbols::appendCodePoint);
    return symbols.toString();
  }

  private static boolean isSameText(String first, String second) {
    return CaseSensitiveWords.isSameText(first, second);
  }
}
