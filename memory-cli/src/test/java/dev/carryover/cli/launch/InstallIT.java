package dev.carryover.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Polling;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.cli.testing.TestInstallation;
import dev.carryover.cli.testing.TestProcesses;
import dev.carryover.io.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallIT {
  private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  @TempDir Path tempDirectory;

  private static long getTotalSize(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }

  @Test
  void installedCommandSucceedsDuringUpgradeAndAfterJvmRemoval() throws Exception {
    Path prefix = tempDirectory.resolve("prefix");
    Path launcher = TestInstallation.installArchive(prefix, JAVA_HOME);
    Path firstRelease = LauncherIT.findReleaseDirectory(launcher);
    Sandbox sandbox = Sandbox.createInstalled(tempDirectory, launcher);
    assertThat(Files.readString(firstRelease.resolve("cache/train.log")))
        .doesNotContain("TRAINING FAILED");
    assertThat(sandbox.runCommand("remember", "Prices are cents").assertSuccess().stderr())
        .isEmpty();
    assertThat(
            sandbox
                .withStdin(LauncherIT.createSessionStartPayload(sandbox.getWorkingDirectory()))
                .runCommand("hook", "claude-code")
                .stderr())
        .isEmpty();

    Path serverStderr = tempDirectory.resolve("server-errors");
    Process server =
        sandbox.createProcessBuilder("mcp").redirectError(serverStderr.toFile()).start();
    try (PrintWriter serverInput = new PrintWriter(server.getOutputStream(), true, UTF_8);
        BufferedReader serverOutput = server.inputReader(UTF_8)) {
      serverInput.println(
          createJsonRpcRequest(
              1,
              "initialize",
              Map.of(
                  "protocolVersion",
                  "2025-06-18",
                  "capabilities",
                  Map.of(),
                  "clientInfo",
                  Map.of("name", "test", "version", "1"))));
      assertThat(serverOutput.readLine()).contains("serverInfo");
      serverInput.println("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}");

      CompletableFuture<Path> upgrade =
          CompletableFuture.supplyAsync(() -> TestInstallation.installArchive(prefix, JAVA_HOME));
      do {
        assertThat(LauncherIT.runStartHook(sandbox)).contains("Prices are cents");
      } while (!upgrade.isDone());
      assertThat(upgrade.get()).isEqualTo(launcher);

      serverInput.println(
          createJsonRpcRequest(
              2, "tools/call", Map.of("name", "recall", "arguments", Map.of("query", "prices"))));
      assertThat(serverOutput.readLine()).contains("Prices are cents");
    } finally {
      if (!server.waitFor(10, TimeUnit.SECONDS)) {
        server.destroyForcibly();
      }
    }
    assertThat(serverStderr).isEmptyFile();
    Path secondRelease = LauncherIT.findReleaseDirectory(launcher);
    assertThat(firstRelease).isDirectory().isNotEqualTo(secondRelease);
    assertThat(getTotalSize(secondRelease)).isLessThanOrEqualTo(40L << 20);

    Path cache = secondRelease.resolve("cache");
    Files.delete(cache.resolve("train.log"));
    Files.writeString(cache.resolve("jvm"), "co_java=/missing/bin/java\nco_locale=C\n");
    assertThat(LauncherIT.runStartHook(sandbox.withEnv("JAVA_HOME", JAVA_HOME.toString())))
        .contains("Prices are cents");
    Polling.waitUntil(
        () -> Files.exists(cache.resolve("train.log")) && !Files.exists(cache.resolve("work")));
    Path classLoadLog = tempDirectory.resolve("loaded");
    sandbox
        .withEnv("CARRYOVER_JAVA_OPTS", "-Xlog:class+load:file=" + classLoadLog)
        .runCommand("list")
        .assertSuccess();
    assertThat(Files.readString(classLoadLog))
        .contains("dev.carryover.cli.Main source: shared objects file");
  }

  /// Creates an executable that reports itself as Java 17, and returns its directory.
  private Path createJava17Stub() throws IOException {
    Path java = Files.createDirectories(tempDirectory.resolve("jdk17/bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho '    java.specification.version = 17' >&2\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    return java.getParent();
  }

  private CommandResult runJvmScript(Map<String, String> environment, String script) {
    Path library =
        TestInstallation.getSourceRoot().resolve("memory-cli/src/main/dist/libexec/jvm.sh");
    return TestProcesses.runProcess(
        TestProcesses.createBuilder(
            tempDirectory, environment, "/bin/sh", "-c", ". \"$0\"; " + script, library),
        "");
  }

  @Test
  void findJavaTriesPathFirstWhenJavaHomeIsUnset() throws IOException {
    Path directory = createJava17Stub();
    CommandResult result =
        runJvmScript(
            Map.of("PATH", directory + ":/usr/bin:/bin"),
            "probe_java() { [ -x \"$1\" ] && echo \"$1\"; }; find_java");
    assertThat(result.assertSuccess().stdout()).isEqualTo(directory.resolve("java") + "\n");
  }

  @Test
  void findJavaSkipsAnOlderJavaHome() throws IOException {
    CommandResult result =
        runJvmScript(
            Map.of(
                "JAVA_HOME",
                createJava17Stub().getParent().toString(),
                "PATH",
                JAVA_HOME.resolve("bin") + ":/usr/bin:/bin"),
            "find_java && echo \"$co_java\"");
    assertThat(result.assertSuccess().stdout()).isEqualTo(JAVA_HOME.resolve("bin/java") + "\n");
  }

  @Test
  void findJavaReportsRequiredAndActualVersionsWhenEveryJvmIsTooOld() throws IOException {
    Path directory = createJava17Stub();
    CommandResult result =
        runJvmScript(
            Map.of("PATH", directory + ":/usr/bin:/bin"),
            "co_required_version=999; find_java || echo \"$co_java_error\"");
    assertThat(result.assertSuccess().stdout())
        .contains("requires Java 999 or later, but " + directory.resolve("java") + " is Java 17");
  }

  private static String createJsonRpcRequest(int id, String method, Map<String, Object> params) {
    return Json.serialize(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params));
  }
}
