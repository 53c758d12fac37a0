package dev.carryover.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.carryover.spi.Search;
import java.util.Arrays;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

/// Checks each factor of the evidence in isolation, relative to that of one rare word.
class EvidenceScorerTest {
  private static final Offset<Double> TOLERANCE = within(1e-4);
  private static final double RARE_WORD_WEIGHT = 0.95;
  private static final double RARE_WORD_EVIDENCE = 1.026;
  private static final String MEMORY = "lemon mango melon kafka zebra walnut quartz";

  /// Returns the evidence for the first of `memories`.
  private static double computeEvidence(String prompt, String... memories) {
    return InMemoryCorpus.ofMemories(memories)
        .scoreByKeywords(Search.Purpose.PROMPT, prompt, 0)
        .evidence();
  }

  @Test
  void evidenceExceedsOneWhenPromptIsSingleRareWord() {
    assertThat(computeEvidence("kafka", MEMORY)).isCloseTo(RARE_WORD_EVIDENCE, TOLERANCE);
  }

  @Test
  void evidenceIncreasesWhenMatchIsInFirstThreeWordsOfMemory() {
    assertThat(computeEvidence("melon", MEMORY)).isCloseTo(1.3 * RARE_WORD_EVIDENCE, TOLERANCE);
  }

  @Test
  void evidenceIncreasesWhenTwoWordsAreAdjacentInBothTexts() {
    assertThat(computeEvidence("kafka quartz", MEMORY))
        .isCloseTo(2 * RARE_WORD_EVIDENCE, TOLERANCE);
    assertThat(computeEvidence("kafka zebra", MEMORY))
        .isCloseTo((2 + 0.3 / RARE_WORD_WEIGHT) * RARE_WORD_EVIDENCE, TOLERANCE);
  }

  @Test
  void evidenceDecreasesMoreForUnindexedPromptWordThanForIndexedWord() {
    // The prompt coverages are 1 / 2 and 1 / 1.4.
    assertThat(computeEvidence("kafka onion", MEMORY))
        .isCloseTo(Math.pow(1 / 2.0, 0.25) * RARE_WORD_EVIDENCE, TOLERANCE);
    assertThat(computeEvidence("kafka onion", MEMORY, "onion"))
        .isCloseTo(Math.pow(1 / 1.4, 0.25) * RARE_WORD_EVIDENCE, TOLERANCE);
  }

  @Test
  void evidenceHalvesWhenTwelveOtherMemoriesHaveTheWord() {
    String[] memories = new String[13];
    Arrays.fill(memories, MEMORY);
    assertThat(computeEvidence("kafka", memories)).isCloseTo(RARE_WORD_EVIDENCE / 2, TOLERANCE);
  }

  @Test
  void evidenceCountsPartsOfSharedIdentifierLessThanSeparateWords() {
    assertThat(computeEvidence("kafka.zebra", "lemon mango melon kafka.zebra"))
        .isCloseTo((1 + 2 * 0.4 + 2 * 0.3 / RARE_WORD_WEIGHT) * RARE_WORD_EVIDENCE, TOLERANCE);
  }

  @Test
  void evidenceDecreasesWhenMemoryExceedsFortyTerms() {
    assertThat(computeEvidence("kafka", "lemon ".repeat(79) + "kafka"))
        .isCloseTo(Math.pow(40 / 80.0, 0.25) * RARE_WORD_EVIDENCE, TOLERANCE);
  }
}
