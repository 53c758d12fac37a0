package dev.carryover.cli.testing;

import dev.carryover.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/// Transcripts recorded from the real clients, and factories for records and payloads in the same
/// schema.
public final class AgentFixtures {
  /// The directory that contains the recorded payloads and the client harness.
  public static final Path DIRECTORY =
      Path.of(System.getProperty("basedir"), "src/test/resources/agents");

  private static final AtomicInteger ID_COUNTER = new AtomicInteger();

  private AgentFixtures() {}

  /// Returns the transcript at `relativePath` among the fixtures of memory-transcripts.
  public static Path getFixture(String relativePath) {
    return TestInstallation.getSourceRoot()
        .resolve("memory-transcripts/src/test/resources/fixtures")
        .resolve(relativePath);
  }

  /// Returns one line of a Claude Code transcript. `content` is a string or a list of blocks.
  public static String createRecord(String type, String session, Path cwd, Object content) {
    return Json.serialize(
            Map.of(
                "type",
                type,
                "uuid",
                "uuid-" + ID_COUNTER.incrementAndGet(),
                "sessionId",
                session,
                "timestamp",
                Instant.now(),
                "cwd",
                cwd,
                "message",
                Map.of("role", type, "content", content)))
        + "\n";
  }

  /// Appends `text` to `file`, creating the file and its directory if they are missing.
  public static Path appendToFile(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Returns a hook payload, with additional fields from the alternating `namesAndValues`.
  public static Map<String, Object> createPayload(
      String event, String session, Path cwd, Path transcript, Object... namesAndValues) {
    Map<String, Object> payload = Json.createObject(namesAndValues);
    payload.putAll(
        Map.of(
            "hook_event_name",
            event,
            "session_id",
            session,
            "cwd",
            cwd.toString(),
            "transcript_path",
            transcript.toString()));
    return payload;
  }
}
