package dev.carryover.chat;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/// Reads and extends the arguments and results of tools. A result is plain text or JSON, depending
/// on the framework and on the tool's return type.
public final class ToolResults {
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final String CONTEXT_FIELD = "carryover_memory";

  private static final Pattern EXIT_CODE_FIELD =
      Pattern.compile("(?i)(exit|return)_?(code|status|value)?");
  private static final Pattern EXIT_CODE_LINE =
      Pattern.compile(
          """
          (?ix) \\W{0,4} (?:error:\\s)? (?:(?:the\\s)?(?:process|command)\\s)?
          (?:(?:failed|finished|completed)\\W{1,3}(?:with\\s)?)?
          exit(?:ed)? (?:(?:\\swith)?(?:\\sexit)?[\\s_]?(?:code|status)\\W{0,3} | \\swith\\s | [:=]\\s?)
          -?(\\d+)
          """);

  /// The number of lines at each end of a result in which a tool may state the exit code.
  private static final int STATUS_LINE_COUNT = 3;

  private ToolResults() {}

  /// Returns `result` followed by `context`. JSON stays valid, since some model clients parse it.
  public static String appendContext(String result, String context) {
    if (context.isEmpty()) {
      return result;
    }
    JsonNode json = parseJson(result);
    if (json.isMissingNode()) {
      return result + "\n\n" + context;
    } else if (json.isString()) {
      return JSON.writeValueAsString(json.asString() + "\n\n" + context);
    }
    ObjectNode object =
        json instanceof ObjectNode fields ? fields : JSON.createObjectNode().set("result", json);
    return object.put(CONTEXT_FIELD, context).toString();
  }

  /// Returns the members of the JSON object `arguments`; none if it is not one.
  static Map<String, Object> parseArguments(String arguments) {
    return parseJson(arguments) instanceof ObjectNode object
        ? JSON.convertValue(object, new TypeReference<Map<String, Object>>() {})
        : Map.of();
  }

  /// Returns the text of `result`, without JSON syntax.
  static String extractText(String result) {
    JsonNode json = parseJson(result);
    return json.isMissingNode()
        ? result
        : streamStrings(json).filter(text -> !text.isBlank()).collect(Collectors.joining("\n"));
  }

  private static Stream<String> streamStrings(JsonNode json) {
    return json.isString()
        ? Stream.of(json.asString())
        : json.valueStream().flatMap(ToolResults::streamStrings);
  }

  /// An exit code of 0 takes precedence, since another can be part of the command's output.
  static boolean hasNonZeroExitCode(String result) {
    for (Map.Entry<String, JsonNode> field : parseJson(result).properties()) {
      if (EXIT_CODE_FIELD.matcher(field.getKey()).matches()) {
        return field.getValue().asLong(0) != 0;
      }
    }
    List<String> lines = extractText(result).strip().lines().toList();
    List<String> exitCodes =
        Stream.concat(
                lines.stream().limit(STATUS_LINE_COUNT),
                lines.reversed().stream().limit(STATUS_LINE_COUNT))
            .map(EXIT_CODE_LINE::matcher)
            .filter(Matcher::lookingAt)
            .map(matcher -> matcher.group(1))
            .toList();
    return !exitCodes.isEmpty() && !exitCodes.contains("0");
  }

  private static JsonNode parseJson(String text) {
    try {
      return JSON.readTree(text);
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }
}
