package dev.carryover.transcripts.internal.codex;

import dev.carryover.transcripts.internal.FieldSelector;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.TurnEmitter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A JavaScript program with which Codex calls its tools in code mode. A legacy rollout records
/// only the program and what it printed.
///
/// @param commands the commands that the program passes to `exec_command` as string literals
record CodeModeScript(List<String> commands) {
  private static final Pattern COMMAND_CALL =
      Pattern.compile(
          "tools\\.exec_command\\(\\s*\\{[^{}]{0,300}?\\bcmd\"?\\s*:\\s*"
              + "(\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^'\\\\]*+'|`[^`\\\\$]*+`)\\s*[,}]");
  private static final FieldSelector RESULT_SELECTOR = FieldSelector.of("cmd exit_code output");

  static CodeModeScript parse(String source) {
    List<String> commands = new ArrayList<>();
    for (Matcher call = COMMAND_CALL.matcher(source); call.find(); ) {
      String literal = call.group(1);
      commands.add(
          literal.startsWith("\"")
              ? RESULT_SELECTOR.readObjectOrEmpty("{\"cmd\":" + literal + "}").getString("cmd")
              : literal.substring(1, literal.length() - 1));
    }
    return new CodeModeScript(commands);
  }

  /// Emits the commands if `outputParts` has one result object for each. Otherwise their exit codes
  /// are unknown.
  void emitCommands(String callId, List<String> outputParts, TurnEmitter emitter) {
    List<JsonObject> results =
        outputParts.stream()
            .flatMap(String::lines)
            .filter(line -> line.startsWith("{"))
            .map(line -> RESULT_SELECTOR.readObjectOrEmpty(line))
            .filter(result -> result.hasValue("output"))
            .toList();
    for (int index = 0; results.size() == commands.size() && index < results.size(); index++) {
      String exitCode = results.get(index).getString("exit_code");
      if (!exitCode.isEmpty()) {
        emitter.emitCommand(
            callId + "-" + index,
            commands.get(index),
            !exitCode.equals("0"),
            results.get(index).getString("output"));
      }
    }
  }
}
