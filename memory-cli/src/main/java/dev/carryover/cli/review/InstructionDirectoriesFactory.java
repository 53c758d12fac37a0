package dev.carryover.cli.review;

import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.review.InstructionDirectories;

/// Derives the directories for a promotion from the command's environment.
public final class InstructionDirectoriesFactory {
  private InstructionDirectoriesFactory() {}

  /// Returns the directories of the user of `home`.
  public static InstructionDirectories createDirectories(CarryoverHome home) {
    return new InstructionDirectories(
        home.getUserHome(), home.resolveDirectory("CLAUDE_CONFIG_DIR", ".claude"));
  }
}
