package dev.carryover.model;

import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Shortens a message to one line of the sentences that are most likely to state a rule or a
/// finding.
final class TextCondenser {
  private static final String OMISSION = "…";
  private static final int MAX_SENTENCE_TOKENS = 120;

  /// Emphasis, headings, fences and table rules, which cost tokens and state nothing.
  private static final Pattern MARKDOWN_DECORATION =
      Pattern.compile(
          "(?m)(?<![/*])\\*\\*(?![/*])|^#{1,6} |^[ \\t]*```\\w*$|^[-|:= \\t]{3,}$|─{3,}");

  private static final Pattern FINDING_WORDS =
      Pattern.compile(
          """
          (?i)\\b(?:because|cause[ds]?|reason|why|since|instead|rather than|turns out|actually\
          |(?:issue|problem|bug|fix) (?:is|was)|found|but|however|only|must|never|always|should\
          |cannot|\\w+n['’]t|not|no longer|require[sd]?|decided|decision|deliberately|intentional\\w*\
          |remember|block(?:s|ed)|defer\\w*|later|remaining|default)\\b\
          |因为|原因|所以|但是|必须|不要|不能|应该|决定|记住|以后\
          """);

  private TextCondenser() {}

  /// Returns true if `text` has the wording of an explanation, a rule or a decision.
  static boolean hasFindingWords(String text) {
    return FINDING_WORDS.matcher(text).find();
  }

  /// Returns `message` on one line of at most about `maxTokens`, with `…` for each omission.
  static String condenseMessage(String message, int maxTokens) {
    String text = MARKDOWN_DECORATION.matcher(message).replaceAll("");
    List<String> sentences = new ArrayList<>();
    for (String sentence : Texts.splitSentences(text)) {
      String line = Texts.collapseWhitespace(sentence);
      if (!line.isEmpty()) {
        sentences.add(line);
      }
    }
    String completeText = String.join(" ", sentences);
    if (Texts.estimateTokenCount(completeText) <= maxTokens) {
      return completeText;
    }
    int maxSentenceTokens =
        Math.min(maxTokens - 2, Math.max(MAX_SENTENCE_TOKENS, maxTokens / sentences.size()));
    sentences.replaceAll(sentence -> truncateMiddle(sentence, maxSentenceTokens));
    return joinSentences(sentences, selectSentences(sentences, maxTokens));
  }

  /// Shortens `text` to about `maxTokens` by removing the middle.
  static String truncateMiddle(String text, int maxTokens) {
    int tokenCount = Texts.estimateTokenCount(text);
    if (tokenCount <= maxTokens) {
      return text;
    }
    long codePointCount = text.codePointCount(0, text.length());
    int codePointsPerEnd = (int) (codePointCount * Math.max(0, maxTokens - 3) / tokenCount / 2);
    return text.substring(0, text.offsetByCodePoints(0, codePointsPerEnd))
        + OMISSION
        + text.substring(text.offsetByCodePoints(text.length(), -codePointsPerEnd));
  }

  private static boolean[] selectSentences(List<String> sentences, int maxTokens) {
    double[] scores =
        IntStream.range(0, sentences.size())
            .mapToDouble(index -> scoreSentence(sentences, index))
            .toArray();
    List<Integer> indexesByScore =
        IntStream.range(0, scores.length)
            .boxed()
            .sorted(Comparator.comparingDouble(index -> -scores[index]))
            .toList();
    boolean[] selected = new boolean[scores.length];
    int remainingTokens = maxTokens;
    for (int index : indexesByScore) {
      int tokenCount = Texts.estimateTokenCount(sentences.get(index)) + 1;
      selected[index] = tokenCount <= remainingTokens;
      remainingTokens -= selected[index] ? tokenCount : 0;
    }
    return selected;
  }

  /// A message opens with its result and ends with its question or request. A user's own words also
  /// precede and follow what they paste.
  private static double scoreSentence(List<String> sentences, int index) {
    String sentence = sentences.get(index);
    int distanceFromEnd = sentences.size() - 1 - index;
    return 4.0 / (1 + index)
        + 3.0 / (1 + distanceFromEnd)
        + (hasFindingWords(sentence) ? 1 : 0)
        + (sentence.indexOf('`') >= 0 ? 0.4 : 0)
        + (isProse(sentence) ? 0.8 : 0);
  }

  /// Returns false for most lines of code, logs and tables.
  private static boolean isProse(String sentence) {
    long letterCount = sentence.chars().filter(c -> Character.isLetter(c) || c == ' ').count();
    return Texts.estimateTokenCount(sentence) > 8 && letterCount > 0.85 * sentence.length();
  }

  private static String joinSentences(List<String> sentences, boolean[] selected) {
    List<String> parts = new ArrayList<>();
    for (int index = 0; index < selected.length; index++) {
      if (selected[index]) {
        parts.add(sentences.get(index));
      } else if (index == 0 || selected[index - 1]) {
        parts.add(OMISSION);
      }
    }
    return String.join(" ", parts);
  }
}
