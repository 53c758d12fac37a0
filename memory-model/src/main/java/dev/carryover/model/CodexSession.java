package dev.carryover.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// The provider and the model with which a Codex session began. They can differ from those in the
/// configuration, for example after `codex --oss`.
///
/// @param modelName empty if the rollout records none
record CodexSession(String providerId, Optional<String> modelName) {
  static final String OPENAI_PROVIDER = "openai";

  private static final int MAX_HEADER_LINES = 100;
  private static final int MAX_DIRECTORY_DEPTH = 4;

  /// Reads the rollout of `sessionId`, or returns empty if `codexHome` has none.
  static Optional<CodexSession> readSession(Path codexHome, String sessionId) {
    try {
      for (String directoryName : List.of("sessions", "archived_sessions")) {
        Optional<Path> rollout = findRollout(codexHome.resolve(directoryName), sessionId);
        if (rollout.isPresent()) {
          return readHeader(rollout.get());
        }
      }
      return Optional.empty();
    } catch (IOException | UncheckedIOException e) {
      throw new MemoryException("Cannot read the sessions in " + codexHome + " (" + e + ").", e);
    }
  }

  private static Optional<Path> findRollout(Path directory, String sessionId) throws IOException {
    if (!Files.isDirectory(directory)) {
      return Optional.empty();
    }
    try (Stream<Path> files = Files.walk(directory.toRealPath(), MAX_DIRECTORY_DEPTH)) {
      return files.filter(file -> file.toString().endsWith("-" + sessionId + ".jsonl")).findFirst();
    }
  }

  private static Optional<CodexSession> readHeader(Path rollout) throws IOException {
    try (BufferedReader reader =
        new BufferedReader(new InputStreamReader(Files.newInputStream(rollout), UTF_8))) {
      List<JsonNode> records =
          reader.lines().limit(MAX_HEADER_LINES).map(Json::parseOrMissing).toList();
      return findField(records, "session_meta", "model_provider")
          .map(provider -> new CodexSession(provider, findField(records, "turn_context", "model")));
    }
  }

  private static Optional<String> findField(List<JsonNode> records, String type, String fieldName) {
    return records.stream()
        .filter(record -> record.path("type").asString("").equals(type))
        .map(record -> record.path("payload").path(fieldName).asString(""))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
