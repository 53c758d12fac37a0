package dev.carryover.cli.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Polling;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.cli.testing.TestInstallation;
import dev.carryover.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/// Runs the pinned real clients in a sandbox. Each turn runs against a mock model, with a dummy
/// key, in a network namespace that has only loopback.
final class ClientHarness {
  static final Path NODE_MODULES =
      Path.of(
          System.getProperty(
              "carryover.agents",
              TestInstallation.getSourceRoot().resolve("target/agents").toString()),
          "node_modules");

  private static final String PLATFORM =
      System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";

  /// A client's harness driver and executable.
  record AgentClient(String driverName, Path executable) {}

  static final AgentClient CLAUDE =
      new AgentClient(
          "claude", NODE_MODULES.resolve("@anthropic-ai/claude-code-" + PLATFORM + "/claude"));
  static final AgentClient OLD_CLAUDE =
      new AgentClient("claude", NODE_MODULES.resolve("claude-code-old/cli.js"));
  static final AgentClient CODEX = new AgentClient("codex", NODE_MODULES.resolve(".bin/codex"));
  static final AgentClient GEMINI = new AgentClient("gemini", NODE_MODULES.resolve(".bin/gemini"));
  static final AgentClient OPENCODE =
      new AgentClient("opencode", NODE_MODULES.resolve("opencode-" + PLATFORM + "/bin/opencode"));

  private static final AtomicInteger TURN_COUNTER = new AtomicInteger();

  private final Sandbox sandbox;

  /// Puts `claude` and Node.js on the sandbox's PATH, and no other agent.
  ClientHarness(Sandbox baseSandbox, AgentClient claude) throws IOException {
    assertThat(claude.executable()).as("a pinned client; ./test.sh installs them").exists();
    Path binDirectory = Files.createDirectories(baseSandbox.getRoot().resolve("bin"));
    for (String name : List.of("node", "npm")) {
      Files.createSymbolicLink(
          binDirectory.resolve(name),
          AgentFiles.findExecutables(
                  new CarryoverHome(System.getenv(), baseSandbox.getRoot()), name)
              .get(0));
    }
    Files.createSymbolicLink(binDirectory.resolve("claude"), claude.executable());
    sandbox = baseSandbox.withEnv("PATH", binDirectory + ":/usr/bin:/bin:/usr/sbin:/sbin");
    setBriefItemCount(20);
  }

  /// Writes the configuration. The clients run headless, so their prompts must be trusted.
  void setBriefItemCount(int itemCount) {
    sandbox.writeFile(
        sandbox.getHome().getConfigFile(),
        Json.serialize(Map.of("capture.trust_headless", true, "brief.items", itemCount)));
  }

  Sandbox getSandbox() {
    return sandbox;
  }

  /// Makes the mock model respond with `steps` to a prompt that contains `trigger`.
  void setMockScript(String trigger, Object... steps) {
    sandbox.writeFile(
        sandbox.getRoot().resolve("script.json"),
        Json.serialize(Map.of("rules", List.of(Map.of("when", trigger, "steps", List.of(steps))))));
  }

  static Map<String, Object> createToolCall(String name, Object... input) {
    return Map.of("tool", Map.of("name", name, "input", Json.createObject(input)));
  }

  /// Stores a memory with `text` that only the `trigger` (`paths` or `commands`) `value` injects.
  void storeTriggeredMemory(String text, String trigger, String value) {
    Path file =
        sandbox.writeFile(
            sandbox.getRoot().resolve("triggered.jsonl"),
            Json.serialize(Map.of("text", text, trigger, List.of(value))));
    sandbox.runCommand("import", file).assertSuccess();
  }

  /// Runs a session of one turn, and returns the requests that the model received, one per line.
  String runTurn(
      AgentClient client, Path project, String prompt, String reply, Object... arguments) {
    return runTurn(sandbox, client, project, prompt, reply, arguments);
  }

  String runTurn(
      Sandbox turnSandbox,
      AgentClient client,
      Path project,
      String prompt,
      String reply,
      Object... arguments) {
    Path requestLog = sandbox.getRoot().resolve("requests-" + TURN_COUNTER.incrementAndGet());
    Stream<Object> driverCommand =
        Stream.of(
            "bash",
            AgentFixtures.DIRECTORY.resolve("harness/drive-" + client.driverName() + ".sh"),
            project,
            sandbox.getHome().getUserHome(),
            prompt,
            reply,
            requestLog);
    // The driver refuses to run if the client's HOME equals the driver's HOME.
    CommandResult result =
        turnSandbox
            .withEnv("HOME", sandbox.getRoot().toString())
            .withEnv(
                client.driverName().toUpperCase(Locale.ROOT) + "_BIN",
                client.executable().toString())
            .withEnv("MOCK_SCRIPT", sandbox.getRoot().resolve("script.json").toString())
            .runProgram(Stream.concat(driverCommand, Stream.of(arguments)).toArray())
            .assertSuccess();
    assertThat(result.stdout() + result.stderr()).doesNotContainPattern("hook: \\w+ Failed");
    waitUntilProcessesExit(sandbox);
    try {
      return Files.readString(requestLog);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Waits until every worker and server of `sandbox` has exited, and fails on timeout.
  static void waitUntilProcessesExit(Sandbox sandbox) {
    String homeOption = "-Duser.home=" + sandbox.getHome().getUserHome();
    Polling.waitUntil(() -> {
      String processList =
          sandbox.runProgram("ps", "-A", "-ww", "-o", "args=").assertSuccess().stdout();
      return processList
          .lines()
          .noneMatch(line ->
              line.contains(homeOption)
                  || (line.contains("--worker")
                      && line.contains(TestInstallation.getLauncher().toString())));
    });
  }
}
