package dev.carryover.eval;

import dev.carryover.Hit;
import dev.carryover.InjectedContext;
import dev.carryover.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// The result of replaying one journal under two configurations.
///
/// @param sessionCount the number of replayed sessions
/// @param promptCount the number of replayed prompts
/// @param baseline the totals of the baseline configuration
/// @param candidate the totals of the candidate configuration
/// @param differences the briefs and prompts for which the injected items differ, oldest first
public record Comparison(
    int sessionCount,
    int promptCount,
    Totals baseline,
    Totals candidate,
    List<Difference> differences) {
  /// Copies `differences`.
  public Comparison {
    differences = List.copyOf(differences);
  }

  /// The measurements of one configuration.
  ///
  /// @param briefTokens the estimated tokens of all briefs
  /// @param promptTokens the estimated tokens that were injected at prompts
  /// @param injectedPromptCount the number of prompts at which anything was injected
  /// @param medianLatency the median time to select a prompt's context
  /// @param p95Latency the 95th percentile of that time
  /// @param retrieval the search quality; empty without labelled queries
  /// @param warnings a message for each plugin that failed
  public record Totals(
      long briefTokens,
      long promptTokens,
      int injectedPromptCount,
      Duration medianLatency,
      Duration p95Latency,
      Optional<RetrievalMetrics> retrieval,
      List<String> warnings) {}

  /// The contexts of both configurations for one brief or prompt.
  ///
  /// @param session the session's id
  /// @param time the time of the prompt or of the session's start
  /// @param prompt the prompt; empty for the brief
  /// @param baseline the context under the baseline configuration
  /// @param candidate the context under the candidate configuration
  public record Difference(
      String session,
      Instant time,
      Optional<String> prompt,
      InjectedContext baseline,
      InjectedContext candidate) {
    /// Returns the items that only the baseline injects.
    public List<Item> listRemovedItems() {
      return subtractItems(baseline, candidate);
    }

    /// Returns the items that only the candidate injects.
    public List<Item> listAddedItems() {
      return subtractItems(candidate, baseline);
    }

    private static List<Item> subtractItems(InjectedContext context, InjectedContext other) {
      List<String> otherIds = other.hits().stream().map(hit -> hit.item().id()).toList();
      return context.hits().stream()
          .map(Hit::item)
          .filter(item -> !otherIds.contains(item.id()))
          .toList();
    }
  }
}
