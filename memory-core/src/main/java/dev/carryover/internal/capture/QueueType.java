package dev.carryover.internal.capture;

/// The work queues that each extractor has. A turn is in at most one of them.
public enum QueueType {
  /// Newly captured turns, which are read in order of capture.
  CAPTURED(""),
  /// Earlier turns that the user has queued for a slow extractor, which reads the newest first.
  BACKFILL(":backfill"),
  /// Earlier turns that are not read until the user queues them.
  DEFERRED(":deferred"),
  /// Turns that the extractor has rejected, which are not read until the user queues them.
  SKIPPED(":skipped");

  private final String suffix;

  QueueType(String suffix) {
    this.suffix = suffix;
  }

  /// Returns the name under which the rows of this queue of `extractorName` are stored.
  public String getQueueName(String extractorName) {
    return extractorName + suffix;
  }
}
