package dev.carryover.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.ConfigKey;
import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests that a model is enabled, and is sent history, only at the user's request.
class ModelConsentTest {
  private static final String ENABLE_COMMAND = "carryover init --model agent";

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile String finishReason = "stop";
  private HttpServer server;
  private Sandbox sandbox;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    sandbox = Sandbox.createInProcess(directory);
    System.setProperty("carryover.launcher", "/opt/bin/carryover");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handleRequest);
    server.start();
  }

  @AfterEach
  void tearDown() {
    server.stop(0);
    System.clearProperty("carryover.launcher");
  }

  private void handleRequest(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      String response =
          """
          {"choices":[{"message":{"content":"{\\"memories\\":[]}"},"finish_reason":"%s"}]}
          """
              .formatted(finishReason);
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(response.getBytes(UTF_8));
    }
  }

  private List<String> getExtractors() {
    return Config.load(sandbox.getHome()).getList(ConfigKey.EXTRACTORS);
  }

  private void configureMockModelAndHistory() {
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    sandbox.writeFile(
        sandbox.getHome().getConfigFile(),
        """
        {"extractors": ["rules", "model"],
         "options": {"model": {"backend": "openai", "name": "mock", "base_url": "%s"}}}
        """
            .formatted(url));
    for (String session : List.of("one", "two")) {
      sandbox.writeFile(
          sandbox.getHome().getUserHome().resolve(".claude/projects/shop/" + session + ".jsonl"),
          AgentFixtures.createRecord(
              "user", session, sandbox.getWorkingDirectory(), "We deploy from branch " + session));
    }
  }

  @Test
  void initEnablesAgentBackendOnEnter() {
    assertThat(sandbox.withTerminalInput("\n").runCommand("init").assertSuccess().stdout())
        .contains("Recommended", "Sends", "Costs")
        .doesNotContain(ENABLE_COMMAND);

    assertThat(getExtractors()).containsExactly("rules", "model");
    assertThat(Config.load(sandbox.getHome()).getPluginOptions("model"))
        .containsEntry("backend", "agent");
  }

  @Test
  void initOnlyPrintsHintWhenUserIsNotAskedOrInputEnds() {
    assertThat(
            List.of(
                sandbox.withTerminalInput("\n").runCommand("init", "--yes"),
                sandbox.withTerminalInput("").runCommand("init"),
                sandbox.withStdin("\n").runCommand("init"),
                sandbox.runCommand("doctor")))
        .allSatisfy(result -> assertThat(result.stdout()).containsOnlyOnce(ENABLE_COMMAND));

    assertThat(sandbox.getHome().getConfigFile()).doesNotExist();
  }

  @Test
  void initRemembersRefusalUntilModelOptionIsGiven() {
    sandbox.withTerminalInput("maybe\nn\n").runCommand("init").assertSuccess();
    assertThat(sandbox.withTerminalInput("\n").runCommand("init").assertSuccess().stderr())
        .isEmpty();
    assertThat(getExtractors()).containsExactly("rules");

    assertThat(sandbox.runCommand("init", "--model", "gpt").assertFailure())
        .contains("agent, claude", "'gpt'");
    sandbox.runCommand("init", "--model", "agent").assertSuccess();
    assertThat(getExtractors()).containsExactly("rules", "model");
  }

  @Test
  void captureSendsHistoryOnlyAfterConfirmation() {
    configureMockModelAndHistory();

    assertThat(
            sandbox.withTerminalInput("y\n").runCommand("init", "--yes").assertSuccess().stdout())
        .contains("about 2 calls", "capture --all --with-model");
    sandbox.runCommand("capture", "--all").assertSuccess();
    sandbox.withTerminalInput("\n").runCommand("capture", "--all").assertSuccess();
    sandbox.runCommand("capture").assertSuccess();
    assertThat(requests).isEmpty();

    sandbox.withTerminalInput("y\n").runCommand("capture", "--all").assertSuccess();
    sandbox.runCommand("capture", "--all", "--with-model").assertSuccess();
    assertThat(requests).hasSize(2);
  }

  @Test
  void relearnRetriesSkippedTurnsAfterConfirmation() {
    configureMockModelAndHistory();
    finishReason = "content_filter";
    sandbox.runCommand("capture", "--all", "--with-model").assertSuccess();
    assertThat(sandbox.runCommand("doctor").stdout()).contains("rejected 2 turns", "--skipped");

    finishReason = "stop";
    sandbox.withTerminalInput("n\n").runCommand("journal", "--relearn", "model").assertFailure();
    sandbox.runCommand("journal", "--relearn", "model", "--skipped").assertSuccess();
    sandbox.runCommand("journal", "--relearn", "model", "--skipped").assertSuccess();

    assertThat(requests).hasSize(4);
    assertThat(sandbox.runCommand("doctor").stdout()).doesNotContain("rejected");
  }
}
