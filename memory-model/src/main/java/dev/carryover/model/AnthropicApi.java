package dev.carryover.model;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Client for the Anthropic Messages API or a compatible gateway.
final class AnthropicApi implements LanguageModel {
  private static final String DEFAULT_MODEL = "claude-haiku-5-5";
  private static final String GATEWAY_TOKEN_VARIABLE = "ANTHROPIC_AUTH_TOKEN";
  private static final int MAX_OUTPUT_TOKENS = 8_192;
  private static final Set<String> REJECTION_STOP_REASONS =
      Set.of("max_tokens", "refusal", "model_context_window_exceeded");

  private final BackendConfig config;

  AnthropicApi(BackendConfig config) {
    this.config = config;
  }

  @Override
  public Answer ask(Question question) {
    ObjectNode request =
        Json.createObject()
            .put("model", config.modelName().orElse(DEFAULT_MODEL))
            .put("max_tokens", MAX_OUTPUT_TOKENS)
            .put("system", question.instructions());
    request.putArray("messages").addObject().put("role", "user").put("content", question.input());
    // Thinking counts toward max_tokens, and would truncate the response at the default effort.
    ObjectNode outputConfig = request.putObject("output_config").put("effort", "low");
    if (question.schema().isPresent()) {
      outputConfig
          .putObject("format")
          .put("type", "json_schema")
          .set("schema", Json.parseOrMissing(question.schema().get()));
    }
    HttpEndpoint endpoint = createEndpoint();
    JsonNode message =
        endpoint.postJson("v1/messages", request, "/output_config/effort", "/output_config");
    Answer answer = toAnswer(joinTextBlocks(message.path("content")), message.path("usage"));
    String stopReason = message.path("stop_reason").asString("");
    if (REJECTION_STOP_REASONS.contains(stopReason)) {
      throw endpoint.createRejection(stopReason, answer);
    }
    if (!message.path("content").isArray()) {
      throw endpoint.createUnexpectedFormatError();
    }
    return answer;
  }

  /// Returns the text of the content `blocks`, without any thinking block.
  static String joinTextBlocks(JsonNode blocks) {
    return blocks
        .valueStream()
        .map(block -> block.path("text").asString(""))
        .collect(Collectors.joining());
  }

  /// Converts `text` and `usage` to an answer. The API reports cached input tokens separately, so
  /// they are added to the input token count.
  static Answer toAnswer(String text, JsonNode usage) {
    return new Answer(
        text,
        usage.path("input_tokens").asLong(0)
            + usage.path("cache_creation_input_tokens").asLong(0)
            + usage.path("cache_read_input_tokens").asLong(0),
        usage.path("output_tokens").asLong(0));
  }

  private HttpEndpoint createEndpoint() {
    Map<String, String> headers = new HashMap<>(Map.of("anthropic-version", "2023-06-01"));
    if (config.keyVariable().isEmpty()
        && config.getEnvironmentVariable(GATEWAY_TOKEN_VARIABLE).isPresent()) {
      headers.put("authorization", "Bearer " + config.requireApiKey(GATEWAY_TOKEN_VARIABLE));
    } else {
      headers.put(
          "x-api-key", config.requireApiKey(config.keyVariable().orElse("ANTHROPIC_API_KEY")));
    }
    String baseUrl =
        config
            .baseUrl()
            .or(() -> config.getEnvironmentVariable("ANTHROPIC_BASE_URL"))
            .orElse("https://api.anthropic.com");
    return new HttpEndpoint(config, baseUrl.replaceFirst("/v1/?$", ""), headers);
  }
}
