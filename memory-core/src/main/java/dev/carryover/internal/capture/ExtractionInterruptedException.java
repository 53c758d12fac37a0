package dev.carryover.internal.capture;

/// Ends a run of the extractors because the engine was closed or the thread was interrupted. It is
/// not a failure of the extractor, so the turns stay queued without a backoff.
final class ExtractionInterruptedException extends RuntimeException {
  private static final long serialVersionUID = 1;
}
