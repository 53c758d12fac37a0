package dev.carryover.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import dev.carryover.spi.BatchRejectedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/// Runs an agent's CLI for one model call. The CLI runs in an empty directory, without the
/// environment's credentials, and with `CARRYOVER_EXTRACTING=1` so that Carryover's hooks ignore
/// it. At the deadline, on an interrupt and when the JVM shuts down, it is killed with its
/// descendants.
final class CliRunner {
  private static final int MAX_OUTPUT_BYTES = 16 << 20;
  private static final long POLL_INTERVAL_MILLIS = 100;

  /// Environment variables that would associate the child process with the calling agent session.
  private static final Pattern SESSION_VARIABLE_PATTERN =
      Pattern.compile(
          "CLAUDECODE|CLAUDE_(PROJECT_DIR|ENV_FILE)|CLAUDE_CODE_(SESSION_ID|ENTRYPOINT|SSE_PORT)"
              + "|CODEX_THREAD_ID|GEMINI_(SESSION_ID|PROJECT_DIR|CWD|CLI_IDE_\\w+)|PWD|OLDPWD");

  private final BackendConfig config;
  private final AgentClient client;
  private final Path tempDirectory;
  private final long deadlineNanos;
  private final Map<String, String> additionalVariables = new HashMap<>();
  private Predicate<String> isAllowedCredential = _ -> false;

  /// A task that runs CLI commands while the lock is held.
  interface CliTask<T> {
    T run(CliRunner runner) throws IOException, InterruptedException;
  }

  /// The exit code and output of a terminated process.
  record ProcessResult(int exitCode, String stdout, String stderr) {}

  private CliRunner(BackendConfig config, AgentClient client, Path tempDirectory) {
    this.config = config;
    this.client = client;
    this.tempDirectory = tempDirectory;
    this.deadlineNanos = System.nanoTime() + config.timeout().toNanos();
  }

  /// Runs `task` with a runner for `client`, in a [CliWorkspace].
  static <T> T withRunner(BackendConfig config, AgentClient client, CliTask<T> task) {
    try {
      return CliWorkspace.withTempDirectory(
          config, directory -> task.run(new CliRunner(config, client, directory)));
    } catch (IOException e) {
      throw new MemoryException(
          "Cannot run `%s` (%s). Install it, or set the model's option %s to its path."
              .formatted(
                  client.getExecutableName(),
                  config.sanitizeMessage(e.toString()),
                  config.getOptionKey(client, "command")),
          e);
    } catch (InterruptedException e) {
      throw BackendConfig.createInterruptedError(e);
    }
  }

  /// Returns the parent of the working directory. It is deleted when the task ends.
  Path getTempDirectory() {
    return tempDirectory;
  }

  /// Writes a file that is deleted when the task ends, and returns its path.
  String writeTempFile(String fileName, String content) throws IOException {
    return Files.writeString(tempDirectory.resolve(fileName), content).toString();
  }

  /// Lets later commands also inherit the credential variables whose names pass `nameFilter`.
  void allowCredentials(Predicate<String> nameFilter) {
    isAllowedCredential = isAllowedCredential.or(nameFilter);
  }

  /// Adds `variables` to the environment of later commands.
  void setVariables(Map<String, String> variables) {
    additionalVariables.putAll(variables);
  }

  /// Runs the CLI with `arguments` and waits for it to exit.
  ProcessResult runCommand(List<String> arguments, String input)
      throws IOException, InterruptedException {
    Path workingDirectory = Files.createDirectories(tempDirectory.resolve("workspace"));
    ProcessBuilder builder =
        new ProcessBuilder(resolveExecutable()).directory(workingDirectory.toFile());
    builder.command().addAll(arguments);
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.putAll(config.environment());
    environment
        .keySet()
        .removeIf(variableName ->
            SESSION_VARIABLE_PATTERN.matcher(variableName).matches()
                || (config.isCredentialVariable(variableName)
                    && !isAllowedCredential.test(variableName)
                    && !config.keyVariable().equals(Optional.of(variableName))));
    environment.putAll(additionalVariables);
    environment.put("CARRYOVER_EXTRACTING", "1");
    return awaitResult(builder.start(), input);
  }

