package dev.carryover.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/// Reads the settings files of agents' CLIs. An unreadable file is an error, since it may name the
/// only server to which a session may be sent.
final class ClientSettings {
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  private ClientSettings() {}

  /// Returns the content of `file`, or an empty string if it does not exist.
  static String readTextFile(Path file) {
    try {
      return Files.exists(file)
          ? new String(Files.readAllBytes(file), UTF_8).replaceFirst("^\uFEFF", "")
          : "";
    } catch (IOException e) {
      throw new MemoryException("Cannot read " + file + " (" + e + ").", e);
    }
  }

  /// Returns the JSON in `file`, which may have comments, or the missing node if it does not exist.
  static JsonNode readJsonFile(Path file) {
    return parseJson(readTextFile(file), file.toString());
  }

  static JsonNode parseJson(String text, String sourceName) {
    try {
      return MAPPER.readTree(text);
    } catch (JacksonException _) {
      // The cause is omitted because it quotes the text, which may contain an API key.
      throw new MemoryException(sourceName + " is not valid JSON. Correct it.");
    }
  }
}
