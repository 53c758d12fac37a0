package dev.carryover.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// One simple command of a shell command line. Parsing uses no regular expression, because it runs
/// in a cold hook.
///
/// @param text the command as written, without redirections and here-documents
/// @param assignments the variable assignments before the program, such as `TZ=UTC`
/// @param words the program and its arguments, unquoted, without wrappers such as `sudo`; never
///   empty
/// @param piped true if the command reads the previous command's output, as `tail` in `make | tail`
public record ShellCommand(
    String text, List<String> assignments, List<String> words, boolean piped) {
  /// Programs and keywords that are followed by the command that they run.
  private static final Set<String> WRAPPERS =
      Set.of(
          "sudo", "env", "time", "timeout", "nohup", "nice", "exec", "if", "then", "elif", "else",
          "while", "until", "do", "!", "{");

  private static final Set<String> CLOSING_KEYWORDS = Set.of("fi", "done", "esac", "}");
  private static final Set<String> SHELLS = Set.of("sh", "bash", "zsh");

  /// Copies the lists.
  public ShellCommand {
    assignments = List.copyOf(assignments);
    words = List.copyOf(words);
  }

  /// Returns the simple commands of `commandLine`, in order: those of lists (`a && b; c`),
  /// pipelines, subshells and `bash -c` scripts. `cd` is a command like any other. A command
  /// substitution stays inside its word. Malformed input, such as an unclosed quote, is accepted.
  public static List<ShellCommand> split(String commandLine) {
    List<ShellCommand> commands = new ArrayList<>();
    for (ShellLexer.Segment segment : new ShellLexer(commandLine).readSegments()) {
      List<String> words = segment.words();
      List<String> assignments = new ArrayList<>();
      int programIndex = 0;
      boolean wrapped = false;
      for (; programIndex < words.size(); programIndex++) {
        String word = words.get(programIndex);
        if (isAssignment(word)) {
          assignments.add(word);
        } else if (WRAPPERS.contains(word)) {
          wrapped = true;
        } else if (!(wrapped && isOptionOrNumber(word))) {
          break;
        }
      }
      if (programIndex == words.size() || CLOSING_KEYWORDS.contains(words.get(programIndex))) {
        continue;
      }
      var command =
          new ShellCommand(
              segment.text(),
              assignments,
              words.subList(programIndex, words.size()),
              segment.piped());
      if (command.isInlineScript()) {
        commands.addAll(split(command.words.get(2)));
      } else {
        commands.add(command);
      }
    }
    return commands;
  }

  /// Returns the program's name without its directory: `gradlew` for `./gradlew`.
  public String getProgram() {
    String path = words.getFirst();
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /// Returns true if this command begins with the words of `prefix`. The program's directory and
  /// git's `-C` and `-c` options are ignored, so `git -C app commit -m x` starts with `git commit`.
  public boolean startsWith(ShellCommand prefix) {
    List<String> arguments = getArguments();
    List<String> prefixArguments = prefix.getArguments();
    return getProgram().equals(prefix.getProgram())
        && arguments.size() >= prefixArguments.size()
        && arguments.subList(0, prefixArguments.size()).equals(prefixArguments);
  }

  /// Returns the words after the program, without git's leading `-C` and `-c` options.
  public List<String> getArguments() {
    int start = 1;
    while (getProgram().equals("git")
        && start + 1 < words.size()
        && words.get(start).equalsIgnoreCase("-c")) {
      start += 2;
    }
    return words.subList(start, words.size());
  }

  private boolean isInlineScript() {
    return SHELLS.contains(getProgram())
        && words.size() == 3
        && (words.get(1).equals("-c") || words.get(1).equals("-lc"));
  }

  private static boolean isOptionOrNumber(String word) {
    return !word.isEmpty() && (word.charAt(0) == '-' || Character.isDigit(word.charAt(0)));
  }

  private static boolean isAssignment(String word) {
    int nameLength = word.indexOf('=');
    for (int offset = 0; offset < nameLength; offset++) {
      if (!Character.isLetterOrDigit(word.charAt(offset)) && word.charAt(offset) != '_') {
        return false;
      }
    }
    return nameLength > 0;
  }
}
