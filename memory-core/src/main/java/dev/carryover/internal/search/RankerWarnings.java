package dev.carryover.internal.search;

import dev.carryover.StoreException;
import dev.carryover.internal.plugin.WeightedRanker;
import dev.carryover.internal.storage.PluginHealth;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.spi.Corpus;
import dev.carryover.spi.Partition;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.Search;
import java.util.ArrayList;
import java.util.List;

/// Reports the rankers that fail, and a configuration in which no search can find anything.
///
/// @param projectKey a key that is unique to the engine instance, the owner and the project
/// @param rankers the enabled rankers
/// @param failures the recorded failures of `rankers`
public record RankerWarnings(
    String projectKey, List<WeightedRanker> rankers, RankerFailures failures) {
  /// The built-in ranker that supplies candidates.
  private static final String KEYWORD_RANKER = "keyword";

  private static final String PROBE_QUERY = "carryover";

  public List<String> listWarnings(ProjectTransaction transaction) {
    List<String> warnings = new ArrayList<>(failures.listWarnings(projectKey));
    if (!rankers.isEmpty()
        && !hasKeywordRanker()
        && rankers.stream().allMatch(ranker -> isScoringOnly(transaction, ranker))) {
      warnings.add(
          "None of the rankers %s supplies candidates, so every search is empty. Enable the ranker '%s' too."
              .formatted(rankers.stream().map(WeightedRanker::name).toList(), KEYWORD_RANKER));
    }
    return warnings;
  }

  private boolean hasKeywordRanker() {
    for (WeightedRanker ranker : rankers) {
      if (ranker.builtIn() && ranker.name().equals(KEYWORD_RANKER)) {
        return true;
      }
    }
    return false;
  }

  /// Returns true if `ranker` responds to a probe query with a ranking that does not implement
  /// [Ranker.Ranking#candidates]. One that abstains or fails may supply candidates for another
  /// query.
  private boolean isScoringOnly(ProjectTransaction transaction, WeightedRanker ranker) {
    if (ranker.builtIn()) {
      return true;
    }
    PartitionIndex index = new PartitionIndex(transaction, Partition.MEMORIES);
    SearchRequest request = SearchRequest.of(Search.Purpose.RECALL, PROBE_QUERY, List.of());
    Corpus corpus = new PartitionCorpus(index, request.matcher(), projectKey, _ -> true, ranker);
    try {
      Ranker.Ranking ranking = ranker.ranker().rank(request.toSearch(corpus, transaction.clock()));
      return !Ranker.Ranking.ABSTAIN.equals(ranking)
          && ranking.getClass().getMethod("candidates", int.class).getDeclaringClass()
              == Ranker.Ranking.class;
    } catch (StoreException e) {
      throw e;
    } catch (NoSuchMethodException | RuntimeException | Error e) {
      Diagnostics.logFailure("The " + PluginHealth.getRankerKey(ranker.name()), e);
      return false;
    }
  }
}
