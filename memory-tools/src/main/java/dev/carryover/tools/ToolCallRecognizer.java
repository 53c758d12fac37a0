package dev.carryover.tools;

import dev.carryover.ToolCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Recognizes an agent's shell, read and edit tools by the words of their names and by their
/// arguments. For example, `Bash`, `run_shell_command` and `runCommand` are all shell tools.
public final class ToolCallRecognizer {
  private static final List<String> SHELL_WORDS =
      List.of("bash", "sh", "shell", "powershell", "terminal", "command", "cmd");
  private static final List<String> RUN_WORDS = List.of("run", "exec", "execute");
  private static final List<String> READ_WORDS = List.of("read", "view", "open", "cat");
  private static final List<String> CHANGE_WORDS =
      List.of(
          "edit",
          "multiedit",
          "editor",
          "write",
          "replace",
          "patch",
          "create",
          "update",
          "append",
          "save",
          "delete");

  private static final List<String> COMMAND_ARGUMENTS =
      List.of("command", "cmd", "commandLine", "command_line");
  private static final List<String> PATH_ARGUMENTS =
      List.of("file_path", "filePath", "notebook_path", "path", "file", "filename", "fileName");
  private static final List<String> PATCH_ARGUMENTS =
      List.of("command", "patchText", "patch", "input");
  private static final List<String> PATCH_FILE_HEADERS =
      List.of("*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ");

  /// The name of a Java method's first parameter if it was compiled without `-parameters`.
  private static final String UNNAMED_ARGUMENT = "arg0";

  private final List<String> nameWords;
  private final UnaryOperator<String> argumentLookup;

  private ToolCallRecognizer(String toolName, UnaryOperator<String> argumentLookup) {
    nameWords = splitWords(toolName);
    this.argumentLookup = argumentLookup;
  }

  /// Returns empty unless the tool reads a file, changes files or runs a command.
  ///
  /// @param argumentLookup returns the text of the argument with a given name, or an empty string
  public static Optional<ToolCall> recognizeCall(
      String toolName, UnaryOperator<String> argumentLookup) {
    return new ToolCallRecognizer(toolName, argumentLookup).recognizeCall();
  }

  private Optional<ToolCall> recognizeCall() {
    if (hasAnyWord(SHELL_WORDS) || hasAnyWord(RUN_WORDS)) {
      String command = findArgument(COMMAND_ARGUMENTS, hasAnyWord(SHELL_WORDS));
      return command.isEmpty() ? Optional.empty() : Optional.of(ToolCall.command(command));
    }
    if (nameWords.contains("patch")) {
      List<String> paths = listPatchedFiles(findArgument(PATCH_ARGUMENTS, true));
      if (!paths.isEmpty()) {
        return Optional.of(new ToolCall.FileChange(paths));
      }
    }
    String path = findArgument(PATH_ARGUMENTS, nameWords.contains("file"));
    if (path.isEmpty() || nameWords.contains("directory")) {
      return Optional.empty();
    }
    // A text editor tool has subcommands, of which `view` only reads.
    if (hasAnyWord(READ_WORDS) || argumentLookup.apply("command").equals("view")) {
      return Optional.of(ToolCall.read(path));
    }
    return hasAnyWord(CHANGE_WORDS) ? Optional.of(ToolCall.change(path)) : Optional.empty();
  }

  private boolean hasAnyWord(List<String> words) {
    return !Collections.disjoint(nameWords, words);
  }

  private String findArgument(List<String> names, boolean acceptsUnnamed) {
    for (String name : names) {
      String value = argumentLookup.apply(name);
      if (!value.isBlank()) {
        return value;
      }
    }
    return acceptsUnnamed ? argumentLookup.apply(UNNAMED_ARGUMENT).strip() : "";
  }

  private static List<String> listPatchedFiles(String patch) {
    List<String> paths = new ArrayList<>();
    for (String line : patch.split("\n", -1)) {
      for (String header : PATCH_FILE_HEADERS) {
        if (line.startsWith(header)) {
          paths.add(line.substring(header.length()).strip());
        }
      }
    }
    return paths;
  }

  /// Returns the words of a name in camel, snake or kebab case, in lower case.
  private static List<String> splitWords(String name) {
    StringBuilder words = new StringBuilder();
    for (int index = 0; index < name.length(); index++) {
      char character = name.charAt(index);
      if (index > 0
          && Character.isUpperCase(character)
          && Character.isLowerCase(name.charAt(index - 1))) {
        words.append(' ');
      }
      words.append(Character.isLetter(character) ? Character.toLowerCase(character) : ' ');
    }
    return List.of(words.toString().split(" ", -1));
  }
}
