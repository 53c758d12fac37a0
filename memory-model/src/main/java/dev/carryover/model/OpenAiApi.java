package dev.carryover.model;

import dev.carryover.MemoryException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Client for OpenAI's Chat Completions API and compatible servers, such as Ollama.
final class OpenAiApi implements LanguageModel {
  private static final String OPENAI_BASE_URL = "https://api.openai.com/v1";
  private static final String DEFAULT_OPENAI_MODEL = "gpt-6-luna";
  private static final String OPENAI_KEY_VARIABLE = "OPENAI_API_KEY";
  private static final int OLLAMA_PORT = 11_434;

  /// Matches the URL of a host on this machine or on a private network.
  private static final Pattern LOCAL_URL_PATTERN =
      Pattern.compile(
          "(?i)\\w+://([\\w-]+|[\\w.-]+\\.(localhost|local|lan|internal)|\\[::1]"
              + "|(127|10|192\\.168|172\\.(1[6-9]|2\\d|3[01]))[.\\d]+)(:\\d+)?(/.*)?");

  private static final Pattern UNSUITABLE_MODEL_PATTERN =
      Pattern.compile("(?i)embed|bge-|minilm|rerank|dall-e|whisper|tts|[-:]cloud");

  private final BackendConfig config;
  private final String baseUrl;

  OpenAiApi(BackendConfig config) {
    this.config = config;
    String defaultUrl =
        config.backend() == Backend.OLLAMA
            ? getOllamaUrl(config)
            : config.getEnvironmentVariable("OPENAI_BASE_URL").orElse(OPENAI_BASE_URL);
    String configuredUrl = config.baseUrl().orElse(defaultUrl).replaceFirst("/+$", "");
    this.baseUrl = configuredUrl.matches("\\w+://[^/]+") ? configuredUrl + "/v1" : configuredUrl;
  }

  /// Returns the URL in OLLAMA_HOST, in which the scheme, the host and the port are optional.
  private static String getOllamaUrl(BackendConfig config) {
    String host =
        config
            .getEnvironmentVariable("OLLAMA_HOST")
            .orElse("localhost")
            .replaceFirst("(^|(?<=://))(0\\.0\\.0\\.0|\\[::]|(?=:\\d))", "localhost");
    if (host.contains("://")) {
      return host;
    }
    return "http://" + host + (host.matches(".*:\\d+/?") ? "" : ":" + OLLAMA_PORT);
  }

  @Override
  public Answer ask(Question question) {
    HttpEndpoint endpoint = new HttpEndpoint(config, baseUrl, buildAuthorizationHeaders());
    ObjectNode request =
        Json.createObject()
            .put("model", config.modelName().orElseGet(() -> selectDefaultModel(endpoint)));
    request
        .putArray("messages")
        .add(Json.createObject().put("role", "system").put("content", question.instructions()))
        .add(Json.createObject().put("role", "user").put("content", question.input()));
    if (question.schema().isPresent()) {
      request
          .putObject("response_format")
          .put("type", "json_schema")
          .putObject("json_schema")
          .put("name", "answer")
          .put("strict", true)
          .set("schema", Json.parseOrMissing(question.schema().get()));
    }
    if (config.backend() == Backend.OLLAMA) {
      // Ollama's defaults are a temperature of 1, and reasoning that fills its small context
      // window.
      request.put("temperature", 0.2).put("reasoning_effort", "none");
    } else if (baseUrl.equals(OPENAI_BASE_URL)) {
      request.put("reasoning_effort", "low");
    }
    return parseCompletion(
        endpoint,
        endpoint.postJson("chat/completions", request, "/response_format", "/reasoning_effort"));
  }

  private static Answer parseCompletion(HttpEndpoint endpoint, JsonNode completion) {
    JsonNode message = completion.at("/choices/0/message");
    JsonNode content = message.path("content");
    Answer answer =
        new Answer(
            content.isArray() ? AnthropicApi.joinTextBlocks(content) : content.asString(""),
            completion.at("/usage/prompt_tokens").asLong(0),
            completion.at("/usage/completion_tokens").asLong(0));
    String finishReason = completion.at("/choices/0/finish_reason").asString("");
    if (finishReason.equals("length") || finishReason.equals("content_filter")) {
      throw endpoint.createRejection(finishReason, answer);
    }
    if (answer.text().isEmpty() && message.path("refusal").isString()) {
      throw endpoint.createRejection("refusal", answer);
    }
    if (answer.text().isEmpty() && !finishReason.equals("stop")) {
      throw endpoint.createUnexpectedFormatError();
    }
    return answer;
  }

  /// Returns the authorization header, if any. Unless `key_env` names it, OPENAI_API_KEY is sent
  /// only to the server to which OpenAI's SDKs would send it.
  private Map<String, String> buildAuthorizationHeaders() {
    boolean isDefaultServer = config.backend() == Backend.OPENAI && config.baseUrl().isEmpty();
    boolean usesOpenAiKey =
        baseUrl.equals(OPENAI_BASE_URL)
            || (isDefaultServer && config.getEnvironmentVariable(OPENAI_KEY_VARIABLE).isPresent());
    return config
        .keyVariable()
        .or(() -> usesOpenAiKey ? Optional.of(OPENAI_KEY_VARIABLE) : Optional.empty())
        .map(
            variableName -> Map.of("authorization", "Bearer " + config.requireApiKey(variableName)))
        .orElse(Map.of());
  }

  /// Returns OpenAI's default model or, for a local server, its oldest chat model, which installing
  /// another does not change. Among a remote server's models, an arbitrary one may be expensive.
  private String selectDefaultModel(HttpEndpoint endpoint) {
    if (baseUrl.equals(OPENAI_BASE_URL)) {
      return DEFAULT_OPENAI_MODEL;
    }
    List<String> modelNames =
        endpoint
            .getJson("models")
            .path("data")
            .valueStream()
            .sorted(Comparator.comparingLong(model -> model.path("created").asLong(0)))
            .map(model -> model.path("id").asString(""))
            .filter(UNSUITABLE_MODEL_PATTERN.asPredicate().negate())
            .toList();
    if (modelNames.isEmpty()) {
      throw new MemoryException(
          "The model's server lists no chat model. Install one, or set the option name.");
    }
    if (modelNames.size() > 1 && config.backend() != Backend.OLLAMA && !isLocalUrl(baseUrl)) {
      throw new MemoryException(
          "The model's server lists %d models. Select one with `carryover config set options.model.name NAME`."
              .formatted(modelNames.size()));
    }
    return modelNames.getFirst();
  }

  static boolean isLocalUrl(String url) {
    return LOCAL_URL_PATTERN.matcher(url).matches();
  }
}
