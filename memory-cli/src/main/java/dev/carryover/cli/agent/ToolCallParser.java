package dev.carryover.cli.agent;

import dev.carryover.ToolCall;
import dev.carryover.tools.ToolCallRecognizer;
import dev.carryover.transcripts.internal.JsonObject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Converts the `tool_name` and `tool_input` of a hook's payload to a [ToolCall].
final class ToolCallParser {
  private ToolCallParser() {}

  /// Returns empty unless the tool reads a file, changes files or runs a command.
  static Optional<ToolCall> parseToolCall(JsonObject payload) {
    JsonObject input = payload.getObject("tool_input");
    Optional<ToolCall> call =
        ToolCallRecognizer.recognizeCall(payload.getString("tool_name"), input::getString);
    if (call.orElse(null) instanceof ToolCall.FileRead(String path)) {
      List<String> paths = resolvePaths(payload, List.of(path));
      return paths.isEmpty() ? Optional.empty() : Optional.of(ToolCall.read(paths.getFirst()));
    } else if (call.orElse(null) instanceof ToolCall.FileChange change) {
      List<String> paths = resolvePaths(payload, change.paths());
      return paths.isEmpty() ? Optional.empty() : Optional.of(new ToolCall.FileChange(paths));
    }
    return call;
  }

  /// Resolves the valid ones of `paths` against the agent's working directory, which may be below
  /// the project's root.
  private static List<String> resolvePaths(JsonObject payload, List<String> paths) {
    List<String> resolvedPaths = new ArrayList<>();
    for (String path : paths) {
      if (!path.isBlank() && path.indexOf('\0') < 0) {
        resolvedPaths.add(Path.of(payload.getString("cwd")).resolve(path).normalize().toString());
      }
    }
    return resolvedPaths;
  }
}
