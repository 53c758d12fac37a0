package dev.carryover.review;

import java.nio.file.Path;

/// The user's directories that a [Promotion] needs.
///
/// @param userHome the home directory, which a file label abbreviates to `~`
/// @param claudeDirectory Claude Code's configuration directory, which receives the rules with user
///   scope
public record InstructionDirectories(Path userHome, Path claudeDirectory) {
  /// Returns the default directories of the user whose home directory is `userHome`.
  public static InstructionDirectories of(Path userHome) {
    return new InstructionDirectories(userHome, userHome.resolve(".claude"));
  }
}
