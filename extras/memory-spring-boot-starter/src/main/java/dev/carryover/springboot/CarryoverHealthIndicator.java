package dev.carryover.springboot;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.spi.MemoryEvent;
import dev.carryover.spi.MemoryListener;
import java.util.Map;
// turns
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/// Reports `DOWN` if the store cannot be read. A failing extractor is only a detail, since its stay
/// queued and requests still succeed.
final class CarryoverHealthIndicator implements HealthIndicator, MemoryListener {
  private final Carryover engine;

  /// The exception class of each extractor whose last call failed.
  private final Map<String, String> failureTypesByExtractor = new ConcurrentHashMap<>();

  CarryoverHealthIndicator(Carryover engine) {
    this.engine = engine;
  }

  @Override
  public void onEvent(MemoryEvent event) {
    if (event instanceof MemoryEvent.ExtractionFailed failure) {
      failureTypesByExtractor.put(failure.extractor(), failure.failureType().getName());
    } else if (event instanceof MemoryEvent.ExtractionSucceeded success) {
      failureTypesByExtractor.remove(success.extractor());
    }
  }

  @Override
  public Health health() {
    try {
      // One indexed read; checkIntegrity() would scan the entire store.
      engine.isGloballyEnabled();
      return Health.up()
          .withDetail("failingExtractors", new TreeMap<>(failureTypesByExtractor))
          .build();
    } catch (MemoryException e) {
      return Health.down(e).build();
    }
  }
}
