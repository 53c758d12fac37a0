package dev.carryover.internal.inject;

import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.text.Analyzer;
import dev.carryover.text.ErrorSignature;
import dev.carryover.text.Texts;
import java.util.Locale;
import java.util.Optional;
import java.util.StringTokenizer;

/// The output of a failed command, in which a memory's phrases are looked up.
final class ErrorOutput {
  /// A phrase with fewer words is usually a name or a topic, not an error message.
  private static final int MIN_MESSAGE_WORDS = 3;

  private static final String QUOTATION_MARKS = "\"“”";

  private final String errorLine;
  private final String errorLineWords;
  private final String outputWords;

  ErrorOutput(String output) {
    errorLine = ErrorSignature.extractExcerpt(output);
    errorLineWords = normalizeWords(errorLine);
    outputWords = normalizeWords(output);
  }

  /// Returns the most informative line, or an empty string.
  String getErrorLine() {
    return errorLine;
  }

  /// Returns a keyword of `memory`, or a message that its text quotes, that occurs verbatim. Test
  /// names and logs mention many topics, so only a long phrase of a lesson may occur outside the
  /// error line.
  Optional<String> findQuotedPhrase(Memory memory) {
    boolean isLesson = memory.kind() == Kind.LESSON;
    String words = isLesson ? outputWords : errorLineWords;
    for (String keyword : memory.keywords()) {
      boolean occurs =
          isMessage(keyword)
              ? words.contains(normalizeWords(keyword))
              : isLesson && errorLineWords.contains(normalizeWords(keyword));
      if (occurs) {
        return Optional.of(keyword);
      }
    }
    StringTokenizer parts = new StringTokenizer(" " + memory.text(), QUOTATION_MARKS);
    for (boolean isQuoted = false; parts.hasMoreTokens(); isQuoted = !isQuoted) {
      String part = parts.nextToken();
      if (isQuoted && isMessage(part) && words.contains(normalizeWords(part))) {
        return Optional.of(part);
      }
    }
    return Optional.empty();
  }

  /// Returns true if `lesson` was learned from an error, and has none of the names that this error
  /// line quotes: the fix for "No module named 'yaml'" does not apply to 'requests'.
  boolean concernsOtherName(Memory lesson) {
    String lessonWords = normalizeWords(lesson.text());
    boolean quotesName = false;
    for (String word : errorLine.split(" ", -1)) {
      if (word.length() > 2 && "'\"`".indexOf(word.charAt(0)) >= 0) {
        if (lessonWords.contains(normalizeWords(word))) {
          return false;
        }
        quotesName = true;
      }
    }
    return quotesName && lesson.hasMark(Mark.SIGNATURE) && !lesson.hasMark(Mark.MODEL_WRITTEN);
  }

  private static boolean isMessage(String phrase) {
    return new StringTokenizer(normalizeWords(phrase)).countTokens() >= MIN_MESSAGE_WORDS;
  }

  /// Returns the words of `text` in lower case, each between spaces. In a script without spaces,
  /// each character is a word.
  private static String normalizeWords(String text) {
    StringBuilder words = new StringBuilder();
    for (char c : text.toLowerCase(Locale.ROOT).toCharArray()) {
      if (Analyzer.isUnspacedScript(c)) {
        words.append(' ').append(c).append(' ');
      } else {
        words.append(Character.isLetterOrDigit(c) ? c : ' ');
      }
    }
    return " " + Texts.collapseWhitespace(words.toString()) + " ";
  }
}
