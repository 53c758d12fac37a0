package dev.carryover.io;

import dev.carryover.MemoryException;
import org.jspecify.annotations.Nullable;

/// Signals an inaccessible or malformed file, as opposed to a failure of the store.
public final class BadInputException extends MemoryException {
  private static final long serialVersionUID = 1;

  /// Creates the exception with a message for the user.
  public BadInputException(String message) {
    super(message);
  }

  /// Creates the exception with a message for the user and a cause.
  public BadInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
