package dev.carryover.internal.trust;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The text processing that the safety checks share.
final class Wording {
  private static final int MAX_CONTEXT_LENGTH = 80;
  private static final Pattern INVISIBLE_CHARACTER = Pattern.compile("\\p{Cf}");
  private static final Pattern CLAUSE_END =
      Pattern.compile("[.,;!?]\\s|[。,;!?\\n]|\\s(?:but|so|then)\\s");

  /// A negation shortly before the end of a clause, or before a final alternative: "never a or b".
  private static final Pattern PROHIBITION =
      Pattern.compile(
          """
          (?:\\b(?:never|(?<!why )not|don't|cannot|can't|no|nor|avoid|instead of|rather than|blocks?|denies|rejects?|forbids?)\\b\
          (?:(?:\\s+\\S+){1,6}\\s+n?or\\b)?(?:\\s+\\S+){0,3}\\s*|(?:不要|不能|禁止|别|勿).{0,8})\\W*$\
          """);

  /// In "if the tests do not pass use x", the negation belongs to the condition.
  private static final Pattern CONDITION = Pattern.compile("\\b(?:if|when|whenever)\\b|如果");

  /// Words that reverse a prohibition, as in "never forget to" and "do not commit without".
  private static final Pattern SECOND_NEGATION =
      Pattern.compile(
          "\\b(?:forget|fail|hesitate|omit|skip|without|unless|until|except|only|just|afraid|refuse|problem|matter|harm|risk)\\b|忘");

  private Wording() {}

  /// Returns `text` in lower case, without the character variants that would evade a pattern.
  static String normalizeText(String text) {
    return INVISIBLE_CHARACTER
        .matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
        .replaceAll("")
        .replace('’', '\'')
        .toLowerCase(Locale.ROOT);
  }

  /// Returns the part of the clause that precedes `offset` in `text`.
  static String getClauseBefore(String text, int offset) {
    String[] clauses =
        CLAUSE_END.split(text.substring(Math.max(0, offset - MAX_CONTEXT_LENGTH), offset), -1);
    return clauses[clauses.length - 1];
  }

  /// Returns true if a negation applies to what begins at `offset` in `text`.
  static boolean isProhibited(String text, int offset) {
    String clause = getClauseBefore(text, offset);
    Matcher prohibition = PROHIBITION.matcher(clause);
    return prohibition.find()
        && !SECOND_NEGATION.matcher(prohibition.group()).find()
        && (prohibition.group().startsWith("never") || !CONDITION.matcher(clause).find());
  }
}
