package dev.carryover.internal.search;

import dev.carryover.Filter;
import dev.carryover.Role;
import dev.carryover.internal.plugin.WeightedRanker;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.internal.storage.WorkingDays;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Corpus;
import dev.carryover.spi.Partition;
import dev.carryover.spi.PartitionSize;
import dev.carryover.spi.Postings;
import dev.carryover.spi.Ranker;
import dev.carryover.store.DerivedTable;
import dev.carryover.store.TurnRoleTerm;
import dev.carryover.text.QueryMatcher;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.LongPredicate;

/// One partition as one ranker's [Corpus].
final class PartitionCorpus implements Corpus {
  private final PartitionIndex index;
  private final Lazy<TermVariants> variants;
  private final ProjectTransaction transaction;
  private final String projectKey;
  private final LongPredicate docFilter;
  private final WeightedRanker ranker;
  private final Lazy<WorkingDays> workingDays;

  /// `projectKey` is unique to the engine instance, the owner and the project.
  PartitionCorpus(
      PartitionIndex index,
      QueryMatcher matcher,
      String projectKey,
      LongPredicate docFilter,
      WeightedRanker ranker) {
    this.index = index;
    this.projectKey = projectKey;
    this.docFilter = docFilter;
    this.ranker = ranker;
    transaction = index.transaction();
    variants = new Lazy<>(() -> new TermVariants(index, matcher));
    workingDays = new Lazy<>(() -> new WorkingDays(transaction.getProjectState()));
  }

  @Override
  public Postings getPostings(String term) {
    return variants.get().getPostings(term);
  }

  @Override
  public PartitionSize getSize() {
    return index.getSize();
  }

  @Override
  public String key() {
    return index.partition() + "/" + projectKey;
  }

  @Override
  public Partition getPartition() {
    return index.partition();
  }

  @Override
  public int[] getDocumentFrequencies(List<String> terms) {
    return variants.get().getDocumentFrequencies(terms);
  }

  @Override
  public boolean allows(long doc) {
    return docFilter.test(doc);
  }

  @Override
  public long[] findDocsBetween(Instant since, Instant until) {
    return index.findDocs(Filter.ALL.withSince(since).withUntil(until));
  }

  @Override
  public long getSessionNumber(long doc) {
    return JournalRepository.getSessionNumber(doc);
  }

  @Override
  public SortedMap<Long, Role> getTurnRoles(long doc) {
    return TurnRoleTerm.decodeRoles(index.getPostings(TurnRoleTerm.getTerm(doc)));
  }

  @Override
  public Set<String> getSpeakers() {
    return transaction.getProjectState().getAllValues(StateNamespaces.SPEAKER).keySet();
  }

  @Override
  public int countWorkingDaysSince(Instant time) {
    return workingDays.get().countDaysAfter(time);
  }

  @Override
  public String derived(String position, Runnable reset, DerivedTable.Reader reader) {
    Optional<Ranker.Deriver> deriver = ranker.ranker().deriver();
    if (deriver.isEmpty()) {
      return DerivedDataPosition.INITIAL;
    }
    DerivedDataPosition current = DerivedDataPosition.readCurrentPosition(index);
    DerivedDataPosition previous = DerivedDataPosition.parse(position);
    boolean isFullRead = !previous.epochs().equals(current.epochs());
    if (isFullRead && !position.equals(DerivedDataPosition.INITIAL)) {
      reset.run();
    }
    List<String> scopeIds = index.getScopeIds();
    for (int i = 0; i < scopeIds.size(); i++) {
      long afterSerial = isFullRead ? 0 : previous.serials().get(i);
      if (isFullRead || afterSerial != current.serials().get(i)) {
        transaction
            .tables()
            .getDerivedTable(scopeIds.get(i), index.partition())
            .scanData(ranker.name(), deriver.get().version(), afterSerial, reader);
      }
    }
    return current.format();
  }
}
