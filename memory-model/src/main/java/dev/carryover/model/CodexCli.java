package dev.carryover.model;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/// Calls the model through `codex exec`, with the user's login and provider.
///
/// Codex has no option that disables all tools. Tools come from features, MCP servers and each
/// model's catalog entry, so all three sources are disabled. The sandbox is also read-only.
final class CodexCli implements LanguageModel {
  /// Disabled with `-c`, because `--disable` rejects a feature that the installed version lacks.
  private static final List<String> DISABLED_FEATURES =
      List.of(
          "hooks",
          "shell_tool",
          "unified_exec",
          "shell_snapshot",
          "apps",
          "plugins",
          "remote_plugin",
          "multi_agent",
          "multi_agent_v2",
          "goals",
          "image_generation",
          "view_image",
          "sleep_tool",
          "tool_suggest",
          "browser_use",
          "computer_use",
          "memories",
          "code_mode",
          "code_mode_only",
          "unbounded_connection_retries");

  private static final List<String> CONFIG_OVERRIDES =
      List.of(
          "web_search=disabled",
          "notify=[]",
          "approval_policy=never",
          "model_reasoning_effort=low",
          "tools.experimental_request_user_input.enabled=false",
          "tools.update_plan.enabled=false",
          "skills.include_instructions=false",
          "include_environment_context=false",
          "include_permissions_instructions=false",
          "project_doc_max_bytes=0");

  private static final Pattern SMALL_MODEL_PATTERN = Pattern.compile("-(luna|mini|nano)$");

  private final BackendConfig config;
  private final Optional<CodexSession> session;

  /// Creates a CLI that uses the provider of `session`, or else the configured provider and model.
  CodexCli(BackendConfig config, Optional<CodexSession> session) {
    this.config = config;
    this.session = session;
  }

  /// Returns the CLI for `sessionId`, or empty if its provider is unknown.
  static Optional<LanguageModel> createForSession(BackendConfig config, String sessionId) {
    return CodexSession.readSession(getCodexHome(config), sessionId)
        .map(session -> new CodexCli(config, Optional.of(session)));
  }

  private static Path getCodexHome(BackendConfig config) {
    return config.resolveDirectory("CODEX_HOME", ".codex");
  }

  @Override
  public Answer ask(Question question) {
    return CliRunner.withRunner(config, AgentClient.CODEX, runner -> runQuery(runner, question));
  }

  private Answer runQuery(CliRunner runner, Question question)
      throws IOException, InterruptedException {
    String configText = ClientSettings.readTextFile(getCodexHome(config).resolve("config.toml"));
    // A custom provider names the variables of its key and its headers in the configuration.
    runner.allowCredentials(name ->
        name.startsWith("CODEX_")
            || configText.matches("(?s).*[\"']" + Pattern.quote(name) + "[\"'].*"));
    JsonNode catalog = runJsonCommand(runner, "debug", "models");
    List<String> arguments =
        new ArrayList<>(
            List.of("exec", "--json", "--ephemeral", "--skip-git-repo-check", "-s", "read-only"));
    addConfigOverride(arguments, "mcp_servers=" + buildDisabledServersTable(runner));
    addConfigOverride(
        arguments,
        "model_catalog_json="
            + toTomlString(runner.writeTempFile("models.json", buildCatalogWithoutTools(catalog))));
    addConfigOverride(
        arguments,
        "model_instructions_file="
            + toTomlString(runner.writeTempFile("instructions.txt", question.instructions())));
    if (question.schema().isPresent()) {
      arguments.addAll(
          List.of("--output-schema", runner.writeTempFile("schema.json", question.schema().get())));
    }
    session.ifPresent(origin ->
        addConfigOverride(arguments, "model_provider=" + toTomlString(origin.providerId())));
    config
        .findModelName(AgentClient.CODEX)
        .or(() -> session.flatMap(origin -> selectModel(origin, catalog, configText)))
        .ifPresent(name -> arguments.addAll(List.of("--model", name)));
    return parseEvents(runner, runCodex(runner, arguments, question.input()));
  }

