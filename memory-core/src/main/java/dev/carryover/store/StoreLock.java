package dev.carryover.store;

/// A lock that [MemoryStore#tryAcquireLock] has acquired.
@FunctionalInterface
public interface StoreLock extends AutoCloseable {
  /// Releases the lock. It must be called exactly once, and may be called after the store is
  /// closed.
  @Override
  void close();
}
