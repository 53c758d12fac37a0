package dev.carryover;

/// Queues turns of one project's journal for one extractor. [Journal#learn] then processes them. A
/// slow extractor reads them after any newly captured turns, and the newest session first.
public interface ExtractorQueue {
  /// A set of turns that can be queued.
  enum Selection {
    /// The entire journal, including the turns that the extractor has already read.
    ALL,
    /// The turns that were captured under [Carryover.Builder#deferSlowExtractors].
    DEFERRED,
    /// The turns that were skipped after a [dev.carryover.spi.BatchRejectedException].
    SKIPPED
  }

  /// Returns the number of turns in `selection`.
  int countTurns(Selection selection);

  /// Returns the estimated number of calls that the extractor needs for `selection`, or 0 if it is
  /// not [slow][dev.carryover.spi.Extractor#slow].
  int estimateCalls(Selection selection);

  /// Queues the turns of `selection`.
  void enqueueTurns(Selection selection);
}
