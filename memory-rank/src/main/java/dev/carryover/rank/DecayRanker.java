package dev.carryover.rank;

import dev.carryover.Item;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.Score;
import dev.carryover.spi.Search;
import dev.carryover.text.Analyzer;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/// Scores an item's importance, largely independently of the query.
///
/// ```
/// 0.30 recency + 0.20 confidence + 0.20 confirmations + 0.15 use + 0.10 match + 0.05 session
/// ```
///
/// Recency halves with each half-life, in working days, since the memory was last confirmed or
/// used; for preferences and decisions it is at least 0.5. Confirmations, uses and the turn count
/// of the source session each contribute n / (n + k). Match is 1 if the query contains one of the
/// memory's tags or the search has one of its paths. The score of a memory marked `MISSING` is
/// multiplied by 0.3, and that of one which many briefs contained without a use by down to 0.5.
///
/// This ranker alone orders a brief. In a search its low weight only breaks near-ties, because
/// multiplying relevance by recency loses many relevant results.
final class DecayRanker implements Ranker {
  private static final double WEIGHT = 0.08;
  private static final double MISSING_REFERENCE_FACTOR = 0.3;

  private final double halfLifeDays;

  DecayRanker(double halfLifeDays) {
    this.halfLifeDays = halfLifeDays;
  }

  @Override
  public double weight() {
    return WEIGHT;
  }

  @Override
  public Ranking rank(Search search) {
    // Not a lambda, for the reason given at Ranking.ABSTAIN.
    return new Ranking() {
      @Override
      public Score score(long doc, Item item) {
        return item instanceof Memory memory
            ? scoreMemory(search, memory)
            : scoreTurn(search, item);
      }
    };
  }

  /// Scores `turn` by recency only, on the scale of a memory of average importance.
  private Score scoreTurn(Search search, Item turn) {
    double recency = computeRecency(search, turn.time());
    return new Score(0.3 * recency + 0.1, 0, Map.of("recency", recency));
  }

  private Score scoreMemory(Search search, Memory memory) {
    Instant lastUsed = memory.used().orElse(memory.confirmed());
    double recency =
        computeRecency(
            search, lastUsed.isAfter(memory.confirmed()) ? lastUsed : memory.confirmed());
    if (memory.kind() == Kind.PREFERENCE || memory.kind() == Kind.DECISION) {
      recency = (1 + recency) / 2;
    }
    Map<String, Double> parts = new LinkedHashMap<>();
    double score =
        recordWeightedPart(parts, "recency", 0.30, recency)
            + recordWeightedPart(parts, "confidence", 0.20, memory.confidence())
            + recordWeightedPart(
                parts,
                "confirmations",
                0.20,
                computeSaturationScore(
                    memory.confirmations(), memory.kind() == Kind.LESSON ? 0.25 : 2))
            + recordWeightedPart(parts, "use", 0.15, computeSaturationScore(memory.uses(), 3))
            + recordWeightedPart(parts, "match", 0.10, matchesTagOrPath(search, memory) ? 1 : 0)
            + recordWeightedPart(
                parts,
                "session",
                0.05,
                memory.hasMark(Mark.SAVED)
                    ? 1
                    : computeSaturationScore(memory.getMarkAsCount(Mark.SESSION_TURNS), 5));
    int unusedBriefCount = memory.getMarkAsCount(Mark.UNUSED_BRIEFS);
    if (unusedBriefCount > 0) {
      score *=
          recordWeightedPart(
              parts, "unused", 1, 1 - computeSaturationScore(unusedBriefCount, 20) / 2);
    }
    if (memory.hasMark(Mark.MISSING)) {
      score *= recordWeightedPart(parts, "outgrown", 1, MISSING_REFERENCE_FACTOR);
    }
    return new Score(Math.min(1, score), 0, parts);
  }

  private double computeRecency(Search search, Instant time) {
    return Math.pow(0.5, search.corpus().countWorkingDaysSince(time) / halfLifeDays);
  }

  private static boolean matchesTagOrPath(Search search, Memory memory) {
    for (String tag : memory.tags()) {
      if (!Collections.disjoint(Analyzer.extractTerms(tag), search.terms())) {
        return true;
      }
    }
    return memory.matchesAnyPath(search.paths());
  }

  private static double computeSaturationScore(int count, double halfSaturationCount) {
    return count <= 0 ? 0 : count / (count + halfSaturationCount);
  }

  /// Records `value` under `name` in `parts`, and returns `weight * value`.
  private static double recordWeightedPart(
      Map<String, Double> parts, String name, double weight, double value) {
    parts.put(name, value);
    return weight * value;
  }
}
