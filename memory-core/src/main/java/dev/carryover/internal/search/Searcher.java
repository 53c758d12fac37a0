package dev.carryover.internal.search;

import dev.carryover.Filter;
import dev.carryover.Hit;
import dev.carryover.Memory;
import dev.carryover.Query;
import dev.carryover.Status;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.reconcile.MemoryLifecycle;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.spi.Partition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;

/// Runs an explicit [Query] over the memories and the journal.
public record Searcher(RankingPipelineFactory pipelineFactory, TextSanitizer sanitizer) {
  /// Ranks a memory above its source turns when both match equally.
  private static final double JOURNAL_SCORE_FACTOR = 0.9;

  private static final int EXTRA_CANDIDATE_COUNT = 10;

  /// Returns the hits for up to `candidateCount` candidates of each ranker in one partition.
  interface PartitionSearch {
    List<Hit> searchPartition(Partition partition, SearchRequest request, int candidateCount);
  }

  public List<Hit> searchItems(ProjectTransaction transaction, Query query) {
    return searchPartitions(
        query,
        sanitizer,
        transaction.getCurrentTime(),
        (partition, request, candidateCount) -> {
          PartitionIndex index = new PartitionIndex(transaction, partition);
          return index.isEmpty()
              ? List.of()
              : pipelineFactory
                  .createPipeline(index, request, createDocFilter(index, query.filter()))
                  .searchCandidates(candidateCount);
        });
  }

  /// Runs `search` on each partition that `query` covers, and merges the hits.
  static List<Hit> searchPartitions(
      Query query, TextSanitizer sanitizer, Instant now, PartitionSearch search) {
    String text = sanitizer.redactQuery(query.text());
    SearchRequest request = SearchRequest.ofQuery(text, query.matchesPrefix());
    int candidateCount =
        (int) Math.min(Integer.MAX_VALUE, (long) query.limit() + EXTRA_CANDIDATE_COUNT);
    List<Hit> hits = new ArrayList<>();
    for (Partition partition : Partition.values()) {
      if (text.isBlank() || !includesPartition(query, partition)) {
        continue;
      }
      for (Hit hit : search.searchPartition(partition, request, candidateCount)) {
        if (partition == Partition.JOURNAL && query.in() == Query.In.ALL) {
          hits.add(
              new Hit(hit.item(), JOURNAL_SCORE_FACTOR * hit.score(), hit.evidence(), hit.parts()));
        } else if (!(hit.item() instanceof Memory memory)
            || MemoryLifecycle.passesExpiryFilter(query.filter(), memory, now)) {
          hits.add(hit);
        }
      }
    }
    hits.sort(RankerEnsemble.BEST_FIRST);
    return List.copyOf(hits.subList(0, Math.min(query.limit(), hits.size())));
  }

  private static boolean includesPartition(Query query, Partition partition) {
    if (partition == Partition.JOURNAL) {
      return query.in() != Query.In.MEMORIES && !query.filter().isLimitedToMemories();
    }
    return query.in() != Query.In.JOURNAL && countAllowedStatuses(partition, query.filter()) > 0;
  }

  /// Returns how many of the two statuses of `partition` pass `filter`.
  private static int countAllowedStatuses(Partition partition, Filter filter) {
    int count = 0;
    for (Status status : Status.values()) {
      if (status.isLive() == (partition == Partition.MEMORIES)
          && (filter.statuses().isEmpty() || filter.statuses().contains(status))) {
        count++;
      }
    }
    return count;
  }

  static LongPredicate createDocFilter(PartitionIndex index, Filter filter) {
    Partition partition = index.partition();
    if (!filter.isLimitedToMemories()
        && filter.session().isEmpty()
        && filter.since().isEmpty()
        && filter.until().isEmpty()
        && (partition == Partition.JOURNAL || countAllowedStatuses(partition, filter) == 2)) {
      return _ -> true;
    }
    long[] docs = index.findDocs(filter);
    return doc -> Arrays.binarySearch(docs, doc) >= 0;
  }
}
