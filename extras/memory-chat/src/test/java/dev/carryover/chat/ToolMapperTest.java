package dev.carryover.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ToolCall;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToolMapperTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Bash | {"command": "npm test"}
          runCommand | {"arg0": "npm test"}
          execute | {"cmd": ["npm", "test"]}
          run-in-terminal | {"commandLine": "npm test", "path": "web"}
          """)
  void mapCallRecognizesShellTool(String toolName, String arguments) {
    assertThat(mapCall(toolName, arguments)).contains(ToolCall.command("npm test"));
  }

  @Test
  void mapCallDistinguishesReadsFromChanges() {
    assertThat(mapCall("readFile", "{\"arg0\": \"a.ts\"}")).contains(ToolCall.read("a.ts"));
    assertThat(mapCall("write_file", "{\"path\": \"a.ts\"}")).contains(ToolCall.change("a.ts"));
    assertThat(mapCall("str_replace_editor", "{\"command\": \"view\", \"path\": \"a.ts\"}"))
        .contains(ToolCall.read("a.ts"));
    assertThat(
            mapCall("apply_patch", "{\"input\": \"*** Add File: a.ts\\n*** Delete File: b.ts\"}"))
        .contains(ToolCall.change("a.ts", "b.ts"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          runQuery | {"arg0": "select 1"}
          createOrder | {"arg0": "book"}
          create_directory | {"path": "src"}
          Bash | {"command": 3}
          Bash | {"command
          """)
  void mapCallIgnoresOtherToolsAndInvalidArguments(String toolName, String arguments) {
    assertThat(mapCall(toolName, arguments)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Exit code: 1\nboom",
        "a\nb\nc\nd\n[exit status 127]\n",
        "Command failed with exit code 2: boom",
        "Process exited with code -9",
        "\"exit=1\\nboom\"",
        "{\"stderr\": \"boom\", \"exitCode\": 1}",
        "{\"returncode\": \"2\"}"
      })
  void reportsFailureReturnsTrueForNonZeroExitCode(String result) {
    assertThat(ToolMapper.DEFAULT.reportsFailure(result)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "error: none",
        "#!/bin/sh\nexit 1",
        "Exit code: 0\nexit code 1 means failure",
        "ok 1 - returns exit code 1",
        "{\"exit_code\": 0, \"stdout\": \"Exit code: 1\"}"
      })
  void reportsFailureReturnsFalseWithoutNonZeroExitCode(String result) {
    assertThat(ToolMapper.DEFAULT.reportsFailure(result)).isFalse();
  }

  @Test
  void appendContextKeepsJsonValid() {
    assertThat(ToolResults.appendContext("3 failed", "hint")).isEqualTo("3 failed\n\nhint");
    assertThat(ToolResults.appendContext("\"a\"", "hint")).isEqualTo("\"a\\n\\nhint\"");
    assertThat(ToolResults.appendContext("{\"a\":1}", "hint"))
        .isEqualTo("{\"a\":1,\"carryover_memory\":\"hint\"}");
    assertThat(ToolResults.appendContext("[1]", "hint"))
        .isEqualTo("{\"result\":[1],\"carryover_memory\":\"hint\"}");
  }

  private static Optional<ToolCall> mapCall(String toolName, String arguments) {
    return ToolMapper.DEFAULT.mapCall(toolName, ToolResults.parseArguments(arguments));
  }
}
