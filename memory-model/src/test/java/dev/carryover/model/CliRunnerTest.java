package dev.carryover.model;

import static dev.carryover.model.TestBackends.QUESTION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.MemoryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the environment and termination of the child process, with shell scripts as the CLI.
class CliRunnerTest {
  private static final String PRINT_RESULT_COMMAND = "echo '{\"result\":\"fine\"}'";

  @TempDir Path home;

  private void writeCliScript(String script) throws IOException {
    Path file = Files.writeString(home.resolve("mock cli"), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private BackendConfig configureScriptBackend(String script, String... timeoutSeconds)
      throws IOException {
    writeCliScript(script);
    Map<String, String> environment =
        Map.of(
            "HOME", home.toString(),
            "PATH", "/usr/bin:/bin",
            "CLAUDECODE", "1",
            "ANTHROPIC_API_KEY", "dummy-key",
            "OPENAI_API_KEY", "dummy-key",
            "AWS_SECRET_ACCESS_KEY", "dummy-key",
            "GITHUB_TOKEN", "dummy-key");
    return TestBackends.createConfig(
        "claude",
        environment,
        "command",
        "~/mock cli",
        "timeout_seconds",
        timeoutSeconds.length > 0 ? timeoutSeconds[0] : "60");
  }

  @Test
  void askRunsCliInEmptyDirectoryWithExtractingFlagAndNoCredentials() throws IOException {
    configureScriptBackend(
            "env > ~/env; pwd > ~/pwd; ls -A > ~/ls; cat > ~/in; " + PRINT_RESULT_COMMAND)
        .ask(QUESTION);
    assertThat(home.resolve("env"))
        .content()
        .contains("CARRYOVER_EXTRACTING=1")
        .doesNotContain("dummy-key", "CLAUDECODE");
    assertThat(home.resolve("ls")).isEmptyFile();
    assertThat(Path.of(Files.readString(home.resolve("pwd")).strip())).doesNotExist();
    assertThat(home.resolve("in")).content(UTF_8).isEqualTo(QUESTION.input());
  }

  @Test
  void askDeletesTempDirectoryOfKilledProcess() throws IOException {
    Path directory =
        Files.createDirectories(home.resolve("carryover-model-1/workspace")).getParent();
    Files.writeString(
        Files.createDirectory(home.resolve(".carryover")).resolve("model.lock"),
        directory.toString());
    configureScriptBackend(PRINT_RESULT_COMMAND).ask(QUESTION);
    assertThat(directory).doesNotExist();
  }

  @Test
  void askDisablesHooksBySettingsWhenSafeModeIsUnsupported() throws IOException {
    String rejectSafeModeScript =
        "case $1 in --safe-mode) echo \"error: unknown option '$1'\" >&2; exit 1;; esac; ";
    assertThat(
            configureScriptBackend(
                    rejectSafeModeScript + "echo \"$@\" > ~/args; " + PRINT_RESULT_COMMAND)
                .ask(QUESTION)
                .text())
        .isEqualTo("fine");
    assertThat(home.resolve("args")).content().contains("disableAllHooks", "--strict-mcp-config");
  }

  @Test
  void askFailsWithCliOutputWhenOutputIsNotJson() throws IOException {
    BackendConfig config =
        configureScriptBackend("echo 'You have hit your limit. It resets at 3pm.'");
    assertThatThrownBy(() -> config.ask(QUESTION))
        .isInstanceOf(MemoryException.class)
        .hasMessageContaining("It resets at 3pm. Run `claude`");
  }

  @Test
  void askFailsWithCliNameWhenExecutableIsMissing() {
    BackendConfig config =
        TestBackends.createConfig("codex", Map.of("HOME", home.toString()), "command", "~/none");
    assertThatThrownBy(() -> config.ask(QUESTION))
        .hasMessageContainingAll("Cannot run `codex`", "option command");
  }

  @Test
  void askKillsProcessTreeWhenCliTimesOut() throws Exception {
    BackendConfig config =
        configureScriptBackend("trap '' TERM; sleep 600 & echo $$ $! > ~/pids; wait", "2");
    assertThatThrownBy(() -> config.ask(QUESTION))
        .hasMessageContaining("did not respond within 2 s");
    for (String pid : List.of(Files.readString(home.resolve("pids")).strip().split(" "))) {
      // A terminated process has no command, even while it is a zombie.
      for (int i = 0; i < 100 && findProcessCommand(pid).isPresent(); i++) {
        Thread.sleep(100);
      }
      assertThat(findProcessCommand(pid)).isEmpty();
    }
  }

  private static Optional<String> findProcessCommand(String pid) {
    return ProcessHandle.of(Long.parseLong(pid)).flatMap(process -> process.info().command());
  }

  @Test
  void askSerializesConcurrentCalls() throws Exception {
    BackendConfig config =
        configureScriptBackend(
            "mkdir ~/running || exit 1; sleep 0.2; rmdir ~/running; " + PRINT_RESULT_COMMAND);
    Callable<String> askTask = () -> config.ask(QUESTION).text();
    try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
      for (Future<String> answer : pool.invokeAll(Collections.nCopies(4, askTask))) {
        assertThat(answer.get()).isEqualTo("fine");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"result\":", "[]", "{\"result\":{},\"is_error\":[]}"})
  void askFailsWhenClaudeOutputIsMalformed(String output) throws IOException {
    BackendConfig config = configureScriptBackend("echo '" + output + "'");
    assertThatThrownBy(() -> config.ask(QUESTION))
        .isInstanceOf(MemoryException.class)
        .hasMessageContaining("`claude` failed");
  }

  @Test
  void askSkipsMalformedCodexEvents() throws IOException {
    writeCliScript(
        """
        [ "$1" = exec ] || { echo '[{"name":{}}]'; exit; }
        echo '{"type":'
        echo '{"type":{},"item":{"type":[]}}'
        echo '{"type":"error","message":{}}'
        echo '{"item":{"type":"agent_message","text":"fine"}}'
        echo '{"type":"turn.completed","usage":{"input_tokens":"n/a"}}'
        """);
    BackendConfig config =
        TestBackends.createConfig(
            "codex", Map.of("HOME", home.toString()), "command", "~/mock cli");
    assertThat(config.ask(QUESTION)).isEqualTo(LanguageModel.Answer.of("fine"));
  }
}
