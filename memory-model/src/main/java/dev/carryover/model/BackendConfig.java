package dev.carryover.model;

import dev.carryover.EnumLabels;
import dev.carryover.MemoryException;
import dev.carryover.spi.Options;
import dev.carryover.text.Texts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The model back end that the options configure. The back end is instantiated per call, so that a
/// hook, which makes no calls, loads none of its classes.
record BackendConfig(
    Backend backend,
    Optional<String> modelName,
    Optional<String> baseUrl,
    Optional<String> keyVariable,
    Map<String, String> clientOptions,
    Duration timeout,
    Map<String, String> environment)
    implements LanguageModel {

  static BackendConfig fromOptions(Options options, Map<String, String> environment) {
    Optional<String> keyVariable = getTextOption(options, "key_env");
    if (keyVariable.isPresent() && !keyVariable.get().matches("[A-Z_][A-Z\\d_]*")) {
      throw new MemoryException(
          "The model's option 'key_env' takes the name of an environment variable, such as"
              + " MY_API_KEY, and never the key itself.");
    }
    long timeoutMillis = (long) (options.getNumber("timeout_seconds", 120) * 1000);
    if (timeoutMillis == 0) {
      throw new MemoryException(
          "The model's option 'timeout_seconds' must be at least 0.001, but was "
              + options.text("timeout_seconds").orElse("")
              + ".");
    }
    return new BackendConfig(
        EnumLabels.parse(Backend.class, options.required("backend")),
        getTextOption(options, "name"),
        getTextOption(options, "base_url"),
        keyVariable,
        readClientOptions(options),
        Duration.ofMillis(timeoutMillis),
        environment);
  }

  /// Reads `name`, `command`, and their variants for each client, such as `codex_command`.
  private static Map<String, String> readClientOptions(Options options) {
    Map<String, String> values = new HashMap<>();
    for (String key : List.of("name", "command")) {
      getTextOption(options, key).ifPresent(value -> values.put(key, value));
      for (AgentClient client : AgentClient.values()) {
        String clientKey = client.getExecutableName() + "_" + key;
        getTextOption(options, clientKey).ifPresent(value -> values.put(clientKey, value));
      }
    }
    return values;
  }

  /// Returns the key of the option `key` for `client`. The back end `agent` has one for each
  /// client.
  String getOptionKey(AgentClient client, String key) {
    return backend == Backend.AGENT ? client.getExecutableName() + "_" + key : key;
  }

  Optional<String> findModelName(AgentClient client) {
    return Optional.ofNullable(clientOptions.get(getOptionKey(client, "name")));
  }

  Optional<String> findCommand(AgentClient client) {
    return Optional.ofNullable(clientOptions.get(getOptionKey(client, "command")));
  }

  private static Optional<String> getTextOption(Options options, String key) {
    return stripToOptional(options.text(key).orElse(""));
  }

  private static Optional<String> stripToOptional(String value) {
    return value.isBlank() ? Optional.empty() : Optional.of(value.strip());
  }

  @Override
  public Answer ask(Question question) {
    return switch (backend) {
      case AGENT -> throw new IllegalStateException("The back end agent requires a session.");
      case CLAUDE -> new ClaudeCli(this).ask(question);
      case CODEX -> new CodexCli(this, Optional.empty()).ask(question);
      case ANTHROPIC -> new AnthropicApi(this).ask(question);
      case OPENAI, OLLAMA -> new OpenAiApi(this).ask(question);
    };
  }

  /// Returns the stripped value of the environment variable `variableName`, or empty if it is unset
  /// or blank.
  Optional<String> getEnvironmentVariable(String variableName) {
    return stripToOptional(environment.getOrDefault(variableName, ""));
  }

  Path getUserHome() {
    return Path.of(getEnvironmentVariable("HOME").orElse(System.getProperty("user.home")));
  }

  /// Returns the directory in the variable `variableName`, or else `defaultPath` in the user's
  /// home.
  Path resolveDirectory(String variableName, String defaultPath) {
    return getEnvironmentVariable(variableName)
        .map(directory -> Path.of(directory).toAbsolutePath())
        .orElseGet(() -> getUserHome().resolve(defaultPath));
  }

  /// Returns the API key in the environment variable `variableName`, and throws if it is unset or
  /// malformed.
  String requireApiKey(String variableName) {
    String apiKey = getEnvironmentVariable(variableName).orElse("");
    if (!apiKey.matches("[!-~]+")) {
      throw new MemoryException(
          "The model needs an API key in %s, which is %s. Set it where the agent starts, or name another variable in the option key_env."
              .formatted(variableName, apiKey.isEmpty() ? "not set" : "malformed"));
    }
    return apiKey;
  }

  /// Returns a server's or CLI's `message` on one line, truncated and with credentials redacted.
  String sanitizeMessage(String message) {
    String text = Texts.collapseWhitespace(message);
    for (Map.Entry<String, String> entry : environment.entrySet()) {
      if (isCredentialVariable(entry.getKey()) && entry.getValue().strip().length() >= 8) {
        text = text.replace(entry.getValue().strip(), "[redacted]");
      }
    }
    return Texts.truncate(text, 200);
  }

  boolean isCredentialVariable(String variableName) {
    return keyVariable.equals(Optional.of(variableName))
        || variableName.matches("(?i).*(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_.*)?");
  }

  MemoryException createTimeoutError(String backendDescription) {
    return new MemoryException(
        "%s did not respond within %d s. If it is only slow, raise the option timeout_seconds."
            .formatted(backendDescription, timeout.toSeconds()));
  }

  /// Restores the thread's interrupt status and returns the exception to throw.
  static MemoryException createInterruptedError(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new MemoryException("The model call was interrupted. It will be retried.", cause);
  }

  /// Omits `environment`, which contains credentials.
  @Override
  public String toString() {
    return EnumLabels.of(backend);
  }
}
