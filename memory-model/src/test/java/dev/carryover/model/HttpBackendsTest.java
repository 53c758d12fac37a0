package dev.carryover.model;

import static dev.carryover.model.TestBackends.QUESTION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.carryover.MemoryException;
import dev.carryover.model.LanguageModel.Answer;
import dev.carryover.spi.BatchRejectedException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class HttpBackendsTest {
  private static final String API_KEY = "dummy-key-for-tests";
  private static final String ANTHROPIC_RESPONSE =
      """
      {"content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"好"}],
       "stop_reason":"end_turn","usage":{"input_tokens":7,"cache_read_input_tokens":3,"output_tokens":2}}\
      """;
  private static final String OPENAI_RESPONSE =
      """
      {"choices":[{"message":{"content":"好"},"finish_reason":"stop"}],
       "usage":{"prompt_tokens":10,"completion_tokens":2}}\
      """;
  private static final Answer EXPECTED_ANSWER = new Answer("好", 10, 2);

  private record RecordedRequest(String path, Headers headers, JsonNode body) {}

  private record MockResponse(int status, String body, Map<String, String> headers) {}

  private final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();
  private final List<MockResponse> responses = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String url;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handleRequest);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  /// Sends `responses` in order and then repeats the last. If there are none, sends the headers and
  /// never completes the body.
  private void handleRequest(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    requests.add(
        new RecordedRequest(
            exchange.getRequestURI().toString(),
            exchange.getRequestHeaders(),
            Json.parseOrMissing(body)));
    if (responses.isEmpty()) {
      exchange.sendResponseHeaders(200, 0);
      return;
    }
    MockResponse response = responses.get(Math.min(requests.size(), responses.size()) - 1);
    response.headers().forEach(exchange.getResponseHeaders()::add);
    exchange.sendResponseHeaders(response.status(), 0);
    exchange.getResponseBody().write(response.body().getBytes(UTF_8));
    exchange.close();
  }

  private void enqueueResponse(int status, String body) {
    responses.add(new MockResponse(status, body, Map.of()));
  }

  private BackendConfig configureAnthropic(String... options) {
    return TestBackends.createConfig(
        "anthropic",
        Map.of("ANTHROPIC_BASE_URL", url + "/gateway/", "ANTHROPIC_API_KEY", API_KEY + "\r\n"),
        options);
  }

  private BackendConfig configureOllama() {
    return TestBackends.createConfig("ollama", Map.of(), "base_url", url, "name", "m");
  }

  @Test
  void askPostsMessageToAnthropicGateway() {
    enqueueResponse(200, ANTHROPIC_RESPONSE);
    assertThat(configureAnthropic().ask(QUESTION)).isEqualTo(EXPECTED_ANSWER);
    RecordedRequest request = requests.getFirst();
    assertThat(request.path()).isEqualTo("/gateway/v1/messages");
    assertThat(request.headers().getFirst("x-api-key")).isEqualTo(API_KEY);
    assertThat(request.headers().getFirst("anthropic-version")).isEqualTo("2023-06-01");
    assertThat(request.body().at("/messages/0/content").asString("")).isEqualTo(QUESTION.input());
    assertThat(request.body().has("tools")).isFalse();
  }

  @Test
  void askSendsGatewayTokenAsBearerToken() {
    enqueueResponse(200, ANTHROPIC_RESPONSE);
    TestBackends.createConfig(
            "anthropic", Map.of("ANTHROPIC_AUTH_TOKEN", API_KEY), "base_url", url + "/v1")
        .ask(QUESTION);
    assertThat(requests.getFirst().path()).isEqualTo("/v1/messages");
    assertThat(requests.getFirst().headers().getFirst("authorization"))
        .isEqualTo("Bearer " + API_KEY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"openai", "Ollama"})
  void askSelectsLocalChatModelAndOmitsOpenAiKey(String backend) {
    enqueueResponse(
        200,
        "{\"data\":[{\"id\":\"nomic-embed-text\"},{\"id\":\"big:cloud\"},{\"id\":\"small:4b\"}]}");
    enqueueResponse(200, OPENAI_RESPONSE);
    BackendConfig config =
        TestBackends.createConfig(backend, Map.of("OPENAI_API_KEY", API_KEY), "base_url", url);
    assertThat(config.ask(QUESTION)).isEqualTo(EXPECTED_ANSWER);
    assertThat(requests)
        .extracting(RecordedRequest::path)
        .containsExactly("/v1/models", "/v1/chat/completions");
    assertThat(requests).noneMatch(request -> request.headers().containsKey("authorization"));
    assertThat(requests.get(1).body().path("model").asString("")).isEqualTo("small:4b");
  }

  @Test
  void askRetriesWithoutSchemaWhenServerRejectsSchema() {
    enqueueResponse(400, "{\"error\":{\"message\":\"This response_format type is unavailable\"}}");
    enqueueResponse(200, OPENAI_RESPONSE);
    BackendConfig config =
        TestBackends.createConfig(
            "openai", Map.of("CUSTOM", API_KEY), "base_url", url, "name", "m", "key_env", "CUSTOM");
    assertThat(config.ask(QUESTION)).isEqualTo(EXPECTED_ANSWER);
    assertThat(requests)
        .extracting(request -> request.body().has("response_format"))
        .containsExactly(true, false);
    assertThat(requests.get(1).headers().getFirst("authorization")).isEqualTo("Bearer " + API_KEY);
  }

  @Test
  void askRetriesTransientHttpErrors() {
    enqueueResponse(529, "{}");
    responses.add(new MockResponse(429, "{}", Map.of("retry-after", "1")));
    enqueueResponse(200, ANTHROPIC_RESPONSE);
    assertThat(configureAnthropic().ask(QUESTION)).isEqualTo(EXPECTED_ANSWER);
  }

  @ParameterizedTest
  @CsvSource({
    "401, authentication_error, x-a, b, 1, rejected the API key",
    "404, not_found_error, x-a, b, 1, no such model",
    "413, request_too_large, x-a, b, 1, input_tokens",
    "429, insufficient_quota, x-a, b, 1, quota or credit",
    "429, rate_limit_error, retry-after, 3600, 1, rate limit",
    "500, api_error, x-should-retry, false, 1, overloaded",
    "500, api_error, x-a, b, 3, overloaded",
    "307, moved, location, /elsewhere, 1, has moved"
  })
  void askReportsHttpErrorWithAdviceAndRedactedKey(
      int status,
      String errorType,
      String header,
      String value,
      int expectedRequestCount,
      String expectedAdvice) {
    String body =
        "{\"error\":{\"type\":\"%s\",\"message\":\"about %s\"}}".formatted(errorType, API_KEY);
    responses.add(new MockResponse(status, body, Map.of(header, value)));
    assertThatThrownBy(() -> configureAnthropic().ask(QUESTION))
        .isInstanceOf(MemoryException.class)
        .hasMessageContainingAll(status + " (about [redacted])", expectedAdvice);
    assertThat(requests).hasSize(expectedRequestCount);
  }

  @ParameterizedTest
  @CsvSource({"max_tokens, length", "refusal, content_filter"})
  void askRejectsBatchWithTokenCountsWhenResponseIsIncomplete(
      String stopReason, String finishReason) {
    enqueueResponse(200, ANTHROPIC_RESPONSE.replace("end_turn", stopReason));
    enqueueResponse(200, OPENAI_RESPONSE.replace("stop", finishReason));
    for (BackendConfig config : List.of(configureAnthropic(), configureOllama())) {
      assertThatThrownBy(() -> config.ask(QUESTION))
          .isInstanceOfSatisfying(
              BatchRejectedException.class,
              rejection ->
                  assertThat(List.of(rejection.getInputTokens(), rejection.getOutputTokens()))
                      .containsExactly(10L, 2L));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "400, 400, prompt is too long: 9 tokens > 8 maximum, true",
    "413, 413, Request too large, true",
    "200, 403, Your input was flagged by moderation, true",
    "200, 402, Insufficient credits, false",
    "200, 429, Rate limited in this context window, false",
    "400, 400, Your credit balance is too low, false",
    "400, 400, Unknown model, false"
  })
  void askRejectsBatchOnlyWhenErrorConcernsInput(
      int status, int errorCode, String message, boolean expectedRejection) {
    enqueueResponse(
        status, "{\"error\":{\"code\":%d,\"message\":\"%s\"}}".formatted(errorCode, message));
    assertThatThrownBy(() -> configureOllama().ask(QUESTION))
        .hasMessageContaining("HTTP " + errorCode + " (" + message)
        .matches(failure -> (failure instanceof BatchRejectedException) == expectedRejection);
  }

  @Test
  void askRetainsSchemaWhenModelRejectsEffort() {
    enqueueResponse(400, "{\"error\":{\"message\":\"output_config.effort: not supported\"}}");
    enqueueResponse(200, ANTHROPIC_RESPONSE);
    configureAnthropic().ask(QUESTION);
    assertThat(requests)
        .extracting(request -> request.body().at("/output_config/effort").asString(""))
        .containsExactly("low", "");
    assertThat(requests.getLast().body().at("/output_config/format").isObject()).isTrue();
  }

  @Test
  void askUsesOllamaHostAndOldestModelWithoutReasoning() {
    enqueueResponse(
        200, "{\"data\":[{\"id\":\"new\",\"created\":9},{\"id\":\"old\",\"created\":1}]}");
    enqueueResponse(200, OPENAI_RESPONSE);
    Map<String, String> environment = Map.of("OLLAMA_HOST", url.replace("http://", ""));
    TestBackends.createConfig("ollama", environment).ask(QUESTION);
    JsonNode body = requests.getLast().body();
    assertThat(body.path("model").asString("")).isEqualTo("old");
    assertThat(body.path("reasoning_effort").asString("")).isEqualTo("none");
    assertThat(body.path("temperature").asDouble(1)).isLessThan(1);
  }

  @ParameterizedTest
  @CsvSource({
    "http://localhost:1234/v1, true",
    "http://192.168.1.20:8000/v1, true",
    "http://host.docker.internal/v1, true",
    "https://gateway.example.com/v1, false",
    "https://10.example.com/v1, false"
  })
  void isLocalUrlAcceptsOnlyPrivateHosts(String baseUrl, boolean expected) {
    assertThat(OpenAiApi.isLocalUrl(baseUrl)).isEqualTo(expected);
  }

  @Test
  void askJoinsContentPartsWithoutThinking() {
    enqueueResponse(
        200,
        OPENAI_RESPONSE.replace(
            "\"好\"",
            "[{\"type\":\"thinking\",\"thinking\":[{\"text\":\"hm\"}]},{\"type\":\"text\",\"text\":\"好\"}]"));
    assertThat(configureOllama().ask(QUESTION)).isEqualTo(EXPECTED_ANSWER);
  }

  @Test
  void askTimesOutWhenBodyNeverCompletes() {
    assertThatThrownBy(() -> configureAnthropic("timeout_seconds", "1").ask(QUESTION))
        .hasMessageContaining("did not respond within 1 s");
  }

  @Test
  void askUsesProxyFromEnvironment() throws Exception {
    try (ServerSocket proxy = new ServerSocket(0, 1, server.getAddress().getAddress())) {
      Map<String, String> environment =
          Map.of("https_proxy", "127.0.0.1:" + proxy.getLocalPort(), "ANTHROPIC_API_KEY", API_KEY);
      String gateway = "127.0.0.1:" + server.getAddress().getPort();
      BackendConfig config =
          TestBackends.createConfig(
              "anthropic", environment, "base_url", "https://" + gateway, "timeout_seconds", "2");
      assertThatThrownBy(() -> config.ask(QUESTION)).hasMessageContaining("did not respond");
      try (Socket socket = proxy.accept()) {
        assertThat(
                new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                    .readLine())
            .startsWith("CONNECT " + gateway);
      }
    }
  }

  @Test
  void askReportsMissingOrInvalidConfiguration() {
    assertThatThrownBy(
            () -> TestBackends.createConfig("anthropic", Map.of(), "base_url", url).ask(QUESTION))
        .hasMessageContaining("ANTHROPIC_API_KEY, which is not set");
    assertThatThrownBy(() -> configureAnthropic("base_url", "localhost:11434").ask(QUESTION))
        .hasMessageContaining("begins with http://");
    assertThatThrownBy(() -> configureAnthropic("key_env", API_KEY))
        .hasMessageContaining("never the key itself")
        .hasMessageNotContaining(API_KEY);
    assertThatThrownBy(() -> TestBackends.createConfig("gpt", Map.of()))
        .hasMessageContaining("claude, codex, anthropic");
    assertThat(requests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "<html>Sign in to the network</html>",
        "{\"content\":[{\"text\":",
        "{\"content\":{},\"stop_reason\":{},\"choices\":[{\"message\":{\"content\":[],\"refusal\":{}},\"finish_reason\":[]}]}"
      })
  void askFailsWhenResponseIsMalformed(String body) {
    enqueueResponse(200, body);
    for (BackendConfig config : List.of(configureAnthropic(), configureOllama())) {
      assertThatThrownBy(() -> config.ask(QUESTION))
          .isExactlyInstanceOf(MemoryException.class)
          .hasMessageContaining("unexpected response format");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>", "{\"error\":{\"code\":1}}", "{\"error\":{\"message\":[]}}"})
  void askReportsHttpStatusWhenErrorBodyIsMalformed(String body) {
    enqueueResponse(401, body);
    assertThatThrownBy(() -> configureAnthropic().ask(QUESTION))
        .isInstanceOf(MemoryException.class)
        .hasMessageContaining("returned HTTP 401. It rejected the API key");
  }

  @Test
  void askReportsZeroTokensWhenUsageIsMalformed() {
    enqueueResponse(
        200,
        """
        {"content":[{"text":{}},{"text":"ok"}],"choices":[{"message":{"content":"ok"}}],
         "usage":{"input_tokens":"n/a","output_tokens":{},"prompt_tokens":[],"completion_tokens":"n/a"}}\
        """);
    assertThat(configureAnthropic().ask(QUESTION)).isEqualTo(Answer.of("ok"));
    assertThat(configureOllama().ask(QUESTION)).isEqualTo(Answer.of("ok"));
  }
}
