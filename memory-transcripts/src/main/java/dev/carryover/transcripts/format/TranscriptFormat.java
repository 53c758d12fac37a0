package dev.carryover.transcripts.format;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/// A file format for session transcripts. An implementation reads a file of any size in bounded
/// memory.
public interface TranscriptFormat {
  /// Returns true if the content of `file` has this format.
  boolean matchesFile(Path file) throws IOException;

  /// Reads the header of the session in `file`; empty if the format stores several sessions per
  /// file.
  default Optional<SessionHeader> readHeader(Path file) throws IOException {
    return Optional.empty();
  }

  /// Passes the turns in `file` to `sink`, in order.
  ///
  /// @param position the position that was last committed for `file`, or empty; if the file has
  ///   been replaced since, it is read from the start
  void readTurns(Path file, String position, TranscriptSink sink) throws IOException;
}
