package dev.carryover.internal.search;

import dev.carryover.AllProjects;
import dev.carryover.Hit;
import dev.carryover.Item;
import dev.carryover.Project;
import dev.carryover.Query;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.plugin.WeightedRanker;
import dev.carryover.internal.storage.ProjectListing;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.spi.Corpus;
import dev.carryover.spi.Partition;
import dev.carryover.store.StoredItem;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/// Runs one explicit [Query] over several scopes, which are ranked as one [UnionCorpus].
public final class CrossProjectSearcher {
  private final String ownerKey;
  private final List<WeightedRanker> rankers;
  private final List<ProjectTransaction> scopes;
  private final Query query;

  /// The scope of each candidate. Two projects can contain equal items.
  private final IdentityHashMap<Item, Project> projectsByItem = new IdentityHashMap<>();

  /// Creates the search.
  ///
  /// @param ownerKey a key that is unique to the engine instance and the owner
  /// @param scopes the projects and the user scope, in one transaction
  public CrossProjectSearcher(
      String ownerKey, List<WeightedRanker> rankers, List<ProjectTransaction> scopes, Query query) {
    this.ownerKey = ownerKey;
    this.rankers = rankers;
    this.scopes = scopes;
    this.query = query;
  }

  public List<AllProjects.Result<Hit>> searchItems(TextSanitizer sanitizer) {
    return Searcher.searchPartitions(
            query, sanitizer, scopes.getFirst().getCurrentTime(), this::searchPartition)
        .stream()
        .map(hit ->
            ProjectListing.createResult(
                Objects.requireNonNull(projectsByItem.get(hit.item())), hit))
        .toList();
  }

  private List<Hit> searchPartition(
      Partition partition, SearchRequest request, int candidateCount) {
    List<PartitionIndex> indexes =
        scopes.stream()
            .map(scope -> new PartitionIndex(scope, partition, /* includesUserScope= */ false))
            .filter(index -> !index.isEmpty())
            .toList();
    if (indexes.isEmpty()) {
      return List.of();
    }
    List<LongPredicate> docFilters =
        indexes.stream().map(index -> Searcher.createDocFilter(index, query.filter())).toList();
    RankerEnsemble ensemble =
        new RankerEnsemble(
            (name, failure) -> Diagnostics.logFailure("The ranker " + name, failure));
    LongPredicate docFilter = _ -> false;
    for (WeightedRanker ranker : rankers) {
      List<Corpus> members = new ArrayList<>();
      for (int i = 0; i < indexes.size(); i++) {
        PartitionIndex index = indexes.get(i);
        String key = ownerKey + index.transaction().getProjectId();
        members.add(new PartitionCorpus(index, request.matcher(), key, docFilters.get(i), ranker));
      }
      Corpus corpus = new UnionCorpus(members, scopes.getFirst().getCurrentTime());
      docFilter = corpus::allows;
      ensemble.addRanker(ranker, request.toSearch(corpus, scopes.getFirst().clock()));
    }
    return ensemble.scoreItems(
        loadItems(indexes, ensemble.collectCandidates(candidateCount, docFilter)));
  }

  private List<StoredItem<Item>> loadItems(List<PartitionIndex> indexes, long[] docs) {
    UnionCorpus.DocMapping mapping = UnionCorpus.DocMapping.ofMemberCount(indexes.size());
    List<StoredItem<Item>> items = new ArrayList<>();
    LongStream.of(docs)
        .boxed()
        .collect(Collectors.groupingBy(mapping::getMemberIndex))
        .forEach((memberIndex, group) -> {
          PartitionIndex index = indexes.get(memberIndex);
          long[] memberDocs = group.stream().mapToLong(mapping::getMemberDoc).toArray();
          for (StoredItem<? extends Item> stored : findByDocs(index, memberDocs)) {
            projectsByItem.put(stored.item(), index.transaction().project());
            items.add(
                new StoredItem<>(
                    mapping.toUnionDoc(memberIndex, stored.doc()), stored.key(), stored.item()));
          }
        });
    return items;
  }

  private static List<? extends StoredItem<? extends Item>> findByDocs(
      PartitionIndex index, long[] docs) {
    ProjectTransaction scope = index.transaction();
    return index.partition() == Partition.JOURNAL
        ? scope.getJournal().getTable().findByDocs(docs)
        : scope.tables().getMemoryTable(scope.getProjectId()).findByDocs(docs);
  }
}