  /// Returns the exception for a call that ended with `errorOutput`, and used the tokens of
  /// `response`. It is a rejection if `errorOutput` concerns the input.
  MemoryException createFailure(String errorOutput, LanguageModel.Answer response) {
    return RejectionMessages.isRejection(errorOutput)
        ? createRejection(errorOutput, response)
        : createFailure(errorOutput);
  }

  /// Returns an exception that quotes the CLI's `errorOutput`, redacted.
  MemoryException createFailure(String errorOutput) {
    return new MemoryException(
        "`%s` failed: %s. Run `%1$s` yourself to log in or to see its quota."
            .formatted(client.getExecutableName(), formatErrorOutput(errorOutput)));
  }

  BatchRejectedException createRejection(String errorOutput, LanguageModel.Answer response) {
    return new BatchRejectedException(
        "`%s` returned no complete response: %s."
            .formatted(client.getExecutableName(), formatErrorOutput(errorOutput)),
        response.inputTokens(),
        response.outputTokens());
  }

  private String formatErrorOutput(String errorOutput) {
    return errorOutput.isBlank()
        ? "it produced no output"
        : config.sanitizeMessage(errorOutput).replaceFirst("\\.$", "");
  }

  private ProcessResult awaitResult(Process process, String input)
      throws IOException, InterruptedException {
    Set<ProcessHandle> descendants = ConcurrentHashMap.newKeySet();
    Runnable killProcessTree =
        () -> {
          process.descendants().forEach(descendants::add);
          process.toHandle().destroyForcibly();
          descendants.forEach(ProcessHandle::destroyForcibly);
        };
    Thread callingThread = Thread.currentThread();
    Thread shutdownHook =
        new Thread(() -> {
          // The interrupt prevents the shutdown from being recorded as a failure of the CLI.
          callingThread.interrupt();
          killProcessTree.run();
        });
    try {
      Runtime.getRuntime().addShutdownHook(shutdownHook);
      Future<String> stdout = runInBackground(() -> readOutput(process.getInputStream()));
      Future<String> stderr = runInBackground(() -> readOutput(process.getErrorStream()));
      // A write failure is ignored: a CLI that exits without reading stdin reports the cause in its
      // output.
      Future<?> _ = runInBackground(() -> writeInput(process.getOutputStream(), input));
      while (!process.waitFor(POLL_INTERVAL_MILLIS, TimeUnit.MILLISECONDS)) {
        // Collect descendants on each poll, since descendants() omits a process whose parent has
        // exited.
        process.descendants().forEach(descendants::add);
        if (System.nanoTime() - deadlineNanos > 0) {
          throw new TimeoutException();
        }
      }
      killProcessTree.run();
      return new ProcessResult(
          process.exitValue(), stdout.get(5, TimeUnit.SECONDS), stderr.get(5, TimeUnit.SECONDS));
    } catch (TimeoutException _) {
      throw config.createTimeoutError("`" + client.getExecutableName() + "`");
    } catch (ExecutionException e) {
      throw new IOException(e);
    } finally {
      killProcessTree.run();
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    }
  }

  private static <T> Future<T> runInBackground(Callable<T> callable) {
    FutureTask<T> future = new FutureTask<>(callable);
    Thread.ofPlatform().name("carryover-model-pipe").daemon().start(future);
    return future;
  }

  private static String readOutput(InputStream in) throws IOException {
    try (in) {
      return new String(in.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
    }
  }

  private static boolean writeInput(OutputStream out, String text) throws IOException {
    try (out) {
      out.write(text.getBytes(UTF_8));
      return true;
    }
  }

  private String resolveExecutable() {
    String command = config.findCommand(client).orElse(client.getExecutableName());
    return command.startsWith("~/")
        ? config.getUserHome().resolve(command.substring(2)).toString()
        : command;
  }
}
