package dev.carryover.internal.util;

import dev.carryover.InjectedContext;
import dev.carryover.Injection;
import dev.carryover.spi.MemoryEvent;
import dev.carryover.spi.MemoryListener;
import java.time.Duration;
import java.util.List;

/// Publishes the events of one project. Without a listener it creates no event, so that a cold hook
/// does not load their classes. Each `startNanos` is a value of [System#nanoTime].
public record EventPublisher(List<MemoryListener> listeners, String ownerId, String projectId) {
  private boolean hasListeners() {
    return !listeners.isEmpty();
  }

  public void publishCapture(long startNanos, int storedTurnCount) {
    if (hasListeners()) {
      publishEvent(
          new MemoryEvent.TurnsCaptured(createKey(), measureDuration(startNanos), storedTurnCount));
    }
  }

  public void publishExtraction(
      long startNanos, String extractorName, int turnCount, int proposalCount) {
    if (hasListeners()) {
      publishEvent(
          new MemoryEvent.ExtractionSucceeded(
              createKey(), measureDuration(startNanos), extractorName, turnCount, proposalCount));
    }
  }

  public void publishExtractionFailure(long startNanos, String extractorName, Throwable failure) {
    if (hasListeners()) {
      publishEvent(
          new MemoryEvent.ExtractionFailed(
              createKey(), measureDuration(startNanos), extractorName, failure.getClass()));
    }
  }

  public void publishInjection(
      long startNanos, Injection.Trigger trigger, InjectedContext context) {
    if (hasListeners()) {
      publishEvent(
          new MemoryEvent.ContextInjected(
              createKey(),
              measureDuration(startNanos),
              trigger,
              context.hits().size(),
              context.tokens()));
    }
  }

  public void publishSearch(long startNanos, int hitCount) {
    if (hasListeners()) {
      publishEvent(
          new MemoryEvent.SearchCompleted(createKey(), measureDuration(startNanos), hitCount));
    }
  }

  private MemoryEvent.ProjectKey createKey() {
    return new MemoryEvent.ProjectKey(ownerId, projectId);
  }

  private static Duration measureDuration(long startNanos) {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  private void publishEvent(MemoryEvent event) {
    for (MemoryListener listener : listeners) {
      try {
        listener.onEvent(event);
      } catch (Exception | Error e) {
        Diagnostics.logFailure("The listener " + listener.getClass().getName(), e);
      }
    }
  }
}
