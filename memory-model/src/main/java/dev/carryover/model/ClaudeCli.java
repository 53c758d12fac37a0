package dev.carryover.model;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// Calls the model through Claude Code in print mode, with the user's login.
final class ClaudeCli implements LanguageModel {
  private static final String API_KEY_VARIABLE = "ANTHROPIC_API_KEY";
  private static final List<String> SAFE_MODE_ARGUMENTS = List.of("--safe-mode");

  /// Disables hooks in Claude Code versions that do not support [#SAFE_MODE_ARGUMENTS].
  private static final List<String> LEGACY_ISOLATION_ARGUMENTS =
      List.of("--setting-sources", "", "--settings", "{\"disableAllHooks\":true}");

  /// Without the first, Claude Code would attach any file that the input mentions as `@PATH`. The
  /// effort is not an argument, since older versions would reject it.
  private static final Map<String, String> ISOLATION_VARIABLES =
      Map.of("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1", "CLAUDE_CODE_EFFORT_LEVEL", "low");

  private final BackendConfig config;
  private final Map<String, String> settingsVariables;

  ClaudeCli(BackendConfig config) {
    this.config = config;
    settingsVariables = ClientRoutes.readClaudeSettingsVariables(config);
  }

  @Override
  public Answer ask(Question question) {
    return CliRunner.withRunner(config, AgentClient.CLAUDE, runner -> runQuery(runner, question));
  }

  private Answer runQuery(CliRunner runner, Question question)
      throws IOException, InterruptedException {
    // These may select a gateway, and the legacy arguments disable the settings file.
    runner.setVariables(settingsVariables);
    runner.setVariables(ISOLATION_VARIABLES);
    runner.allowCredentials(this::isClaudeCredential);
    List<String> arguments = buildArguments(SAFE_MODE_ARGUMENTS, question);
    CliRunner.ProcessResult result = runner.runCommand(arguments, question.input());
    if (result.exitCode() != 0 && result.stderr().contains("unknown option")) {
      arguments = buildArguments(LEGACY_ISOLATION_ARGUMENTS, question);
      result = runner.runCommand(arguments, question.input());
    }
    // Claude Code bills an API key in preference to the subscription, so pass the key only if there
    // is no login.
    if (result.exitCode() != 0
        && result.stdout().contains("Not logged in")
        && config.getEnvironmentVariable(API_KEY_VARIABLE).isPresent()) {
      runner.allowCredentials(API_KEY_VARIABLE::equals);
      result = runner.runCommand(arguments, question.input());
    }
    return parseResult(runner, result);
  }

  private static Answer parseResult(CliRunner runner, CliRunner.ProcessResult result) {
    JsonNode output = Json.parseOrMissing(result.stdout());
    // With the setting "verbose", the output is an array of all messages that ends with the result.
    JsonNode resultMessage = output.isArray() ? output.path(output.size() - 1) : output;
    JsonNode resultText = resultMessage.path("result");
    Answer answer = AnthropicApi.toAnswer(resultText.asString(""), resultMessage.path("usage"));
    if (resultMessage.path("stop_reason").asString("").equals("refusal")) {
      throw runner.createRejection("refusal", answer);
    }
    if (result.exitCode() != 0
        || resultMessage.path("is_error").asBoolean(false)
        || !resultText.isString()) {
      throw runner.createFailure(
          resultText.asString(result.stderr().isBlank() ? result.stdout() : result.stderr()),
          answer);
    }
    return answer;
  }

  private List<String> buildArguments(List<String> isolationArguments, Question question) {
    List<String> arguments = new ArrayList<>(isolationArguments);
    arguments.addAll(List.of("-p", "--no-session-persistence", "--strict-mcp-config"));
    arguments.addAll(List.of("--tools", "", "--output-format", "json"));
    arguments.addAll(
        List.of(
            "--model",
            config.findModelName(AgentClient.CLAUDE).orElseGet(this::selectDefaultModel)));
    arguments.addAll(List.of("--system-prompt", question.instructions()));
    return arguments;
  }

  /// Returns the alias of the cheapest model, unless a gateway serves another vendor's model and
  /// has no mapping for that alias.
  private String selectDefaultModel() {
    boolean isAliasUnmapped =
        usesGateway() && findVariable("ANTHROPIC_DEFAULT_HAIKU_MODEL").isEmpty();
    return findVariable("ANTHROPIC_MODEL")
        .filter(model -> isAliasUnmapped && !model.matches(".*(claude|opus|sonnet).*"))
        .orElse("haiku");
  }

  private boolean usesGateway() {
    return findVariable("ANTHROPIC_BASE_URL")
        .filter(url -> !url.matches("|https://api\\.anthropic\\.com/?"))
        .isPresent();
  }

  private Optional<String> findVariable(String variableName) {
    return Optional.ofNullable(settingsVariables.get(variableName))
        .or(() -> config.getEnvironmentVariable(variableName));
  }

  /// Returns true if `variableName` names a credential that the user configured for Claude Code. A
  /// gateway gets the API key at once, since it would otherwise receive the login's token.
  private boolean isClaudeCredential(String variableName) {
    return variableName.startsWith("CLAUDE_CODE_")
        || (variableName.startsWith("ANTHROPIC_")
            && (usesGateway() || !variableName.equals(API_KEY_VARIABLE)))
        || (variableName.startsWith("AWS_") && findVariable("CLAUDE_CODE_USE_BEDROCK").isPresent())
        || (variableName.startsWith("GOOGLE_APPLICATION_")
            && findVariable("CLAUDE_CODE_USE_VERTEX").isPresent());
  }
}
