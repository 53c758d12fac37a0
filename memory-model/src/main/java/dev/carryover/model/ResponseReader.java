package dev.carryover.model;

import dev.carryover.spi.BatchRejectedException;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/// Finds the result in a model's response, which may also contain reasoning, prose and code fences.
final class ResponseReader {
  static final String MEMORIES_FIELD = "memories";

  private static final String REASONING_START = "<think>";
  private static final String REASONING_END = "</think>";

  /// Accepts the syntax errors that small models often make.
  private static final JsonMapper LENIENT_MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
          .build();

  /// A JSON object in a response, and the offset after it.
  private record ParsedObject(JsonNode node, int endOffset) {}

  private ResponseReader() {}

  /// Returns `response` without the reasoning that precedes it. Some models omit the opening tag.
  static String stripReasoning(String response) {
    int tagOffset = response.lastIndexOf(REASONING_END);
    return tagOffset < 0 ? response : response.substring(tagOffset + REASONING_END.length());
  }

  /// Returns the last object outside the reasoning that has an array `memories`. An empty array
  /// does not override an earlier result, since prose may mention one.
  ///
  /// @throws BatchRejectedException if there is none, or if a malformed one follows it
  static JsonNode readResult(String response) {
    char[] chars = response.toCharArray();
    Optional<JsonNode> result = Optional.empty();
    boolean isIncomplete = false;
    boolean isReasoning = response.stripLeading().startsWith(REASONING_START);
    for (int offset = 0; offset < chars.length; offset++) {
      Optional<ParsedObject> parsed = parseObject(chars, offset);
      if (parsed.isPresent() && parsed.get().node().path(MEMORIES_FIELD).isArray()) {
        JsonNode node = parsed.get().node();
        if (!node.path(MEMORIES_FIELD).isEmpty()) {
          result = Optional.of(node);
          isIncomplete = false;
        } else if (result.filter(earlier -> !earlier.path(MEMORIES_FIELD).isEmpty()).isEmpty()) {
          result = Optional.of(node);
        }
        offset = parsed.get().endOffset() - 1;
      } else if (response.startsWith(REASONING_END, offset)) {
        result = Optional.empty();
        isIncomplete = false;
        isReasoning = false;
      } else if (response.startsWith('"' + MEMORIES_FIELD + "\":", offset)) {
        isIncomplete = true;
      }
    }
    if (result.isEmpty() || isIncomplete || isReasoning) {
      throw createMalformedResponseException();
    }
    return result.get();
  }

  static BatchRejectedException createMalformedResponseException() {
    return new BatchRejectedException(
        "The model did not return the JSON that the schema requires. Check its login and quota,"
            + " or choose a more capable model.");
  }

  private static Optional<ParsedObject> parseObject(char[] chars, int offset) {
    if (chars[offset] != '{') {
      return Optional.empty();
    }
    try (JsonParser parser = LENIENT_MAPPER.createParser(chars, offset, chars.length - offset)) {
      JsonNode node = LENIENT_MAPPER.readTree(parser);
      int length = (int) parser.currentLocation().getCharOffset();
      return Optional.of(new ParsedObject(node, offset + length));
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }
}
