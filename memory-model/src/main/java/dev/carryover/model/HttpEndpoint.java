package dev.carryover.model;

import dev.carryover.MemoryException;
import dev.carryover.spi.BatchRejectedException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A JSON API endpoint, used for one model call. Like the vendors' SDKs, it retries twice after a
/// connection failure or status 408, 409, 429 or 5xx, and honours `retry-after` and
/// `x-should-retry`. It never retries when the quota or credit is exhausted. All requests share one
/// deadline.
final class HttpEndpoint {
  private static final int MAX_RETRIES = 2;
  private static final Pattern QUOTA_EXHAUSTED_PATTERN =
      Pattern.compile("insufficient_quota|billing_error|credit.balance|spend.limit|usage.limit");

  /// One client per proxy URL, shared because an HttpClient retains its threads until it is
  /// garbage-collected.
  private static final Map<String, HttpClient> CLIENTS_BY_PROXY = new ConcurrentHashMap<>();

  private final BackendConfig config;
  private final URI baseUri;
  private final Map<String, String> headers;
  private final long deadlineNanos;

  HttpEndpoint(BackendConfig config, String baseUrl, Map<String, String> headers) {
    this.config = config;
    this.baseUri = parseUrl(baseUrl.replaceFirst("/*$", "/"), "base URL");
    this.headers = headers;
    this.deadlineNanos = System.nanoTime() + config.timeout().toNanos();
  }

  JsonNode getJson(String path) {
    return parseResponseBody(sendWithRetries(newRequestBuilder(path).build()));
  }

  /// Posts `body`. While the server rejects one of `optionalFields`, which are JSON pointers,
  /// removes that field from `body` and posts again.
  JsonNode postJson(String path, ObjectNode body, String... optionalFields) {
    HttpResponse<String> response;
    do {
      response = sendWithRetries(buildPostRequest(path, body));
    } while (isBadRequest(response.statusCode())
        && removeRejectedField(body, response.body(), optionalFields));
    return parseResponseBody(response);
  }

  private static boolean isBadRequest(int status) {
    return status == 400 || status == 422;
  }

  /// Removes the first of `optionalFields` that `errorBody` names. Returns false if there is none.
  private static boolean removeRejectedField(
      ObjectNode body, String errorBody, String... optionalFields) {
    for (String field : optionalFields) {
      JsonPointer pointer = JsonPointer.compile(field);
      String fieldName = pointer.last().getMatchingProperty();
      if (errorBody.contains(fieldName)
          && body.at(pointer.head()) instanceof ObjectNode parent
          && parent.remove(fieldName) != null) {
        return true;
      }
    }
    return false;
  }

  MemoryException createUnexpectedFormatError() {
    return new MemoryException(
        describeServer() + " returned an unexpected response format. Check the base URL.");
  }

  /// Returns the exception for a `response` that was refused or truncated with `stopReason`.
  BatchRejectedException createRejection(String stopReason, LanguageModel.Answer response) {
    return new BatchRejectedException(
        "%s returned an incomplete response (%s)."
            .formatted(describeServer(), config.sanitizeMessage(stopReason)),
        response.inputTokens(),
        response.outputTokens());
  }

