package dev.carryover.cli.hook;

import dev.carryover.StoreBusyException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.TextFiles;
import java.nio.file.Path;
import java.util.Optional;

/// Stores the last hook failure until a session start has displayed it, since agents hide hook
/// failures.
public final class LastHookFailure {
  private LastHookFailure() {}

  /// Returns the message of the failure that has not been displayed yet.
  public static Optional<String> findMessage(CarryoverHome home) {
    Path file = getFile(home);
    return file.toFile().isFile() ? Optional.of(TextFiles.readText(file)) : Optional.empty();
  }

  /// Logs `failure`, and stores it for the next session start. Never throws.
  static void recordFailure(CarryoverHome home, String operation, Throwable failure) {
    ErrorLog.logError(home, operation, failure);
    try {
      if (!(failure instanceof StoreBusyException)) {
        AtomicFiles.writePrivateFile(getFile(home), ErrorLog.describeError(failure));
      }
    } catch (RuntimeException _) {
      // The next session start fails on the same directory, and reports that.
    }
  }

  /// Returns and deletes the message of the failure that has not been displayed yet.
  static Optional<String> consumeMessage(CarryoverHome home) {
    Optional<String> message = findMessage(home);
    if (message.isPresent()) {
      getFile(home).toFile().delete();
    }
    return message;
  }

  private static Path getFile(CarryoverHome home) {
    return home.getDataDirectory().resolve("last-failure");
  }
}
