package dev.carryover.transcripts.format;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The location and the format of one agent's transcripts.
public interface AgentTranscripts {
  /// Returns the agent name that is stored with each turn, such as `claude-code`.
  String getAgentName();

  /// Returns the format of the transcripts.
  TranscriptFormat getFormat();

  /// Lists the transcripts on this machine, except those of subagents. A file that ends in `.zst`
  /// must be decompressed before it can be read.
  List<Path> listFiles();

  /// Searches for the transcript of `session`. Returns empty if there is none, or the agent stores
  /// all sessions in one file.
  default Optional<Path> findFile(String session) {
    for (Path file : listFiles()) {
      if (file.toString().endsWith(session + ".jsonl")) {
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }
}
