package dev.carryover.chat;

import dev.carryover.ToolCall;
import dev.carryover.tools.ToolCallRecognizer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// Identifies the application's tools that run a command, read a file or change files. Calls of
/// other tools are not captured, and trigger no memory.
@FunctionalInterface
public interface ToolMapper {
  /// Recognizes conventional names and arguments, such as `runCommand(command)`, `read_file(path)`
  /// and `Edit(file_path)`.
  ToolMapper DEFAULT =
      (toolName, arguments) ->
          ToolCallRecognizer.recognizeCall(toolName, name -> formatArgument(arguments, name));

  /// Returns what a call of `toolName` with the parsed JSON `arguments` does, or empty to ignore
  /// it.
  Optional<ToolCall> mapCall(String toolName, Map<String, Object> arguments);

  /// Returns true if `result`, which a command's tool returned normally, reports a failure. By
  /// default, that is a non-zero exit code in a JSON field such as `exitCode`, or in one of the
  /// first or last lines, such as "Exit code: 1".
  default boolean reportsFailure(String result) {
    return ToolResults.hasNonZeroExitCode(result);
  }

  /// Returns the text of the argument `name`. A list, such as an argument vector, is joined.
  private static String formatArgument(Map<String, Object> arguments, String name) {
    return switch (arguments.get(name)) {
      case String text -> text;
      case List<?> words -> words.stream().map(String::valueOf).collect(Collectors.joining(" "));
      case null, default -> "";
    };
  }
}
