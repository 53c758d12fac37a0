package dev.carryover.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.Journal.Effort;
import dev.carryover.ProjectMemory;
import dev.carryover.Stats;
import dev.carryover.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests which client, server and model receive a session, with shell scripts as the clients.
class AgentExtractorTest {
  private static final String EMPTY_RESPONSE = "\"{\\\"memories\\\":[]}\"";
  private static final String GATEWAY_URL = "http://127.0.0.1:1";

  @TempDir Path home;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void installClients() throws IOException {
    environment.putAll(Map.of("HOME", home.toString(), "PATH", "/usr/bin:/bin"));
    writeClient("claude", "echo '{\"result\":%s}'".formatted(EMPTY_RESPONSE));
    writeClient("gemini", "echo '{\"response\":%s}'".formatted(EMPTY_RESPONSE));
    writeClient(
        "codex",
        """
        case $1 in
          mcp) echo '[]';;
          debug) echo '{"models":[
            {"slug":"gpt-6-sol","visibility":"list","priority":1},
            {"slug":"gpt-5-luna","visibility":"list","priority":3},
            {"slug":"gpt-6-luna","visibility":"list","priority":2}]}';;
          *) echo '{"item":{"type":"agent_message","text":%s}}'; echo '{"type":"turn.completed"}';;
        esac
        """
            .formatted(EMPTY_RESPONSE));
    writeClient("opencode", "cat ~/rows.json");
  }

