package dev.carryover.springboot;

import dev.carryover.spi.MemoryEvent;
import dev.carryover.spi.MemoryListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.Locale;

/// Records the engine's events as Micrometer meters. No tag contains an owner or a project id, so
/// the number of time series is bounded.
public class CarryoverMetrics implements MemoryListener, MeterBinder {
  private final CompositeMeterRegistry registries = new CompositeMeterRegistry();

  /// Creates metrics that are recorded in each registry that is later bound.
  public CarryoverMetrics() {}

  @Override
  public void bindTo(MeterRegistry registry) {
    registries.add(registry);
  }

  @Override
  public void onEvent(MemoryEvent event) {
    switch (event) {
      case MemoryEvent.TurnsCaptured capture -> {
        registries.timer("carryover.capture").record(event.duration());
        registries.counter("carryover.capture.turns").increment(capture.storedTurnCount());
      }
      case MemoryEvent.ExtractionSucceeded success -> {
        Tags tags = Tags.of("extractor", success.extractor());
        registries
            .timer("carryover.extraction", tags.and("error", "none"))
            .record(event.duration());
        registries.counter("carryover.extraction.turns", tags).increment(success.turnCount());
        registries
            .counter("carryover.extraction.proposals", tags)
            .increment(success.proposalCount());
      }
      case MemoryEvent.ExtractionFailed failure ->
          registries
              .timer(
                  "carryover.extraction",
                  "extractor",
                  failure.extractor(),
                  "error",
                  failure.failureType().getSimpleName())
              .record(event.duration());
      case MemoryEvent.ContextInjected injection -> {
        Tags tags = Tags.of("trigger", injection.trigger().name().toLowerCase(Locale.ROOT));
        registries.timer("carryover.injection", tags).record(event.duration());
        registries.counter("carryover.injection.items", tags).increment(injection.itemCount());
        registries.counter("carryover.injection.tokens", tags).increment(injection.tokenCount());
      }
      case MemoryEvent.SearchCompleted search -> {
        registries.timer("carryover.search").record(event.duration());
        registries.counter("carryover.search.hits").increment(search.hitCount());
      }
    }
  }
}
