package dev.carryover.model;

import java.time.Duration;

/// Limits on the frequency and size of model calls. Turns that a limit defers stay queued.
///
/// @param batchTurns the number of pending turns in an active session that triggers a call
/// @param cooldown the minimum interval between background calls
/// @param maxDailyCalls the maximum number of calls per day and owner, including failed calls
/// @param maxInputTokens the approximate maximum number of tokens of the outline and the related
///   memories per call
public record ModelLimits(
    int batchTurns, Duration cooldown, int maxDailyCalls, int maxInputTokens) {
  /// When a session ends or has 300 pending turns, with no cooldown, 100 calls a day, 12,000 tokens
  /// a call.
  public static final ModelLimits DEFAULT = new ModelLimits(300, Duration.ZERO, 100, 12_000);

  static final int MIN_INPUT_TOKENS = 500;

  /// Validates the limits.
  ///
  /// @throws IllegalArgumentException if a limit is negative or `maxInputTokens` is below 500
  public ModelLimits {
    requireAtLeast("batchTurns", batchTurns, 0);
    requireAtLeast("maxDailyCalls", maxDailyCalls, 0);
    requireAtLeast("maxInputTokens", maxInputTokens, MIN_INPUT_TOKENS);
    if (cooldown.isNegative()) {
      throw new IllegalArgumentException("cooldown must be >= 0, but was " + cooldown);
    }
  }

  private static void requireAtLeast(String name, int value, int minimum) {
    if (value < minimum) {
      throw new IllegalArgumentException(name + " must be >= " + minimum + ", but was " + value);
    }
  }
}
