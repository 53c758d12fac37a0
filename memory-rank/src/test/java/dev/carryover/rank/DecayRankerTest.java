package dev.carryover.rank;

import static dev.carryover.rank.InMemoryCorpus.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.carryover.Entry;
import dev.carryover.Item;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Turn;
import dev.carryover.spi.Options;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.Search;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

/// Checks each weight of the decay score in isolation, with the default half-life of 30 days.
class DecayRankerTest {
  private static final Offset<Double> TOLERANCE = within(1e-9);
  private static final Instant ONE_HALF_LIFE_AGO = NOW.minus(Duration.ofDays(30));

  private final Ranker ranker = new DecayProvider().create(new Options("decay", Map.of(), false));

  /// Returns a memory whose only nonzero component is a recency of 1, for a score of 0.3.
  private static Memory.Builder createBaselineMemory() {
    return Memory.builder("Prices are cents", NOW).confidence(0);
  }

  private void assertScore(Memory.Builder memory, double expected) {
    assertScore(memory.build(), expected);
  }

  private void assertScore(Item item, double expected) {
    Search search =
        InMemoryCorpus.ofMemories().createSearch(Search.Purpose.RECALL, "kafka", "src/App.java");
    assertThat(ranker.rank(search).score(0, item).value()).isCloseTo(expected, TOLERANCE);
  }

  @Test
  void recencyHalvesWithEachHalfLife() {
    assertScore(createBaselineMemory(), 0.3);
    assertScore(createBaselineMemory().confirmed(ONE_HALF_LIFE_AGO, 0), 0.15);
  }

  @Test
  void recencyCountsFromLastUse() {
    assertScore(createBaselineMemory().confirmed(ONE_HALF_LIFE_AGO, 0).used(NOW, 0), 0.3);
  }

  @Test
  void preferenceAndDecisionRetainHalfOfRecency() {
    assertScore(
        createBaselineMemory().confirmed(ONE_HALF_LIFE_AGO, 0).kind(Kind.PREFERENCE), 0.3 * 0.75);
    assertScore(
        createBaselineMemory().confirmed(ONE_HALF_LIFE_AGO, 0).kind(Kind.DECISION), 0.3 * 0.75);
  }

  @Test
  void confidenceAddsItsWeight() {
    assertScore(createBaselineMemory().confidence(0.5), 0.3 + 0.2 * 0.5);
  }

  @Test
  void confirmationsSaturateFasterForLesson() {
    assertScore(createBaselineMemory().confirmed(NOW, 2), 0.3 + 0.2 * 0.5);
    assertScore(createBaselineMemory().confirmed(NOW, 1).kind(Kind.LESSON), 0.3 + 0.2 * 0.8);
  }

  @Test
  void useCountAddsItsWeight() {
    assertScore(createBaselineMemory().used(NOW, 3), 0.3 + 0.15 * 0.5);
  }

  @Test
  void matchingTagOrPathAddsItsWeight() {
    assertScore(createBaselineMemory().tags(List.of("kafka")), 0.4);
    assertScore(createBaselineMemory().paths(List.of("src/**")), 0.4);
    assertScore(createBaselineMemory().tags(List.of("lemon")).paths(List.of("docs/**")), 0.3);
  }

  @Test
  void sessionWeightIsPartialForTurnCountAndFullForSavedMemory() {
    assertScore(createBaselineMemory().mark(Mark.SESSION_TURNS, "5"), 0.3 + 0.05 * 0.5);
    assertScore(createBaselineMemory().mark(Mark.SAVED, ""), 0.35);
  }

  @Test
  void unusedBriefsReduceScore() {
    assertScore(createBaselineMemory().mark(Mark.UNUSED_BRIEFS, "20"), 0.3 * 0.75);
  }

  @Test
  void missingFileReducesScore() {
    assertScore(createBaselineMemory().mark(Mark.MISSING, "src/Old.java"), 0.3 * 0.3);
  }

  @Test
  void turnIsScoredByAgeOnly() {
    assertScore(
        new Entry("e", Turn.of("s", "t", ONE_HALF_LIFE_AGO, Turn.Act.PROMPT, "lemon")), 0.25);
  }

  @Test
  void weightIsSmallEnoughToBreakOnlyNearTies() {
    assertThat(ranker.weight()).isEqualTo(0.08);
  }
}
