package dev.carryover.internal.inject;

import dev.carryover.Hit;
import dev.carryover.Memory;
import dev.carryover.internal.search.RecencyBoost;
import dev.carryover.text.Analyzer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/// Words the evidence of a hit for an explanation.
final class EvidenceDescriptions {
  private static final int MAX_WORD_COUNT = 8;

  private EvidenceDescriptions() {}

  /// Returns the words of `query` that the memory of `hit` shares, and its evidence.
  ///
  /// @param queryName what `query` is to the user, such as "prompt"
  static String describeEvidence(Hit hit, String queryName, String query, double requiredEvidence) {
    Memory memory = (Memory) hit.item();
    Set<String> words =
        findSharedWords(query, memory.text() + " " + String.join(" ", memory.tags()));
    Set<String> keywordWords = findSharedWords(query, String.join(" ", memory.keywords()));
    keywordWords.removeAll(words);
    StringJoiner matches = new StringJoiner(" and ").setEmptyValue("no word");
    if (!words.isEmpty()) {
      matches.add(quoteWords(words) + " in its text");
    }
    if (!keywordWords.isEmpty()) {
      matches.add(quoteWords(keywordWords) + " in its keywords");
    }
    return String.format(
        Locale.ROOT,
        "the %s matches %s: evidence %.2f%s, %s the %.2f required%s",
        queryName,
        matches,
        hit.evidence(),
        hit.parts().containsKey(RecencyBoost.PART_NAME)
            ? " (raised, as it is among the newest)"
            : "",
        hit.evidence() >= requiredEvidence ? "at least" : "below",
        requiredEvidence,
        requiredEvidence > PromptContextSelector.MIN_EVIDENCE ? " beside the best match" : "");
  }

  private static Set<String> findSharedWords(String query, String text) {
    Set<String> terms = Analyzer.extractDistinctTerms(text);
    Set<String> words = new LinkedHashSet<>();
    for (String word : query.split("[^\\p{L}\\p{N}_]+", -1)) {
      List<String> sharedTerms =
          Analyzer.extractTerms(word).stream().filter(terms::contains).toList();
      if (word.codePoints().anyMatch(Analyzer::isUnspacedScript)) {
        sharedTerms.stream().filter(term -> term.length() > 1).forEach(words::add);
      } else if (!sharedTerms.isEmpty()) {
        words.add(word);
      }
    }
    return words;
  }

  private static String quoteWords(Set<String> words) {
    return words.stream()
        .limit(MAX_WORD_COUNT)
        .map(word -> '"' + word + '"')
        .collect(Collectors.joining(", "));
  }
}
