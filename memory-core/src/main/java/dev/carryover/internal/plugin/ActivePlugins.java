package dev.carryover.internal.plugin;

import dev.carryover.MemoryConfigException;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The enabled plugins of each type, in their configured order.
///
/// @param startupErrors the error message of each plugin that was skipped
public record ActivePlugins(
    List<WeightedRanker> rankers,
    List<String> startupErrors,
    Map<String, Lazy<Extractor>> extractors,
    Map<String, Lazy<Redactor>> redactors) {

  boolean hasOnlyBuiltInRankers() {
    for (WeightedRanker ranker : rankers) {
      if (!ranker.builtIn()) {
        return false;
      }
    }
    return true;
  }

  /// Creates the redactors, and returns false if one of them cannot be created.
  boolean canCreateRedactors() {
    try {
      for (Lazy<Redactor> redactor : redactors.values()) {
        redactor.get();
      }
      return true;
    } catch (MemoryConfigException _) {
      return false;
    }
  }

  public void close() {
    List<@Nullable Object> instances = new ArrayList<>();
    for (WeightedRanker ranker : rankers) {
      instances.add(ranker.ranker());
    }
    for (Lazy<?> plugin : extractors.values()) {
      instances.add(plugin.getIfInitialized());
    }
    for (Lazy<?> plugin : redactors.values()) {
      instances.add(plugin.getIfInitialized());
    }
    for (Object plugin : instances) {
      try {
        if (plugin instanceof AutoCloseable closeable) {
          closeable.close();
        }
      } catch (Exception | LinkageError e) {
        Diagnostics.logFailure("Closing a plugin", e);
      }
    }
  }
}
