package dev.carryover.transcripts.internal.registry;

import dev.carryover.MemoryException;
import dev.carryover.io.Environment;
import dev.carryover.io.FileErrors;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.internal.PlainFormatReader;
import dev.carryover.transcripts.internal.claude.ClaudeTranscripts;
import dev.carryover.transcripts.internal.codex.CodexTranscripts;
import dev.carryover.transcripts.internal.gemini.GeminiTranscripts;
import dev.carryover.transcripts.internal.opencode.OpenCodeTranscripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The registry of supported transcript formats.
public final class TranscriptFormats {
  private TranscriptFormats() {}

  /// Returns the transcripts of each supported agent in `environment`.
  public static List<AgentTranscripts> listAgents(Environment environment) {
    return List.of(
        new ClaudeTranscripts(environment),
        new CodexTranscripts(environment),
        new GeminiTranscripts(environment),
        new OpenCodeTranscripts(environment));
  }

  /// Detects the format of `file` from its content. Returns empty if the file has no bytes.
  ///
  /// @throws MemoryException if `file` is unreadable, or its format is unknown
  public static Optional<TranscriptFormat> detectFormat(Environment environment, Path file) {
    try {
      if (!Files.isRegularFile(file.toRealPath())) {
        throw new MemoryException(
            file + " is not a regular file. Pass the transcript files, or use --all.");
      }
      if (PlainFormatReader.FORMAT.matchesFile(file)) {
        return Optional.of(PlainFormatReader.FORMAT);
      }
      for (AgentTranscripts agent : listAgents(environment)) {
        if (agent.getFormat().matchesFile(file)) {
          return Optional.of(agent.getFormat());
        }
      }
      if (Files.size(file) > 0) {
        throw new MemoryException(
            file
                + " is neither an agent's transcript nor a plain conversation, which is UTF-8 text"
                + " with one {\"id\", \"session\", \"time\", \"role\", \"text\"} object per line.");
      }
      return Optional.empty();
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
  }
}
