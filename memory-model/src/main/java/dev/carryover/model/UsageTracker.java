package dev.carryover.model;

import dev.carryover.spi.Extractor;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/// Tracks one owner's model calls and tokens in the extractor state. Keys and values are
/// human-readable because `carryover stats` prints them.
final class UsageTracker {
  private static final String DAILY_CALLS_KEY = "daily calls";
  private static final String LAST_CALL_KEY = "last call";

  private final Extractor.ExtractorState state;
  private final ModelLimits limits;
  private final Instant now;
  private final LocalDate today;

  UsageTracker(Extractor.ExtractorState state, ModelLimits limits) {
    this.state = state;
    this.limits = limits;
    this.now = state.clock().instant();
    this.today = LocalDate.ofInstant(now, state.clock().getZone());
  }

  boolean isDailyLimitReached() {
    return parseTodaysCallCount(state.get(DAILY_CALLS_KEY).orElse("")) >= limits.maxDailyCalls();
  }

  boolean hasCooldownElapsed() {
    // Use the absolute duration, so that a backward clock adjustment does not block calls until
    // the time of the last call is reached again.
    return state
        .get(LAST_CALL_KEY)
        .map(lastCall -> Duration.between(Instant.parse(lastCall), now).abs())
        .map(elapsed -> elapsed.compareTo(limits.cooldown()) >= 0)
        .orElse(true);
  }

  /// Counts a call before it is made, so that concurrent processes cannot exceed the daily limit.
  /// Returns false if the limit is reached.
  boolean tryReserveCall() {
    AtomicBoolean isReserved = new AtomicBoolean();
    state.update(
        DAILY_CALLS_KEY,
        storedValue -> {
          int callCount = parseTodaysCallCount(storedValue);
          isReserved.set(callCount < limits.maxDailyCalls());
          return isReserved.get()
              ? (callCount + 1) + " of " + limits.maxDailyCalls() + " on " + today
              : storedValue;
        });
    if (isReserved.get()) {
      state.update(LAST_CALL_KEY, _ -> now.truncatedTo(ChronoUnit.SECONDS).toString());
      incrementCounter("calls", 1);
    }
    return isReserved.get();
  }

  void recordTokenUsage(LanguageModel.Answer answer) {
    incrementCounter("input tokens", answer.inputTokens());
    incrementCounter("output tokens", answer.outputTokens());
  }

  void incrementCounter(String key, long amount) {
    state.update(
        key,
        storedValue ->
            Long.toString(amount + (storedValue.isEmpty() ? 0 : Long.parseLong(storedValue))));
  }

  private int parseTodaysCallCount(String storedValue) {
    return storedValue.endsWith(" on " + today)
        ? Integer.parseInt(storedValue.substring(0, storedValue.indexOf(' ')))
        : 0;
  }
}
