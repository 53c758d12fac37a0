package dev.carryover.store;

import dev.carryover.Memory;
import dev.carryover.text.ShellCommand;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// The index terms by which a file or a program finds the memories that it may trigger. The
/// analyzer never produces these terms.
public final class TriggerTerms {
  private static final String PATH_PREFIX = "#path:";
  private static final String COMMAND_PREFIX = "#command:";
  private static final String GLOB_SYNTAX = "*?[]{},\\";
  private static final int MAX_NAME_LENGTH = 50;

  private TriggerTerms() {}

  /// Returns one term for each path of `memory`, and one for each of its commands.
  static Set<String> getTerms(Memory memory) {
    Set<String> terms = new HashSet<>();
    for (String glob : memory.paths()) {
      terms.add(createTerm(PATH_PREFIX, findLiteralPart(glob)));
    }
    for (String commandLine : memory.commands()) {
      for (ShellCommand command : ShellCommand.split(commandLine)) {
        List<String> arguments = command.getArguments();
        terms.add(
            getCommandTerm(command.getProgram(), arguments.isEmpty() ? "" : arguments.getFirst()));
      }
    }
    return terms;
  }

  /// Returns terms that include the term of every glob that matches one of `files`.
  public static Set<String> getFileTerms(List<String> files) {
    Set<String> terms = new HashSet<>();
    for (String file : files) {
      terms.add(PATH_PREFIX);
      String parent = "";
      for (String segment : file.split("/", -1)) {
        terms.add(createTerm(PATH_PREFIX, segment));
        terms.add(createTerm(PATH_PREFIX, parent + segment));
        terms.add(createTerm(PATH_PREFIX, getExtensionPattern(segment)));
        parent = segment + "/";
      }
    }
    return terms;
  }

  /// Returns the term of the commands that run `program` with `firstArgument`, or without arguments
  /// if that is empty.
  public static String getCommandTerm(String program, String firstArgument) {
    return createTerm(COMMAND_PREFIX, program + " " + firstArgument);
  }

  /// Returns the last one or two consecutive segments of `glob` that every matching file has in its
  /// path. Without those, returns the pattern of its extension, or an empty string.
  private static String findLiteralPart(String glob) {
    String literal = "";
    String parent = "";
    boolean followsWildcard = false;
    for (String segment : glob.split("/", -1)) {
      if (segment.contains("{")) {
        return literal; // An alternative may span segments.
      }
      boolean isLiteral = !followsWildcard && !segment.equals(".") && isLiteral(segment);
      literal = isLiteral ? parent + segment : literal;
      parent = isLiteral ? segment + "/" : "";
      // In `a**/b`, the `**/` may match nothing, which joins the two segments.
      followsWildcard = segment.endsWith("**") && !segment.equals("**");
    }
    return literal.isEmpty()
        ? getExtensionPattern(glob.substring(glob.lastIndexOf('/') + 1))
        : literal;
  }

  /// Returns `*.ts` for `a.ts`, or an empty string if `name` has no literal extension.
  private static String getExtensionPattern(String name) {
    String extension = name.substring(name.lastIndexOf('.') + 1);
    return name.contains(".") && isLiteral(extension) ? "*." + extension : "";
  }

  private static boolean isLiteral(String segment) {
    for (int i = 0; i < segment.length(); i++) {
      if (GLOB_SYNTAX.indexOf(segment.charAt(i)) >= 0) {
        return false;
      }
    }
    return !segment.isEmpty();
  }

  private static String createTerm(String prefix, String name) {
    String lowerCaseName = name.toLowerCase(Locale.ROOT);
    return prefix + (lowerCaseName.length() > MAX_NAME_LENGTH ? "*" : lowerCaseName);
  }
}