  /// Writes a client that appends its arguments, environment and input to `name`.log.
  private void writeClient(String name, String script) throws IOException {
    Path file =
        writeHomeFile(
            name,
            "#!/bin/sh\n{ echo \"$@\"; env; cat; } >> ~/%s.log\n%s\n".formatted(name, script));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Path writeHomeFile(String path, String content) throws IOException {
    Files.createDirectories(home.resolve(path).getParent());
    return Files.writeString(home.resolve(path), content);
  }

  private Carryover openEngine() {
    String[] options =
        Stream.of("claude", "codex", "gemini", "opencode")
            .flatMap(name -> Stream.of(name + "_command", "~/" + name))
            .toArray(String[]::new);
    BackendConfig config = TestBackends.createConfig("agent", Map.copyOf(environment), options);
    return Carryover.builder()
        .store("sqlite", Map.of("path", home.resolve("memory.db").toString()))
        .extractor("model", new AgentExtractor(config, ModelLimits.DEFAULT))
        .build();
  }

  /// Captures a session of each of `agents` in a new engine, and returns the extractor's status.
  private Stats.ExtractorStatus captureSessions(Effort effort, String... agents) {
    try (Carryover engine = openEngine()) {
      ProjectMemory project = engine.project("shop");
      for (String agent : agents) {
        Turn turn = Turn.user(agent, "We always deploy from the branch of-" + agent + ".");
        project.journal().append(List.of(turn.withAgent(agent, Turn.IdScope.SESSION)));
      }
      project.journal().learn(effort);
      return project.getStats().extractors().get("model");
    }
  }

  @Test
  void learnSendsEachSessionOnlyThroughItsClient() throws IOException {
    writeHomeFile(
        ".codex/sessions/rollout-codex.jsonl",
        "{\"type\":\"session_meta\",\"payload\":{\"model_provider\":\"openai\"}}");

    Stats.ExtractorStatus status =
        captureSessions(Effort.IMMEDIATE, "claude-code", "cursor", "gemini", "codex");

    assertThat(home.resolve("claude.log"))
        .content()
        .contains("of-claude-code", "--model haiku")
        .doesNotContain("of-cursor", "of-gemini", "of-codex");
    assertThat(home.resolve("gemini.log"))
        .content()
        .containsOnlyOnce("branch of-")
        .contains("of-gemini");
    assertThat(home.resolve("codex.log"))
        .content()
        .containsOnlyOnce("branch of-")
        .contains("of-codex", "--model gpt-6-luna");
    assertThat(status.pending()).isZero();
    assertThat(status.counters())
        .containsEntry("calls", "3")
        .containsEntry("turns of unknown clients", "1");
  }

  @Test
  void learnSendsNothingWhenProviderIsUnknownOrSetByProject() throws IOException {
    writeHomeFile("shop/opencode.json", "{\"provider\":{\"anthropic\":{}}}");
    writeHomeFile(
        "rows.json",
        "[{\"provider\":\"anthropic\",\"directory\":\"%s\"}]".formatted(home.resolve("shop/src")));

    assertThat(captureSessions(Effort.IMMEDIATE, "codex", "opencode").counters())
        .isEqualTo(Map.of("turns of unknown clients", "2"));
  }

  @Test
  void learnWaitsForProcessWithGatewayOfSession() {
    Map<String, String> gatewayVariables =
        Map.of(
            "ANTHROPIC_BASE_URL", GATEWAY_URL,
            "ANTHROPIC_API_KEY", "dummy-key",
            "ANTHROPIC_MODEL", "qwen3");
    environment.putAll(gatewayVariables);
    captureSessions(Effort.FOREGROUND, "claude-code");

    environment.keySet().removeAll(gatewayVariables.keySet());
    assertThat(captureSessions(Effort.IMMEDIATE).pending()).isEqualTo(1);
    assertThat(home.resolve("claude.log")).doesNotExist();

    environment.putAll(gatewayVariables);
    assertThat(captureSessions(Effort.IMMEDIATE).pending()).isZero();
    assertThat(home.resolve("claude.log"))
        .content()
        .contains(GATEWAY_URL, "dummy-key", "--model qwen3");
  }

  @Test
  void learnSkipsRefusedTurnAndCountsItsTokens() throws IOException {
    writeClient(
        "claude",
        """
        echo '{"is_error":true,"stop_reason":"refusal","usage":{"input_tokens":70}}'; exit 1
        """);

    assertThat(captureSessions(Effort.IMMEDIATE, "claude-code").counters())
        .containsEntry("skipped turns", "1")
        .containsEntry("input tokens", "70");
  }

  @ParameterizedTest
  @CsvSource({"FatalTurnLimitedError, 0", "FatalAuthenticationError, 1"})
  void learnRetainsTurnOnlyWhenGeminiErrorIsNotItsFault(String errorType, int expectedPending)
      throws IOException {
    writeClient(
        "gemini",
        """
        echo 'A warning.
        [ERROR] {
          "error": {
            "type": "%s"
          }
        }' >&2; exit 1
        """
            .formatted(errorType));

    assertThat(captureSessions(Effort.IMMEDIATE, "gemini").pending()).isEqualTo(expectedPending);
  }

  @Test
  @Timeout(60)
  void closeEndsClientProcessAndRetainsTurns() throws Exception {
    writeClient("claude", "pwd > ~/directory; echo $$ > ~/new; mv ~/new ~/pid; exec sleep 600");
    captureSessions(Effort.FOREGROUND, "claude-code");
    CompletableFuture<Void> worker;
    ProcessHandle client;
    try (Carryover engine = openEngine()) {
      worker =
          CompletableFuture.runAsync(
              () -> engine.project("shop").journal().learn(Effort.IMMEDIATE));
      while (!Files.exists(home.resolve("pid"))) {
        Thread.sleep(10);
      }
      client =
          ProcessHandle.of(Long.parseLong(Files.readString(home.resolve("pid")).strip()))
              .orElseThrow();
    }

    client.onExit().get();
    worker.get();
    assertThat(Path.of(Files.readString(home.resolve("directory")).strip())).doesNotExist();
    Stats.ExtractorStatus status = captureSessions(Effort.FOREGROUND);
    assertThat(status.pending()).isEqualTo(1);
    assertThat(status.failure()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"sonnet, haiku-new", "sol, luna", "qwen, qwen", "unlisted, unlisted"})
  void selectSmallModelIdRetainsVendorOfSession(String sessionModelId, String expectedId) {
    String catalog =
        String.join(
            "\n",
            formatCatalogEntry("sonnet", "claude-sonnet", "2026-09"),
            formatCatalogEntry("haiku-new", "claude-haiku", "2026-08"),
            formatCatalogEntry("haiku-old", "claude-haiku", "2024-03"),
            formatCatalogEntry("sol", "gpt-sol", "2026-11"),
            formatCatalogEntry("luna", "gpt-luna", "2026-10"),
            formatCatalogEntry("qwen", "qwen", "2026-01"));
    assertThat(OpenCodeCli.selectSmallModelId(catalog, sessionModelId)).isEqualTo(expectedId);
  }

  private static String formatCatalogEntry(String id, String family, String releaseDate) {
    return """
    router/%s
    {
      "id": "%1$s", "family": "%s", "release_date": "%s", "capabilities": {"toolcall": true}
    }\
    """
        .formatted(id, family, releaseDate);
  }
}
