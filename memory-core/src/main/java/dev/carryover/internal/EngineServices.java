package dev.carryover.internal;

import dev.carryover.MemoryConfigException;
import dev.carryover.Project;
import dev.carryover.Settings;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.capture.QueueType;
import dev.carryover.internal.capture.RunningExtractions;
import dev.carryover.internal.erase.DeletedDataPurger;
import dev.carryover.internal.inject.LessonDisclosurePolicy;
import dev.carryover.internal.plugin.ActivePlugins;
import dev.carryover.internal.search.RankerFailures;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.MemoryListener;
import dev.carryover.store.MemoryStore;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/// The services shared by all owners and projects of one engine, for this package's facades.
///
/// @param store the opened store
/// @param plugins the enabled plugins
/// @param clock the source of the current time and zone
/// @param settingsSource returns the settings of a project
/// @param analyzer compares statements
/// @param disclosurePolicy decides which lessons other projects may read
/// @param rankerFailures the rankers' recent failures
/// @param runningExtractions the calls of slow extractors that are in progress
/// @param listeners the registered listeners, in a thread-safe list
/// @param defersSlowExtractors true if captured turns are deferred for the slow extractors
/// @param instanceId distinguishes the engines of one process in a ranker's cache
record EngineServices(
    MemoryStore store,
    ActivePlugins plugins,
    Clock clock,
    Function<Project, Settings> settingsSource,
    StatementAnalyzer analyzer,
    LessonDisclosurePolicy disclosurePolicy,
    RankerFailures rankerFailures,
    RunningExtractions runningExtractions,
    List<MemoryListener> listeners,
    boolean defersSlowExtractors,
    long instanceId) {
  /// Returns the names of the work queues that receive the captured turns.
  Set<String> listCaptureQueueNames() {
    if (!defersSlowExtractors) {
      return plugins.extractors().keySet();
    }
    return plugins.extractors().entrySet().stream()
        .map(extractor ->
            (isSlow(extractor.getValue()) ? QueueType.DEFERRED : QueueType.CAPTURED)
                .getQueueName(extractor.getKey()))
        .collect(Collectors.toSet());
  }

  /// An extractor that cannot be created may be slow, so it receives no history without a request.
  private static boolean isSlow(Lazy<Extractor> extractor) {
    try {
      return extractor.get().slow();
    } catch (MemoryConfigException _) {
      return true;
    }
  }

  DeletedDataPurger createPurger() {
    return new DeletedDataPurger(store, plugins.rankers());
  }
}
