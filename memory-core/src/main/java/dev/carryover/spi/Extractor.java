package dev.carryover.spi;

import dev.carryover.Entry;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Proposes memories from new turns. Implementations must be thread-safe.
@FunctionalInterface
public interface Extractor {
  /// Returns the proposals for the new turns of one session, which may be none. This method is
  /// called outside any transaction; one transaction then reconciles the proposals and dequeues the
  /// turns. If it throws, the turns stay queued, and the message of a
  /// [dev.carryover.MemoryException] is shown to the user.
  List<Proposal> extract(Extraction extraction);

  /// Returns the proposals of [#extract]. The engine calls this method, so an extractor that also
  /// summarizes the session, or whose proposals a language model writes, overrides it.
  default ExtractionResult extractResult(Extraction extraction) {
    return ExtractionResult.of(extract(extraction));
  }

  /// Returns true if extraction is slow or incurs API costs, and so must run only in the
  /// background.
  default boolean slow() {
    return false;
  }

  /// Returns true if the turns of `backlog` should be extracted now. Otherwise they stay queued.
  default boolean ready(Backlog backlog) {
    return true;
  }

  /// Returns the number of leading `pendingTurns`, at least 1, to pass to the next call of
  /// [#extract]. The others stay queued, so that a failure does not cause a processed turn to be
  /// sent again.
  default int portion(List<Entry> pendingTurns) {
    return pendingTurns.size();
  }

  /// Returns a short summary of `outline`, which describes a day's work, or empty if this extractor
  /// cannot summarize.
  default Optional<String> summarizeOutline(String outline, ExtractorState state) {
    return Optional.empty();
  }

  /// The turns of one session that are queued for an extractor.
  ///
  /// @param turns the number of queued turns
  /// @param ended true if the session has ended or has long been idle
  /// @param urgent true if the user requested immediate extraction
  /// @param state the extractor's persistent state
  record Backlog(int turns, boolean ended, boolean urgent, ExtractorState state) {}

  /// An extractor's persistent key-value state for one owner, such as its token usage. The values
  /// are listed in the project's statistics.
  interface ExtractorState {
    /// Returns the engine's clock.
    Clock clock();

    /// Returns the value of `key`, if any.
    Optional<String> get(String key);

    /// Atomically replaces the value of `key` with the result of `updater`, commits it, and returns
    /// the new value. `updater` receives an empty string if the key is absent.
    String update(String key, UnaryOperator<String> updater);
  }
}
