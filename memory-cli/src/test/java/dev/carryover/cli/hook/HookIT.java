package dev.carryover.cli.hook;

import static dev.carryover.cli.testing.AgentFixtures.appendToFile;
import static dev.carryover.cli.testing.AgentFixtures.createRecord;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.io.ShellQuoting;
import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Polling;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests hook behavior that needs a real process: exit codes, pipes, the worker and the heap limit.
class HookIT {
  private static final String RULE = "Always use pnpm here, never npm.";

  private Sandbox sandbox;
  private Path transcript;

  @BeforeEach
  void createSandbox(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInstalled(tempDirectory);
    transcript = sandbox.getRoot().resolve("s.jsonl");
  }

  private String createPayload(String event, Object... namesAndValues) {
    return Json.serialize(
        AgentFixtures.createPayload(
            event, "s", sandbox.getWorkingDirectory(), transcript, namesAndValues));
  }

  @Test
  void hookExitsWithZeroAndNoOutputWhenInputIsInvalid() {
    CommandResult expected = new CommandResult(0, "", "");

    assertThat(sandbox.runCommand("hook")).isEqualTo(expected);
    assertThat(sandbox.withStdin("{\"a\":").runCommand("hook", "claude-code", "--bogus", "@x"))
        .isEqualTo(expected);
    assertThat(sandbox.withStdin(createPayload("Stop")).runCommand("hook", "nobody"))
        .isEqualTo(expected);
    assertThat(sandbox.withStdin("{\"a\":" + "[".repeat(100_000)).runCommand("hook", "codex"))
        .isEqualTo(expected);
    assertThat(ErrorLog.getFile(sandbox.getHome()))
        .content()
        .contains("not one JSON object", "no agent 'nobody'");
  }

  @Test
  void hookRespondsOrTimesOutWhenStdinStaysOpen() throws Exception {
    sandbox.runCommand("remember", RULE).assertSuccess();
    for (String input : List.of(createPayload("SessionStart"), "{\"hook_event_name\":")) {
      Process process = sandbox.createProcessBuilder("hook", "claude-code").start();
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
        stdin.flush();

        assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(process.exitValue()).isZero();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).contains(RULE))
            .isEqualTo(input.endsWith("}"));
      }
    }
  }

  @Test
  void workerReceivesCompletePayloadAndInheritsNoAgentPipes() throws Exception {
    Path releaseFile = sandbox.getRoot().resolve("gate");
    Path notificationFile = sandbox.getRoot().resolve("done");
    sandbox.writeFile(
        sandbox.getHome().getConfigFile(),
        Json.serialize(
            Map.of(
                "notify.command",
                "until [ -e '%s' ]; do sleep 0.1; done; cat > '%s'"
                    .formatted(releaseFile, notificationFile))));
    appendToFile(
        transcript, createRecord("user", "s", sandbox.getWorkingDirectory(), "Explain the cart."));
    sandbox
        .withStdin(
            createPayload(
                "Stop", "last_assistant_message", "It's 存 $HOME \\n ".repeat(10_000) + "The end."))
        .runCommand("hook", "claude-code")
        .assertSuccess();
    Polling.waitUntil(() ->
        sandbox
            .runCommand("journal", "--json")
            .getFieldValues("text")
            .toString()
            .endsWith("It's 存 $HOME \\n The end.]"));

    // cat reads end of file only after every process has closed the pipe.
    List<String> hookCommand = sandbox.createProcessBuilder("hook", "claude-code").command();
    assertThat(
            sandbox
                .withStdin(createPayload("SessionEnd"))
                .runProgram("sh", "-c", ShellQuoting.formatCommand(hookCommand) + " 2>&1 | cat")
                .assertSuccess()
                .stdout())
        .isEmpty();
    assertThat(notificationFile).doesNotExist();

    Files.createFile(releaseFile);
    Polling.waitUntil(() -> notificationFile.toFile().length() > 0);
    Polling.waitUntil(() ->
        !sandbox
            .runProgram("ps", "-A", "-ww", "-o", "args=")
            .stdout()
            .contains("-Duser.home=" + sandbox.getHome().getUserHome()));
  }

  @Test
  void captureReadsLargeTranscriptWithOversizedLineInSmallHeap() throws IOException {
    String toolResultRecord =
        createRecord(
            "user",
            "s",
            sandbox.getWorkingDirectory(),
            List.of(
                Map.of("type", "tool_result", "tool_use_id", "t", "content", "x".repeat(50_000))));
    try (Writer writer = Files.newBufferedWriter(transcript)) {
      for (int line = 0; line < 3_400; line++) {
        writer.write(toolResultRecord);
      }
      writer.write(
          createRecord(
              "user",
              "s",
              sandbox.getWorkingDirectory(),
              List.of(
                  Map.of("type", "image", "source", Map.of("data", "A".repeat(30 << 20))),
                  Map.of("type", "text", "text", "See the picture."))));
      writer.write(createRecord("user", "s", sandbox.getWorkingDirectory(), RULE));
    }

    CommandResult result =
        sandbox
            .withEnv("CARRYOVER_JAVA_OPTS", "-Xmx64m")
            .runCommand("capture", transcript)
            .assertSuccess();

    assertThat(result.stderr()).contains("line 3401", "truncated");
    assertThat(sandbox.runCommand("journal", "--json").getFieldValues("text"))
        .containsExactly("See the picture.", RULE);
  }
}
