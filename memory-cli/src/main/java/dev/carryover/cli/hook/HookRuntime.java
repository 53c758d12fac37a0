package dev.carryover.cli.hook;

import dev.carryover.Carryover;

/// The behavior that differs between a process that handles one hook and a server that handles
/// many.
interface HookRuntime extends AutoCloseable {
  /// Returns the engine, opening it on first use.
  Carryover getEngine();

  /// Runs [HookWorker] for `request` in the background.
  void startWorker(HookRequest request);

  @Override
  void close();
}