  private HttpRequest buildPostRequest(String path, ObjectNode body) {
    return newRequestBuilder(path)
        .header("content-type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
        .build();
  }

  private HttpRequest.Builder newRequestBuilder(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(baseUri.resolve(path));
    headers.forEach(request::header);
    return request;
  }

  private HttpResponse<String> sendWithRetries(HttpRequest request) {
    try {
      for (int attempt = 0; ; attempt++) {
        long backoffMillis = (500L << attempt) - ThreadLocalRandom.current().nextInt(125);
        try {
          HttpResponse<String> response = sendOnce(request);
          backoffMillis = Math.max(backoffMillis, parseRetryAfterMillis(response));
          if (attempt == MAX_RETRIES
              || !isRetryable(response)
              || backoffMillis >= getRemainingMillis()) {
            return response;
          }
        } catch (ExecutionException e) {
          if (attempt == MAX_RETRIES || e.getCause() instanceof HttpTimeoutException) {
            throw new MemoryException(
                "%s cannot be reached (%s). Check the network and the base URL, or start the server."
                    .formatted(
                        describeServer(), config.sanitizeMessage(String.valueOf(e.getCause()))),
                e.getCause());
          }
        }
        Thread.sleep(backoffMillis);
      }
    } catch (InterruptedException e) {
      throw BackendConfig.createInterruptedError(e);
    }
  }

  private HttpResponse<String> sendOnce(HttpRequest request)
      throws ExecutionException, InterruptedException {
    // HttpRequest's timeout covers only the response headers, so the future enforces the deadline
    // for the body.
    Future<HttpResponse<String>> response =
        CLIENTS_BY_PROXY
            .computeIfAbsent(findProxyUrl(), HttpEndpoint::createHttpClient)
            .sendAsync(request, HttpResponse.BodyHandlers.ofString());
    try {
      return response.get(getRemainingMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException _) {
      throw config.createTimeoutError(describeServer());
    } finally {
      response.cancel(true);
    }
  }

  /// Returns true if `response` reports a transient error.
  private static boolean isRetryable(HttpResponse<String> response) {
    int status = response.statusCode();
    boolean isTransientStatus = status == 408 || status == 409 || status == 429 || status >= 500;
    return status >= 400
        && !QUOTA_EXHAUSTED_PATTERN.matcher(response.body()).find()
        && response
            .headers()
            .firstValue("x-should-retry")
            .map("true"::equals)
            .orElse(isTransientStatus);
  }

  private static long parseRetryAfterMillis(HttpResponse<String> response) {
    return response
        .headers()
        .firstValue("retry-after")
        // The header may also be an HTTP date, which is treated as a delay beyond the deadline.
        .map(seconds ->
            seconds.matches("\\d+(\\.\\d+)?")
                ? (long) (Double.parseDouble(seconds) * 1000)
                : Long.MAX_VALUE)
        .orElse(0L);
  }

  private JsonNode parseResponseBody(HttpResponse<String> response) {
    JsonNode body = Json.parseOrMissing(response.body());
    int status = response.statusCode();
    // Some gateways report an error with status 200, and put the real status in the body.
    JsonNode error = body.hasNonNull("error") ? body.path("error") : body.at("/choices/0/error");
    if (status / 100 == 2) {
      if (error.isMissingNode() || error.isNull()) {
        return body;
      }
      status = error.path("code").asInt(status);
    }
    throw createHttpError(
        status, error.path("message").asString(error.asString("")), response.body());
  }

  private MemoryException createHttpError(int status, String serverMessage, String body) {
    String summary =
        "%s returned HTTP %d%s. "
            .formatted(
                describeServer(),
                status,
                serverMessage.isEmpty() ? "" : " (" + config.sanitizeMessage(serverMessage) + ")");
    boolean isQuotaExhausted = QUOTA_EXHAUSTED_PATTERN.matcher(body).find();
    boolean mayRejectInput = isBadRequest(status) || status == 403 || status == 200;
    if (!isQuotaExhausted
        && (status == 413 || (mayRejectInput && RejectionMessages.isRejection(body)))) {
      return new BatchRejectedException(
          summary
              + "It rejected these turns. If they are too long, lower the option input_tokens.");
    }
    String advice =
        switch (isQuotaExhausted ? 402 : status) {
          case 301, 302, 307, 308 -> "It has moved: set the option base_url to the new URL.";
          case 401, 403 -> "It rejected the API key: check the key, and the option key_env.";
          case 402 -> "The account's quota or credit is exhausted: check its billing.";
          case 404 -> "It has no such model or path: check the options name and base_url.";
          case 429 -> "Its rate limit was reached: the call will be retried later.";
          default ->
              status >= 500
                  ? "It is overloaded or failing: the call will be retried later."
                  : "It rejected the request: check the options name and input_tokens.";
        };
    return new MemoryException(summary + advice);
  }

  /// Returns the proxy URL that HTTPS_PROXY and NO_PROXY select for this server, or an empty string
  /// for a direct connection.
  private String findProxyUrl() {
    boolean bypassesProxy =
        !baseUri.getScheme().equals("https")
            || Stream.of((getProxyVariable("NO_PROXY") + ",localhost").split("[,\\s]+"))
                .map(host -> host.replaceFirst("^\\*?\\.", ""))
                .anyMatch(
                    host -> host.equals("*") || ("." + baseUri.getHost()).endsWith("." + host));
    return bypassesProxy ? "" : getProxyVariable("HTTPS_PROXY");
  }

  private String getProxyVariable(String name) {
    return config
        .getEnvironmentVariable(name)
        .or(() -> config.getEnvironmentVariable(name.toLowerCase(Locale.ROOT)))
        .orElse("");
  }

  private static HttpClient createHttpClient(String proxyUrl) {
    // Several local servers drop the body of a request with an HTTP/2 Upgrade header.
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(15));
    if (!proxyUrl.isEmpty()) {
      URI proxyUri =
          parseUrl(
              proxyUrl.contains("://") ? proxyUrl : "http://" + proxyUrl, "proxy, in HTTPS_PROXY,");
      builder.proxy(
          ProxySelector.of(
              InetSocketAddress.createUnresolved(
                  proxyUri.getHost(), proxyUri.getPort() < 0 ? 80 : proxyUri.getPort())));
    }
    return builder.build();
  }

  private static URI parseUrl(String text, String settingName) {
    try {
      return HttpRequest.newBuilder(URI.create(text)).build().uri();
    } catch (IllegalArgumentException _) {
      // The cause is omitted because its message repeats the URL, which may contain a password.
      throw new MemoryException(
          "The model's "
              + settingName
              + " is not a URL that begins with http:// or https://. Correct it.");
    }
  }

  private long getRemainingMillis() {
    return TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
  }

  private String describeServer() {
    return "The model's server " + baseUri.getHost();
  }
}
