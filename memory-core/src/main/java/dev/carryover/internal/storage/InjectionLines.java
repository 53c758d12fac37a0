package dev.carryover.internal.storage;

import dev.carryover.Injection;

/// The reserved values of an [Injection] that is not about one item or one session.
public final class InjectionLines {
  /// The item of a session's switch, and of the line that logs the size of a context's header and
  /// footer.
  public static final String NO_ITEM = "";

  /// The session of a project's switch, and of a request whose injections are not logged.
  public static final String NO_SESSION = "";

  /// The item of a line that logs a reminder to save a memory.
  public static final String SAVE_REMINDER = "#reminder";

  private InjectionLines() {}

  public static boolean hasItem(Injection line) {
    return !line.item().equals(NO_ITEM);
  }
}
