package dev.carryover.model;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/// Reads the environment variables that select a client's server or account, which can differ
/// between two sessions on one machine.
final class ClientRoutes {
  private ClientRoutes() {}

  /// Returns the names and values of the variables that route the requests of `client`.
  static String describeRoute(AgentClient client, BackendConfig config) {
    Pattern namePattern =
        Pattern.compile(
            switch (client) {
              case CLAUDE ->
                  "ANTHROPIC_(\\w*BASE_URL|FOUNDRY_RESOURCE)|CLAUDE_CONFIG_DIR"
                      + "|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\\w+)";
              case CODEX -> "OPENAI_BASE_URL|CODEX_OSS_BASE_URL";
              case GEMINI ->
                  "GOOGLE_\\w+_BASE_URL|GOOGLE_GENAI_USE_\\w+|CODE_ASSIST_ENDPOINT|GEMINI_CLI_HOME";
              case OPENCODE -> "(ANTHROPIC|OPENAI)_BASE_URL|OPENCODE_CONFIG(_DIR|_CONTENT)?";
            });
    Map<String, String> variables = new TreeMap<>(config.environment());
    if (client == AgentClient.CLAUDE) {
      variables.putAll(readClaudeSettingsVariables(config));
    }
    variables
        .entrySet()
        .removeIf(variable ->
            variable.getValue().isBlank() || !namePattern.matcher(variable.getKey()).matches());
    return variables.toString();
  }

  /// Returns the `env` object of Claude Code's user settings, which overrides its environment.
  static Map<String, String> readClaudeSettingsVariables(BackendConfig config) {
    Path file = config.resolveDirectory("CLAUDE_CONFIG_DIR", ".claude").resolve("settings.json");
    Map<String, String> variables = new TreeMap<>();
    ClientSettings.readJsonFile(file)
        .path("env")
        .forEachEntry((name, value) -> variables.put(name, value.asString("")));
    return variables;
  }
}
