package dev.carryover.internal;

import dev.carryover.EnumLabels;
import dev.carryover.Filter;
import dev.carryover.Stats;
import dev.carryover.Status;
import dev.carryover.internal.capture.ExtractionQueue;
import dev.carryover.internal.capture.QueueType;
import dev.carryover.internal.capture.StoredExtractorState;
import dev.carryover.internal.plugin.ActivePlugins;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.search.RankerWarnings;
import dev.carryover.internal.storage.PluginHealth;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Timestamps;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Computes the statistics and the warnings of one project.
record StatusReporter(
    ProjectContext context,
    ProjectStore store,
    ActivePlugins plugins,
    RankerWarnings rankerWarnings) {
  private static final List<QueueType> COUNTED_QUEUES =
      List.of(QueueType.DEFERRED, QueueType.SKIPPED);

  Stats computeStats() {
    Map<LocalDate, Long> tokensByDate = sumInjectedTokens();
    return store.readInTransaction(transaction ->
        new Stats(
            countMemoriesByStatus(transaction),
            transaction.getJournal().getIndex().getSize().documentCount(),
            transaction.getJournal().getTable().countSessions(),
            tokensByDate,
            readExtractorStatuses(transaction)));
  }

  private Map<LocalDate, Long> sumInjectedTokens() {
    Map<LocalDate, Long> tokensByDate = new TreeMap<>();
    store
        .getInjectionLog()
        .forEachBetween(
            Timestamps.MIN,
            Timestamps.MAX,
            line ->
                tokensByDate.merge(
                    Timestamps.toLocalDate(line.time(), store.getClock()),
                    (long) line.tokens(),
                    Long::sum));
    tokensByDate.values().removeIf(tokens -> tokens == 0);
    return tokensByDate;
  }

  private static Map<Status, Long> countMemoriesByStatus(ProjectTransaction transaction) {
    Map<Status, Long> countsByStatus = new EnumMap<>(Status.class);
    for (Status status : Status.values()) {
      countsByStatus.put(
          status, transaction.getMemories().countMemories(Filter.ALL.withStatuses(status)));
    }
    return countsByStatus;
  }

  private Map<String, Stats.ExtractorStatus> readExtractorStatuses(ProjectTransaction transaction) {
    PluginHealth health = new PluginHealth(transaction.getUserState());
    Map<String, Stats.ExtractorStatus> statuses = new LinkedHashMap<>();
    for (String name : plugins.extractors().keySet()) {
      statuses.put(
          name,
          new Stats.ExtractorStatus(
              new ExtractionQueue(transaction).countPendingTurns(name),
              health.findFailure(PluginHealth.getExtractorKey(name)),
              readCounters(transaction, name)));
    }
    return statuses;
  }

  /// Returns the state of `extractorName`, with this project's turns that await the user's request.
  private static Map<String, String> readCounters(
      ProjectTransaction transaction, String extractorName) {
    Map<String, String> counters =
        new TreeMap<>(StoredExtractorState.readAllValues(transaction, extractorName));
    for (QueueType type : COUNTED_QUEUES) {
      int turnCount = new ExtractionQueue(transaction).countTurns(extractorName, type);
      if (turnCount > 0) {
        counters.put(getCounterName(type), Integer.toString(turnCount));
      }
    }
    return counters;
  }

  private static String getCounterName(QueueType type) {
    return EnumLabels.of(type) + " turns";
  }

  /// Adds the queue sizes of one extractor in two projects. Its other counters are the owner's.
  static Stats.ExtractorStatus sumStatuses(
      Stats.ExtractorStatus first, Stats.ExtractorStatus second) {
    Map<String, String> counters = new TreeMap<>(first.counters());
    for (QueueType type : COUNTED_QUEUES) {
      String count = second.counters().get(getCounterName(type));
      if (count != null) {
        counters.merge(
            getCounterName(type),
            count,
            (left, right) -> Long.toString(Long.parseLong(left) + Long.parseLong(right)));
      }
    }
    return new Stats.ExtractorStatus(first.pending() + second.pending(), first.failure(), counters);
  }

  List<String> listWarnings() {
    List<String> warnings = new ArrayList<>(plugins.startupErrors());
    if (context.getSettingsError().isPresent()) {
      warnings.add(String.valueOf(context.getSettingsError().get().getMessage()));
    }
    store.scanInTransaction(transaction -> {
      warnings.addAll(new PluginHealth(transaction.getUserState()).listWarnings(plugins));
      warnings.addAll(rankerWarnings.listWarnings(transaction));
    });
    return warnings;
  }
}
