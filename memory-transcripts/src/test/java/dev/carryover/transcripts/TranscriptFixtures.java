package dev.carryover.transcripts;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.carryover.io.Json;
import dev.carryover.transcripts.format.AgentTranscripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/// Transcripts recorded from the real clients, and a factory for records in the same schema.
final class TranscriptFixtures {
  /// The transcripts of a user who has none.
  static final Transcripts TRANSCRIPTS =
      Transcripts.of(Map.of("HOME", "/nonexistent"), Path.of("/nonexistent"));

  private TranscriptFixtures() {}

  static AgentTranscripts getAgent(String name) {
    return TRANSCRIPTS.listAgents().stream()
        .filter(agent -> agent.getAgentName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  static Path getFixture(String relativePath) {
    return Path.of(System.getProperty("basedir"), "src/test/resources/fixtures", relativePath);
  }

  /// Returns one line of a Claude Code transcript. `content` is a string or a list of blocks.
  static String createRecord(String type, String session, Path cwd, Object content) {
    Map<String, Object> record = Json.createObject("type", type, "uuid", UUID.randomUUID());
    record.putAll(Map.of("sessionId", session, "timestamp", Instant.now(), "cwd", cwd));
    record.put("message", Map.of("role", type, "content", content));
    return Json.serialize(record) + "\n";
  }

  static Path appendToFile(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text, CREATE, APPEND);
  }
}
