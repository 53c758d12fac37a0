package dev.carryover.transcripts.format;

import dev.carryover.Turn;

/// Receives the turns, positions and problems that a [TranscriptFormat] reads.
public interface TranscriptSink {
  /// Receives `turn` and its working directory `cwd`, which is empty if the file names none.
  void addTurn(Turn turn, String cwd);

  /// Returns true if the prompts of headless runs count as the user's.
  default boolean isHeadlessTrusted() {
    return false;
  }

  /// Records that `bytesRead` bytes of the file are read, and returns true if a commit is due.
  boolean shouldCommit(long bytesRead);

  /// Stores the received turns with the `position` after them, and returns true if reading should
  /// continue.
  boolean commitPosition(String position);

  /// Reports a line that was skipped or truncated. `lineNumber` starts at 1, and `reason` must not
  /// quote the transcript.
  void reportProblem(long lineNumber, LineProblem problem, String reason);

  /// Why a line was skipped or truncated.
  enum LineProblem {
    /// The line is complete but invalid, and was skipped.
    MALFORMED,
    /// The line is the last one and only partly written. The next capture reads it again.
    INCOMPLETE,
    /// The line's oversized values were truncated.
    OVERSIZED
  }
}
