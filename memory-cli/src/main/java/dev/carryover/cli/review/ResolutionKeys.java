package dev.carryover.cli.review;

import dev.carryover.review.Resolution;

/// The shortcut keys of the resolutions, which are the same in the terminal and in the viewer.
public final class ResolutionKeys {
  private ResolutionKeys() {}

  /// Returns the shortcut key of `resolution`.
  public static String getKey(Resolution resolution) {
    return switch (resolution) {
      case CONFIRM -> "c";
      case ARCHIVE -> "a";
      case KEEP_NEWER -> "n";
      case KEEP_OLDER -> "o";
      case KEEP_BOTH -> "b";
      case KEEP_AS_MEMORY -> "m";
    };
  }
}
