package dev.carryover.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.text.Analyzer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/// Corpus-independent term weights. The document frequencies of a ten-memory corpus cannot show
/// that "file" is a common word and "invoice" is not.
///
/// The two word lists are model-written, and contain terms in the analyzer's output form.
final class TermPriors {
  private static final double FILLER_WEIGHT = 0.12;
  private static final double COMMON_WEIGHT = 0.5;
  private static final double RARE_WEIGHT = 0.95;
  private static final double UNIGRAM_WEIGHT = 0.04;
  private static final double BIGRAM_WEIGHT = 0.6;

  /// A loanword in katakana has about three bigrams.
  private static final double KATAKANA_BIGRAM_WEIGHT = 0.3;

  /// The syllables of the particles, the auxiliary verbs and their endings. Model-written.
  private static final String KOREAN_GRAMMATICAL_SYLLABLES =
      "은는이가을를에의와과도만서고으며면다요니습합입됩해하했할한되된될돼있없않었았겠어야게것그줘주세";

  private static final String FILLER_TERMS = readResource("fillers.txt");
  private static final String COMMON_TERMS = readResource("common.txt");

  private TermPriors() {}

  static double getWeight(String term) {
    if (Analyzer.isUnspacedScript(term.codePointAt(0))) {
      return getUnspacedWeight(term);
    }
    if (term.length() == 1
        || (term.length() == 2 && Character.isDigit(term.charAt(0)))
        || containsLine(FILLER_TERMS, term)) {
      return FILLER_WEIGHT;
    }
    return containsLine(COMMON_TERMS, term) ? COMMON_WEIGHT : RARE_WEIGHT;
  }

  /// Returns the weight of `term`, which is one character or a bigram.
  private static double getUnspacedWeight(String term) {
    char first = term.charAt(0);
    char last = term.charAt(term.length() - 1);
    if (isGrammatical(first) && isGrammatical(last)) {
      return 0;
    }
    if (term.codePointCount(0, term.length()) == 1) {
      return UNIGRAM_WEIGHT;
    }
    // A bigram that contains a particle, an ending or a pronoun spans two words.
    if (isHiragana(first)
        || isGrammatical(last)
        || containsLine(FILLER_TERMS, term)
        || Analyzer.extractTerms(term).size() < 3) {
      return FILLER_WEIGHT;
    }
    return isKatakana(first) || isKatakana(last) ? KATAKANA_BIGRAM_WEIGHT : BIGRAM_WEIGHT;
  }

  /// Returns true for the characters in which Japanese and Korean write particles and endings.
  private static boolean isGrammatical(char c) {
    return isHiragana(c) || KOREAN_GRAMMATICAL_SYLLABLES.indexOf(c) >= 0;
  }

  private static boolean isHiragana(char c) {
    return c >= 0x3040 && c <= 0x309F;
  }

  private static boolean isKatakana(char c) {
    return c >= 0x30A0 && c <= 0x30FF;
  }

  /// Binary-searches `sortedLines` for `term`. In a new hook process, building a set takes more
  /// time than it saves.
  private static boolean containsLine(String sortedLines, String term) {
    int low = 0;
    int high = sortedLines.length();
    while (low < high) {
      int start = sortedLines.lastIndexOf('\n', (low + high) / 2 - 1) + 1;
      int end = sortedLines.indexOf('\n', start);
      int comparison = sortedLines.substring(start, end).compareTo(term);
      if (comparison == 0) {
        return true;
      }
      low = comparison < 0 ? end + 1 : low;
      high = comparison < 0 ? high : start;
    }
    return false;
  }

  private static String readResource(String name) {
    try (InputStream in = Objects.requireNonNull(TermPriors.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
