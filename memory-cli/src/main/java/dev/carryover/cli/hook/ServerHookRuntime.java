package dev.carryover.cli.hook;

import dev.carryover.Carryover;
import dev.carryover.cli.home.CarryoverHome;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/// The runtime of the MCP server, which has the agent's lifetime and runs [HookWorker] on a
/// background thread.
final class ServerHookRuntime implements HookRuntime {
  private static final long SHUTDOWN_TIMEOUT_MILLIS = 1_500;

  private final CarryoverHome home;
  private final Carryover engine;
  private final ExecutorService executor =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("carryover-capture").daemon().factory());

  ServerHookRuntime(CarryoverHome home, Carryover engine) {
    this.home = home;
    this.engine = engine;
  }

  @Override
  public Carryover getEngine() {
    return engine;
  }

  @Override
  public void startWorker(HookRequest request) {
    executor.execute(() -> HookWorker.processRequest(home, engine, request));
  }

  /// A capture that exceeds the timeout stays pending, for the end hook's worker or the next
  /// session start.
  @Override
  public void close() {
    executor.shutdown();
    try {
      executor.awaitTermination(SHUTDOWN_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
