package dev.carryover.springboot;

import dev.carryover.MemoryConfigException;
import dev.carryover.Settings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
// name of a store plugin.
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/// The properties `carryover.*`. An unknown property or an invalid value fails at startup.
///
/// @param store Store to use: sqlite, postgres, datasource (the application's DataSource), or the
/// @param path Database file of the sqlite store, or :memory: for a temporary database.
/// @param datasource Settings of the datasource store.
/// @param extractors Names of the extractor plugins, which run before the Extractor beans.
/// @param rankers Names of the ranker plugins, which run before the Ranker beans.
/// @param redactors Names of the redactor plugins, which run before the Redactor beans.
/// @param options Options of the store and the plugins, by plugin name and option name.
/// @param privateWords Words to mask before any text is stored.
/// @param privatePatterns Regular expressions to mask before any text is stored.
/// @param triggerWords Words with which a user marks a sentence for extraction.
/// @param keepDays Retention period of the journal in days, or 0 for no limit.
/// @param isolated Whether the projects of an owner exchange no lessons.
/// @param budget Limits on injected context.
/// @param learning Settings of background learning.
/// @param advisor Settings of the Spring AI advisor.
@ConfigurationProperties(prefix = "carryover", ignoreUnknownFields = false)
public record CarryoverProperties(
    @DefaultValue("sqlite") String store,
    @Nullable String path,
    @DefaultValue Datasource datasource,
    @DefaultValue("rules") List<String> extractors,
    @DefaultValue({"keyword", "decay"}) List<String> rankers,
    @DefaultValue("secrets") List<String> redactors,
    @DefaultValue Map<String, Map<String, String>> options,
    @DefaultValue List<String> privateWords,
    @DefaultValue List<String> privatePatterns,
    @DefaultValue List<String> triggerWords,
    @DefaultValue("0") int keepDays,
    @DefaultValue("false") boolean isolated,
    @DefaultValue Budget budget,
    @DefaultValue Learning learning,
    @DefaultValue Advisor advisor) {

  /// Rejects an invalid value.
  public CarryoverProperties {
    requireAtLeast("keep-days", keepDays, 0);
    privatePatterns.forEach(CarryoverProperties::requireValidPattern);
  }

  /// The properties `carryover.datasource.*`.
  ///
  /// @param schema Schema that contains the tables.
  /// @param beanName Name of the DataSource bean. By default the only or the primary one is used.
  public record Datasource(@DefaultValue("carryover") String schema, @Nullable String beanName) {}

  /// The properties `carryover.budget.*`.
  ///
  /// @param briefItems Maximum number of memories in a brief.
  /// @param briefTokens Maximum number of tokens in a brief.
  /// @param promptItems Maximum number of items for one prompt.
  /// @param sessionBytes Maximum number of bytes for all prompts of one session.
  /// @param subagentItems Maximum number of memories for a subagent.
  public record Budget(
      @DefaultValue("30") int briefItems,
      @DefaultValue("2000") int briefTokens,
      @DefaultValue("5") int promptItems,
      @DefaultValue("60000") int sessionBytes,
      @DefaultValue("10") int subagentItems) {
    /// Rejects a negative limit.
    public Budget {
      requireAtLeast("budget.brief-items", briefItems, 0);
      requireAtLeast("budget.brief-tokens", briefTokens, 0);
      requireAtLeast("budget.prompt-items", promptItems, 0);
      requireAtLeast("budget.session-bytes", sessionBytes, 0);
      requireAtLeast("budget.subagent-items", subagentItems, 0);
    }
  }

  /// The properties `carryover.learning.*`.
  ///
  /// @param enabled Whether to extract memories in the background.
  /// @param threads Number of threads that process newly captured turns.
  /// @param scanInterval Delay between two scans of all projects for pending work. The unit
  ///   defaults to seconds.
  public record Learning(
      @DefaultValue("true") boolean enabled,
      @DefaultValue("2") int threads,
      @DefaultValue("15m") @DurationUnit(ChronoUnit.SECONDS) Duration scanInterval) {
    /// Rejects a value that is not positive.
    public Learning {
      requireAtLeast("learning.threads", threads, 1);
      if (scanInterval.toMillis() < 1) {
        throw new MemoryConfigException(
            "carryover.learning.scan-interval must be positive, but was %s."
                .formatted(scanInterval));
      }
    }
  }

  /// The properties `carryover.advisor.*`.
  ///
  /// @param project Id of the project of a request that has no carryover.project parameter.
  /// @param sharedMemory Whether all requests without a carryover.owner parameter share one memory.
  ///   Otherwise they fail.
  /// @param tools Whether to offer the memory tools to the model.
  public record Advisor(
      @DefaultValue("default") String project,
      @DefaultValue("false") boolean sharedMemory,
      @DefaultValue("false") boolean tools) {
    /// Rejects a blank `project`.
    public Advisor {
      if (project.isBlank()) {
        throw new MemoryConfigException("carryover.advisor.project must not be blank.");
      }
    }
  }

  /// Returns the settings that these properties give every project.
  public Settings toSettings() {
    return Settings.builder()
        .budget(
            new Settings.Budget(
                budget.briefItems(),
                budget.briefTokens(),
                budget.promptItems(),
                budget.sessionBytes(),
                budget.subagentItems()))
        .privateWords(privateWords)
        .privatePatterns(privatePatterns)
        .triggerWords(triggerWords)
        .keepDays(keepDays)
        .isolated(isolated)
        .build();
  }

  Map<String, String> getPluginOptions(String pluginName) {
    return options.getOrDefault(pluginName, Map.of());
  }

  private static void requireAtLeast(String property, int value, int minimum) {
    if (value < minimum) {
      throw new MemoryConfigException(
          "carryover.%s must be >= %d, but was %d.".formatted(property, minimum, value));
    }
  }

  private static void requireValidPattern(String pattern) {
    try {
      Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw new MemoryConfigException(
          "carryover.private-patterns must contain regular expressions, but has '%s' (%s)."
              .formatted(pattern, e.getDescription()));
    }
  }
}
