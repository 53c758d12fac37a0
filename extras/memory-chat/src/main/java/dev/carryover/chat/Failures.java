package dev.carryover.chat;

import static java.lang.System.Logger.Level.WARNING;

import dev.carryover.MemoryException;
import java.util.function.Supplier;

/// Logs the failures of the memory, which never fail a request.
final class Failures {
  private Failures() {}

  /// Returns the result of `loader`, or `fallback` after a [MemoryException]. Other exceptions
  /// propagate: a request without an identifiable user is a bug in the application.
  static <T> T loadOrFallBack(Supplier<T> loader, T fallback) {
    try {
      return loader.get();
    } catch (MemoryException e) {
      logWarning("Could not load the context; the request continues without memory.", e);
      return fallback;
    }
  }

  static void runAndLogFailure(String message, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | LinkageError e) {
      logWarning(message, e);
    }
  }

  static void logWarning(String message, Throwable cause) {
    System.getLogger("dev.carryover.chat").log(WARNING, message, cause);
  }
}
