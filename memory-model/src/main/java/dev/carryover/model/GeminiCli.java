package dev.carryover.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Calls the model through Gemini CLI in headless mode, with the user's login.
///
/// Gemini CLI has no option that disables its customizations or its transcript, so it runs with a
/// temporary home directory that contains only the login.
final class GeminiCli implements LanguageModel {
  private static final String SETTINGS_DIRECTORY = ".gemini";
  private static final List<String> LOGIN_FILES =
      List.of(
          "oauth_creds.json", "google_accounts.json", "gemini-credentials.json", "installation_id");

  /// Google's servers reject the request that Gemini CLI sends if it has no tool, so it keeps one
  /// that can list only its empty workspace.
  private static final String ISOLATION_SETTINGS =
      """
      {
        "tools": {"core": ["list_directory"], "useRipgrep": false},
        "model": {"maxSessionTurns": 1},
        "hooksConfig": {"enabled": false},
        "skills": {"enabled": false},
        "experimental": {"enableAgents": false},
        "context": {"includeDirectoryTree": false},
        "general": {"enableAutoUpdate": false}
      }
      """;

  private final BackendConfig config;

  GeminiCli(BackendConfig config) {
    this.config = config;
  }

  @Override
  public Answer ask(Question question) {
    return CliRunner.withRunner(config, AgentClient.GEMINI, runner -> runQuery(runner, question));
  }

  private Answer runQuery(CliRunner runner, Question question)
      throws IOException, InterruptedException {
    prepareHomeDirectory(runner.getTempDirectory());
    runner.allowCredentials(name -> name.startsWith("GEMINI_") || name.startsWith("GOOGLE_"));
    runner.setVariables(
        Map.of(
            "GEMINI_CLI_HOME", runner.getTempDirectory().toString(),
            // An error report contains the prompt.
            "TMPDIR", runner.getTempDirectory().toString(),
            "GEMINI_SYSTEM_MD", runner.writeTempFile("instructions.md", question.instructions()),
            "GEMINI_CLI_TRUST_WORKSPACE", "true",
            "GEMINI_CLI_NO_RELAUNCH", "true",
            "GEMINI_SANDBOX", "false",
            "NO_BROWSER", "true"));
    String modelName = config.findModelName(AgentClient.GEMINI).orElse("flash-lite");
    CliRunner.ProcessResult result =
        runner.runCommand(
            List.of("--output-format", "json", "--model", modelName), question.input());
    // After a fatal error, the indented JSON is the last part of stderr.
    int errorOffset = result.exitCode() == 0 ? -1 : result.stderr().lastIndexOf("{\n  \"");
    JsonNode output =
        Json.parseOrMissing(
            errorOffset < 0 ? result.stdout() : result.stderr().substring(errorOffset));
    JsonNode models = output.at("/stats/models");
    Answer answer =
        new Answer(
            output.path("response").asString(""),
            sumTokens(models, "prompt"),
            sumTokens(models, "candidates") + sumTokens(models, "thoughts"));
    String errorMessage = output.at("/error/message").asString(result.stderr());
    // These types report a blocked or empty response, and a tool call in place of a response.
    if (List.of("INVALID_STREAM", "FatalTurnLimitedError")
        .contains(output.at("/error/type").asString(""))) {
      throw runner.createRejection(errorMessage, answer);
    }
    if (result.exitCode() != 0 || output.has("error") || !output.has("response")) {
      throw runner.createFailure(errorMessage, answer);
    }
    return answer;
  }

  private static long sumTokens(JsonNode models, String tokenType) {
    return models
        .valueStream()
        .mapToLong(model -> model.path("tokens").path(tokenType).asLong(0))
        .sum();
  }

  private void prepareHomeDirectory(Path tempHome) throws IOException {
    Path userHome = config.resolveDirectory("GEMINI_CLI_HOME", "");
    Path source = userHome.resolve(SETTINGS_DIRECTORY);
    Path target = Files.createDirectory(tempHome.resolve(SETTINGS_DIRECTORY));
    for (String fileName : LOGIN_FILES) {
      if (Files.exists(source.resolve(fileName))) {
        // A link lets Gemini CLI save a refreshed token.
        Files.createSymbolicLink(target.resolve(fileName), source.resolve(fileName));
      }
    }
    // Gemini CLI loads the nearest .env file. Even an empty one ends the search before it reaches
    // the shared temporary directory.
    Files.writeString(
        target.resolve(".env"),
        Stream.of(source.resolve(".env"), userHome.resolve(".env"))
            .filter(Files::isRegularFile)
            .findFirst()
            .map(ClientSettings::readTextFile)
            .orElse(""));
    Files.writeString(target.resolve("settings.json"), buildSettings(source).toString());
  }

  private static ObjectNode buildSettings(Path userSettingsDirectory) {
    JsonNode userSettings =
        ClientSettings.readJsonFile(userSettingsDirectory.resolve("settings.json"));
    ObjectNode settings = (ObjectNode) Json.parseOrMissing(ISOLATION_SETTINGS);
    if (userSettings.at("/security/auth") instanceof ObjectNode auth) {
      settings.putObject("security").set("auth", auth);
    }
    settings.putObject("privacy").put("usageStatisticsEnabled", false);
    return settings;
  }
}