  /// Returns the preferred small model of OpenAI's `catalog` or, for any other server, which need
  /// not have that model, the session's.
  private Optional<String> selectModel(CodexSession origin, JsonNode catalog, String configText) {
    if (!origin.providerId().equals(CodexSession.OPENAI_PROVIDER)
        || configText.contains("openai_base_url")
        || config.getEnvironmentVariable("OPENAI_BASE_URL").isPresent()) {
      return origin.modelName();
    }
    return catalog
        .path("models")
        .valueStream()
        .filter(model -> model.path("visibility").asString("").equals("list"))
        .sorted(Comparator.comparingInt(model -> model.path("priority").asInt(0)))
        .map(model -> model.path("slug").asString(""))
        .filter(SMALL_MODEL_PATTERN.asPredicate())
        .findFirst()
        .or(origin::modelName);
  }

  private static Answer parseEvents(CliRunner runner, CliRunner.ProcessResult result) {
    String responseText = "";
    String errorMessage = getLastLine(result.stderr());
    for (JsonNode event : result.stdout().lines().map(Json::parseOrMissing).toList()) {
      String eventType = event.path("type").asString("");
      if (event.at("/item/type").asString("").equals("agent_message")) {
        responseText = event.at("/item/text").asString("");
      } else if (eventType.equals("turn.failed") || eventType.equals("error")) {
        errorMessage = event.findPath("message").asString(errorMessage);
      } else if (eventType.equals("turn.completed") && result.exitCode() == 0) {
        return new Answer(
            responseText,
            event.at("/usage/input_tokens").asLong(0),
            event.at("/usage/output_tokens").asLong(0));
      }
    }
    throw runner.createFailure(errorMessage, Answer.of(""));
  }

  /// Returns a TOML table that disables each MCP server by name, since Codex merges tables and an
  /// empty one would have no effect.
  private static String buildDisabledServersTable(CliRunner runner)
      throws IOException, InterruptedException {
    return runJsonCommand(runner, "mcp", "list", "--json")
        .valueStream()
        .map(server -> toTomlString(server.path("name").asString("")) + "={enabled=false}")
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static String buildCatalogWithoutTools(JsonNode catalog) {
    for (JsonNode entry : catalog.path("models")) {
      if (entry instanceof ObjectNode model) {
        model.remove(List.of("apply_patch_tool_type", "tool_mode", "multi_agent_version"));
        model.put("shell_type", "disabled").put("supports_search_tool", false);
        model.putArray("experimental_supported_tools");
      }
    }
    return catalog.toString();
  }

  private static JsonNode runJsonCommand(CliRunner runner, String... command)
      throws IOException, InterruptedException {
    CliRunner.ProcessResult result = runCodex(runner, List.of(command), "");
    JsonNode output = Json.parseOrMissing(result.stdout());
    if (result.exitCode() != 0 || !output.isContainer()) {
      throw runner.createFailure(
          "its tools cannot be disabled, so its version may be too old: "
              + getLastLine(result.stderr()));
    }
    return output;
  }

  private static CliRunner.ProcessResult runCodex(
      CliRunner runner, List<String> command, String input)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(command);
    DISABLED_FEATURES.forEach(
        feature -> addConfigOverride(arguments, "features." + feature + "=false"));
    CONFIG_OVERRIDES.forEach(override -> addConfigOverride(arguments, override));
    return runner.runCommand(arguments, input);
  }

  private static void addConfigOverride(List<String> arguments, String override) {
    arguments.addAll(List.of("-c", override));
  }

  /// Quotes `text` as a JSON string, which is also a valid TOML string.
  private static String toTomlString(String text) {
    return StringNode.valueOf(text).toString();
  }

  private static String getLastLine(String text) {
    return text.strip().substring(text.strip().lastIndexOf('\n') + 1);
  }
}
