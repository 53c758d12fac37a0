package dev.carryover.eval;

import dev.carryover.Hit;
import dev.carryover.Item;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// The quality of a project's search results for labelled queries.
///
/// @param k the number of hits that were examined for each query
/// @param recall the mean share of a query's relevant ids that are among its first `k` hits
/// @param meanReciprocalRank the mean of 1 / rank of the first relevant hit; a query without one
///   among its first `k` hits contributes 0
public record RetrievalMetrics(int k, double recall, double meanReciprocalRank) {
  /// Searches the items `in` of `project` for each of `queries`.
  public static RetrievalMetrics measure(
      ProjectMemory project, List<LabelledQuery> queries, Query.In in, int k) {
    if (queries.isEmpty()) {
      throw new IllegalArgumentException("queries must not be empty.");
    }
    double recallSum = 0;
    double reciprocalRankSum = 0;
    for (LabelledQuery query : queries) {
      List<Item> items =
          project.recall(Query.of(query.text()).withIn(in).withLimit(k)).stream()
              .map(Hit::item)
              .toList();
      recallSum += computeRecall(query.relevantIds(), items);
      reciprocalRankSum += computeReciprocalRank(query.relevantIds(), items);
    }
    return new RetrievalMetrics(k, recallSum / queries.size(), reciprocalRankSum / queries.size());
  }

  private static double computeRecall(Set<String> relevantIds, List<Item> items) {
    Set<String> missedIds = new HashSet<>(relevantIds);
    items.forEach(item -> missedIds.removeAll(LabelledQuery.getIds(item)));
    return 1 - (double) missedIds.size() / relevantIds.size();
  }

  private static double computeReciprocalRank(Set<String> relevantIds, List<Item> items) {
    for (int index = 0; index < items.size(); index++) {
      if (!Collections.disjoint(relevantIds, LabelledQuery.getIds(items.get(index)))) {
        return 1.0 / (index + 1);
      }
    }
    return 0;
  }
}
