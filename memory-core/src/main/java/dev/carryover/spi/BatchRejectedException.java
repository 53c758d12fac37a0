package dev.carryover.spi;

import dev.carryover.MemoryException;

/// Thrown by an [Extractor] when the turns themselves caused the failure, so that sending them
/// again would fail again: a model refused them, or its response was truncated or malformed. The
/// engine splits the batch, and skips the turns that are still rejected.
///
/// An outage, a missing login or a rate limit is a plain [MemoryException]; its turns stay queued.
public final class BatchRejectedException extends MemoryException {
  private static final long serialVersionUID = 1;

  private final long inputTokens;
  private final long outputTokens;

  /// Creates an exception with a user-facing `message` and unknown token counts.
  public BatchRejectedException(String message) {
    this(message, 0, 0);
  }

  /// Creates an exception with a user-facing `message` and the token counts of the failed call.
  public BatchRejectedException(String message, long inputTokens, long outputTokens) {
    super(message);
    this.inputTokens = inputTokens;
    this.outputTokens = outputTokens;
  }

  /// Returns the input token count of the failed call; 0 if unknown.
  public long getInputTokens() {
    return inputTokens;
  }

  /// Returns the output token count of the failed call; 0 if unknown.
  public long getOutputTokens() {
    return outputTokens;
  }
}
