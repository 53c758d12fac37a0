package dev.carryover.spi;

/// Observes the operations of an engine, for example to record metrics. Register it with
/// [dev.carryover.Carryover#addListener]. Implementations must be thread-safe.
@FunctionalInterface
public interface MemoryListener {
  /// Receives `event` on the thread of its operation, outside any transaction, so it should return
  /// quickly. If it throws, the failure is logged and the operation is unaffected.
  void onEvent(MemoryEvent event);
}
