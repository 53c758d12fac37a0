package dev.carryover.spi;

import dev.carryover.Injection;
import java.time.Duration;

/// A completed operation, as a [MemoryListener] receives it. An event has ids, durations and
/// counts, and never the text of a turn, a memory, a query or an exception. Later versions may add
/// event types.
public sealed interface MemoryEvent {
  /// Returns the project on which the operation ran.
  ProjectKey project();

  /// Returns the elapsed time of the operation.
  Duration duration();

  /// Identifies a project among those of all owners.
  ///
  /// @param ownerId the id of the owner; empty for the default owner
  /// @param projectId the id of the project
  record ProjectKey(String ownerId, String projectId) {}

  /// Turns were appended to the journal, and their transaction has committed.
  ///
  /// @param storedTurnCount the number of turns that were not stored before
  record TurnsCaptured(ProjectKey project, Duration duration, int storedTurnCount)
      implements MemoryEvent {}

  /// An extractor returned a result for one batch.
  ///
  /// @param extractor the name of the extractor
  /// @param turnCount the number of turns that it read
  /// @param proposalCount the number of proposals, before validation
  record ExtractionSucceeded(
      ProjectKey project, Duration duration, String extractor, int turnCount, int proposalCount)
      implements MemoryEvent {}

  /// An extractor threw. A call that was interrupted by closing the engine is not reported.
  ///
  /// @param extractor the name of the extractor
  /// @param failureType the class of the exception, such as [BatchRejectedException]
  record ExtractionFailed(
      ProjectKey project,
      Duration duration,
      String extractor,
      Class<? extends Throwable> failureType)
      implements MemoryEvent {}

  /// Context was selected for a session. It may be empty.
  ///
  /// @param trigger the event for which the context was requested
  /// @param itemCount the number of memories and journal entries in the context
  /// @param tokenCount the estimated token count of the context
  record ContextInjected(
      ProjectKey project,
      Duration duration,
      Injection.Trigger trigger,
      int itemCount,
      int tokenCount)
      implements MemoryEvent {}

  /// A call of `recall` returned.
  ///
  /// @param hitCount the number of hits
  record SearchCompleted(ProjectKey project, Duration duration, int hitCount)
      implements MemoryEvent {}
}
