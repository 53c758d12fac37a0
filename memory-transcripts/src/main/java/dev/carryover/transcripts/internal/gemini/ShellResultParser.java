package dev.carryover.transcripts.internal.gemini;

import java.util.Optional;

/// Parses the command result that Gemini CLI sends to its model. The tool call's status is
/// "success" for any exit code.
public final class ShellResultParser {
  /// The name of the tool that runs commands.
  public static final String TOOL_NAME = "run_shell_command";

  private static final String OUTPUT_MARKER = "Output: ";
  private static final String EXIT_CODE_MARKER = "\nExit Code: ";

  private ShellResultParser() {}

  /// Returns the command's output if `result` reports a non-zero exit code.
  public static Optional<String> findFailureOutput(String result) {
    // lastIndexOf is many times slower than contains, and most results have no exit code.
    int exitCodeIndex =
        result.contains(EXIT_CODE_MARKER) ? result.lastIndexOf(EXIT_CODE_MARKER) : -1;
    if (exitCodeIndex < 0 || result.startsWith("0", exitCodeIndex + EXIT_CODE_MARKER.length())) {
      return Optional.empty();
    }
    int outputIndex = result.indexOf(OUTPUT_MARKER);
    int start = outputIndex < 0 ? 0 : outputIndex + OUTPUT_MARKER.length();
    return Optional.of(result.substring(Math.min(start, exitCodeIndex), exitCodeIndex));
  }
}
