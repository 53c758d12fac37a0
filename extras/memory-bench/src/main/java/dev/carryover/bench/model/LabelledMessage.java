package dev.carryover.bench.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/// A user message with its label.
///
/// @param owner the owner of the message's repository
/// @param positive true if the message should yield a memory
/// @param requiredPhrases lower-case phrases, at least one of which a correct memory contains
/// @param randomSample true if the message was sampled at random, and so counts towards the false
///   positive rate
record LabelledMessage(
    String owner,
    String text,
    boolean positive,
    List<String> requiredPhrases,
    boolean randomSample,
    boolean chinese) {
  private static final int MAX_CORRECT_MEMORY_LENGTH = 300;

  /// Reads the JSON Lines `file`, skipping the rows in which `keep` is null.
  static List<LabelledMessage> readJsonLines(Path file) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    List<LabelledMessage> messages = new ArrayList<>();
    List<String> lines = Files.readAllLines(file);
    for (int index = 0; index < lines.size(); index++) {
      try {
        JsonNode row = mapper.readTree(lines.get(index));
        if (!row.isMissingNode() && !row.required("keep").isNull()) {
          messages.add(parseRow(row));
        }
      } catch (JacksonException | IllegalArgumentException e) {
        throw new IOException(
            "%s, line %d: expected an object with text, repo, keep and must."
                .formatted(file, index + 1),
            e);
      }
    }
    return messages;
  }

  private static LabelledMessage parseRow(JsonNode row) {
    List<String> requiredPhrases = new ArrayList<>();
    row.required("must").forEach(phrase -> requiredPhrases.add(toLowerCase(phrase.asString(""))));
    return new LabelledMessage(
        row.required("repo").asString("").split("/", -1)[0],
        row.required("text").asString(""),
        row.required("keep").asBoolean(false),
        requiredPhrases,
        row.path("sample").asString("").equals("random"),
        row.path("lang").asString("").equals("zh"));
  }

  /// Returns true if a memory with `memoryText` is correct for this message.
  boolean isCorrectMemory(String memoryText) {
    String text = toLowerCase(memoryText);
    return positive
        && text.length() <= MAX_CORRECT_MEMORY_LENGTH
        && requiredPhrases.stream().anyMatch(text::contains);
  }

  private static String toLowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
