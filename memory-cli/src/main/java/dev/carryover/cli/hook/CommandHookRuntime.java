package dev.carryover.cli.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.Carryover;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.io.FileErrors;
import dev.carryover.io.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The runtime of a process that handles one hook, and delegates slow work to a detached worker
/// process.
final class CommandHookRuntime implements HookRuntime {
  /// Reads the payload and exits immediately. The worker is then not a descendant that an agent's
  /// timeout would kill, and no thread waits for it, which would delay this JVM's exit.
  private static final String DETACH_SCRIPT =
      "trap '' HUP; payload=$(cat); printf %s \"$payload\" | \"$0\" \"$@\" &";

  private final CarryoverHome home;
  private @Nullable Carryover engine;

  CommandHookRuntime(CarryoverHome home) {
    this.home = home;
  }

  @Override
  public Carryover getEngine() {
    if (engine == null) {
      engine = EngineFactory.createBuilder(home, Config.load(home)).shortLived().build();
    }
    return engine;
  }

  @Override
  public void startWorker(HookRequest request) {
    Optional<Path> launcher = home.findLauncher();
    if (launcher.isEmpty()) {
      HookWorker.processWithNewEngine(
          home, request); // Not started by the launcher, so no worker can be spawned.
      return;
    }
    ProcessBuilder worker =
        new ProcessBuilder(
                "/bin/sh",
                "-c",
                DETACH_SCRIPT,
                launcher.get().toString(),
                "hook",
                request.agent().getName(),
                HookMain.WORKER_OPTION)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD);
    // The payload is not redacted yet, so it is piped and never written to disk.
    try (OutputStream stdin = worker.start().getOutputStream()) {
      stdin.write(Json.serialize(request.payload().toMap()).getBytes(UTF_8));
    } catch (IOException e) {
      throw FileErrors.createException("start", launcher.get(), e);
    }
  }

  @Override
  public void close() {
    if (engine != null) {
      engine.close();
    }
  }
}
