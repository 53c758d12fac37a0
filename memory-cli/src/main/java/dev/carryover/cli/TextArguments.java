package dev.carryover.cli;

import java.nio.file.Path;
import picocli.CommandLine;

/// Makes picocli read a quoted sentence that begins with a hyphen as text, not as clustered
/// options.
final class TextArguments {
  /// No argument of a process can contain NUL.
  private static final String ESCAPE = "\0";

  private TextArguments() {}

  /// Returns `args` with each such sentence escaped, and configures `commandLine` to unescape it.
  static String[] escapeSentences(CommandLine commandLine, String[] args) {
    String[] escaped = args.clone();
    for (int index = 0; index < args.length; index++) {
      if (isSentence(commandLine, args[index])) {
        escaped[index] = ESCAPE + args[index];
        commandLine.registerConverter(String.class, TextArguments::unescapeText);
        commandLine.registerConverter(Path.class, text -> Path.of(unescapeText(text)));
      }
    }
    return escaped;
  }

  static String unescapeText(String text) {
    return text.replace(ESCAPE, "");
  }

  private static boolean isSentence(CommandLine commandLine, String argument) {
    int equalsIndex = argument.indexOf('=');
    return argument.startsWith("-")
        && argument.chars().anyMatch(Character::isWhitespace)
        && !(equalsIndex > 0 && hasOption(commandLine, argument.substring(0, equalsIndex)));
  }

  private static boolean hasOption(CommandLine commandLine, String name) {
    return commandLine.getCommandSpec().optionsMap().containsKey(name)
        || commandLine.getSubcommands().values().stream()
            .anyMatch(subcommand -> hasOption(subcommand, name));
  }
}
