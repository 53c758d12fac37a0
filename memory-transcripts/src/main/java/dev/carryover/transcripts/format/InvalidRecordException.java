package dev.carryover.transcripts.format;

/// Thrown for one unusable transcript record. The record is reported and skipped, and reading
/// continues.
public final class InvalidRecordException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /// Creates the exception. `reason` must not quote the transcript.
  public InvalidRecordException(String reason) {
    super(reason, null, false, false);
  }
}
