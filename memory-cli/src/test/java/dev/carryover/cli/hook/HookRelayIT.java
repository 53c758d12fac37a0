package dev.carryover.cli.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Polling;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.DirectoryListings;
import dev.carryover.io.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests the launcher's relay to a server. This JVM is the parent of both, as an agent is.
@SuppressWarnings("try") // The hooks' processes use the servers.
class HookRelayIT {
  private static final String FACT = "The staging database is reset every Monday.";
  private static final CommandResult NO_OUTPUT = new CommandResult(0, "", "");

  private Sandbox sandbox;

  @BeforeEach
  void createSandbox(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInstalled(tempDirectory);
  }

  private HookRelayServer startServer(Function<Map<String, Object>, String> handler) {
    return new HookRelayServer(sandbox.getHome(), ProcessHandle.current(), this, handler);
  }

  private CommandResult runHook(String option, String prompt) {
    Map<String, Object> payload =
        AgentFixtures.createPayload(
            "UserPromptSubmit",
            "s",
            sandbox.getWorkingDirectory(),
            sandbox.getRoot().resolve("s.jsonl"),
            "prompt",
            prompt);
    return sandbox.withStdin(Json.serialize(payload)).runCommand("hook", "codex", option);
  }

  private List<Path> listServerDirectories() {
    return DirectoryListings.listEntries(sandbox.getHome().getDataDirectory().resolve("servers"));
  }

  @Test
  void concurrentHooksWithLargePayloadsReceiveTheirOwnResponses() throws IOException {
    String padding = " It's 存 $HOME \\n %s".repeat(20_000);
    try (HookRelayServer server =
        startServer(payload ->
            payload.get("carryover_agent")
                + " "
                + String.valueOf(payload.get("prompt")).substring(0, 900))) {
      List<Thread> threads = new ArrayList<>();
      CommandResult[] results = new CommandResult[8];
      IntStream.range(0, results.length)
          .forEach(index ->
              threads.add(
                  Thread.ofPlatform()
                      .start(() -> results[index] = runHook("--relay", index + padding))));
      Polling.waitUntil(() -> threads.stream().noneMatch(Thread::isAlive));

      for (int index = 0; index < results.length; index++) {
        assertThat(results[index])
            .isEqualTo(
                new CommandResult(0, "codex " + (index + padding).substring(0, 900) + "\n", ""));
      }
      Path directory = listServerDirectories().getFirst();
      assertThat(DirectoryListings.listEntries(directory))
          .containsExactly(directory.resolve("requests"));
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
          .isEqualTo("rwx------");
    }
    assertThat(listServerDirectories()).isEmpty();
  }

  @Test
  void hookRespondsWhenStdinStaysOpenAndAnotherPayloadIsIncomplete() throws Exception {
    try (HookRelayServer server = startServer(_ -> "served")) {
      Process stalledHook = sandbox.createProcessBuilder("hook", "codex", "--relay-only").start();
      Process hook = sandbox.createProcessBuilder("hook", "codex", "--relay").start();
      try (OutputStream stalledStdin = stalledHook.getOutputStream();
          OutputStream stdin = hook.getOutputStream()) {
        stdin.write("{\"prompt\": \"Hello.\"}".getBytes(UTF_8));
        stdin.flush();

        assertThat(hook.getInputStream()).hasContent("served\n");
        assertThat(hook.waitFor()).isZero();
      }
      assertThat(stalledHook.waitFor()).isZero();
    }
  }

  @Test
  void toolHookExitsWithZeroWhenServerDoesNotRespond() {
    CountDownLatch hookExited = new CountDownLatch(1);
    try (HookRelayServer server =
        startServer(_ -> {
          Polling.waitUntil(() -> hookExited.getCount() == 0);
          return "late";
        })) {
      assertThat(runHook("--relay-only", "Hello.")).isEqualTo(NO_OUTPUT);
      hookExited.countDown();
    }
  }

  @Test
  void hookIsNotRelayedWhenServerBelongsToAnotherProcessOrMemoryIsOff() throws IOException {
    ProcessHandle otherAgent = ProcessHandle.current().parent().orElseThrow();
    try (HookRelayServer server =
        new HookRelayServer(sandbox.getHome(), otherAgent, this, _ -> "served")) {
      // As if the other agent had had this process's id.
      Path directory = listServerDirectories().getFirst();
      Files.createSymbolicLink(
          directory.resolveSibling(ProcessHandle.current().pid() + "-1-a"), directory);

      assertThat(runHook("--relay-only", "Hello.")).isEqualTo(NO_OUTPUT);
    }
    try (HookRelayServer server = startServer(_ -> "served")) {
      sandbox = sandbox.withEnv("CARRYOVER_OFF", "1");

      assertThat(runHook("--relay-only", "Hello.")).isEqualTo(NO_OUTPUT);
    }
  }

  @Test
  void onlyPromptHookStartsJvmWhenServerWasKilled() throws Exception {
    sandbox.runCommand("remember", FACT).assertSuccess();
    Process server = sandbox.createProcessBuilder("mcp").start();
    Polling.waitUntil(() ->
        listServerDirectories().stream().anyMatch(path -> Files.exists(path.resolve("requests"))));
    server.destroyForcibly().waitFor();
    String question = "When is the staging database reset?";

    assertThat(runHook("--relay-only", question + " ".repeat(200_000))).isEqualTo(NO_OUTPUT);
    assertThat(runHook("--relay", question).assertSuccess().stdout()).contains(FACT);

    Files.setLastModifiedTime(listServerDirectories().getFirst(), FileTime.fromMillis(0));
    startServer(_ -> "").close();
    assertThat(listServerDirectories()).isEmpty();
  }
}
