package dev.carryover.internal.search;

import dev.carryover.Filter;
import dev.carryover.Hit;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.spi.Partition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Raises the evidence of a project's newest memories, since work usually continues on the subject
/// of the last few sessions.
public final class RecencyBoost {
  /// The name of the factor in [Hit#parts()].
  public static final String PART_NAME = "newest";

  private static final double FACTOR = 1.6;
  private static final int BOOSTED_COUNT = 15;

  /// In a smaller project most memories are new, and every word is rare.
  private static final int MIN_MEMORY_COUNT = 30;

  private RecencyBoost() {}

  /// Returns a mutable copy of `hits`, in which those of the newest memories have more evidence.
  public static List<Hit> boostNewest(ProjectTransaction transaction, List<Hit> hits) {
    List<Hit> boostedHits = new ArrayList<>();
    Instant cutoff = hits.isEmpty() ? Timestamps.MAX : findCutoff(transaction);
    for (Hit hit : hits) {
      boostedHits.add(hit.item().time().isAfter(cutoff) ? boostHit(hit) : hit);
    }
    return boostedHits;
  }

  /// Returns the time of the newest memory that is not boosted. Memories that were imported
  /// together have the same time, so none of them is preferred.
  private static Instant findCutoff(ProjectTransaction transaction) {
    long memoryCount =
        new PartitionIndex(transaction, Partition.MEMORIES).getSize().documentCount();
    List<Memory> next =
        memoryCount < MIN_MEMORY_COUNT
            ? List.of()
            : transaction
                .getMemories()
                .listPage(Filter.ALL.withStatuses(Status.ACTIVE), BOOSTED_COUNT, 1);
    return next.isEmpty() ? Timestamps.MAX : next.getFirst().time();
  }

  private static Hit boostHit(Hit hit) {
    Map<String, Double> parts = new LinkedHashMap<>(hit.parts());
    parts.put(PART_NAME, FACTOR);
    return new Hit(
        hit.item(), hit.score(), FACTOR * hit.evidence(), Collections.unmodifiableMap(parts));
  }
}
