package dev.carryover.internal.search;

import dev.carryover.internal.plugin.WeightedRanker;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.spi.Corpus;
import java.util.List;
import java.util.function.LongPredicate;

/// Creates the ranking pipelines of one project.
///
/// @param context the project, against whose directory the memories' references are checked
/// @param projectKey a key that is unique to the engine instance, the owner and the project
/// @param rankers the enabled rankers
/// @param failures where the failures of `rankers` are recorded
public record RankingPipelineFactory(
    ProjectContext context,
    String projectKey,
    List<WeightedRanker> rankers,
    RankerFailures failures) {
  /// Starts every ranker on `request`, over the docs of `index` that pass `docFilter`.
  public RankingPipeline createPipeline(
      PartitionIndex index, SearchRequest request, LongPredicate docFilter) {
    RankerFailures.SearchKey searchKey =
        new RankerFailures.SearchKey(projectKey, request.purpose(), index.partition());
    failures.clearFailures(searchKey);
    RankerEnsemble ensemble =
        new RankerEnsemble(
            (rankerName, failure) -> failures.recordFailure(searchKey, rankerName, failure));
    for (WeightedRanker ranker : rankers) {
      Corpus corpus = new PartitionCorpus(index, request.matcher(), projectKey, docFilter, ranker);
      ensemble.addRanker(ranker, request.toSearch(corpus, index.transaction().clock()));
    }
    return new RankingPipeline(index, docFilter, context, ensemble);
  }
}
