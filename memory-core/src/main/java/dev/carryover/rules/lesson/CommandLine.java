package dev.carryover.rules.lesson;

import dev.carryover.Triggers;
import dev.carryover.text.ShellCommand;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// A command line, without its read-only commands and the later stages of its pipelines.
///
/// @param directory the operand of a leading `cd`; otherwise empty
/// @param commands never empty; the last is the main command
record CommandLine(String directory, List<ShellCommand> commands) {
  private static final int MAX_PARSED_LENGTH = 4_000;
  private static final int MAX_PREFIX_WORDS = 3;
  private static final Pattern SUBCOMMAND = Pattern.compile("[a-z][a-z:_-]*+\\d?");
  private static final Pattern AUTOMATIC_FIX =
      Pattern.compile("(?:.*[:-])?(?:fix|fmt|format|write)");

  /// An interpreter or a package runner, or its option that precedes a module or an archive.
  private static final Pattern INTERPRETER =
      Pattern.compile(
          "(?:.*/)?(?:python[\\d.]*|py|node|deno|bun|tsx|ts-node|ruby|perl|php|java|(?:ba|z)?sh|pwsh|npx|pnpx|bunx|uvx)|-m|-jar");

  private static final Pattern SCRIPT_OPERAND = Pattern.compile("-m|-jar|[\\w@./][\\w@./-]*");
  private static final Pattern SCRIPT_FILE =
      Pattern.compile("[\\w./-]+\\.(?:py|[cm]?[jt]s|rb|go|sh)");

  private static final Set<String> RUN_SUBCOMMANDS = Set.of("run", "exec", "dlx");
  private static final Set<String> READ_ONLY_PROGRAMS =
      Set.of(
          "ls cat grep rg find fd head tail sed awk cd pwd echo which type wc tree stat file diff sleep test printf less jq ps lsof true printenv"
              .split(" ", -1));
  private static final Set<String> SETUP_SUBCOMMANDS =
      Set.of(
          "install i ci add sync generate export source . chmod up start migrate update upgrade use link rebuild clean tidy download restore activate unset get prune init"
              .split(" ", -1));

  /// Returns empty if `text` has only commands such as `ls` and `cat`.
  static Optional<CommandLine> parse(String text) {
    String directory = "";
    List<ShellCommand> commands = new ArrayList<>();
    for (ShellCommand command : ShellCommand.split(Texts.truncate(text, MAX_PARSED_LENGTH))) {
      if (command.getProgram().equals("cd") && commands.isEmpty()) {
        directory = command.words().getLast();
      } else if (!command.piped() && !READ_ONLY_PROGRAMS.contains(command.words().getFirst())) {
        commands.add(command);
      }
    }
    return commands.isEmpty()
        ? Optional.empty()
        : Optional.of(new CommandLine(directory, commands));
  }

  /// Returns true if `word` is a subcommand that many tools have, such as `install`.
  static boolean isCommonSubcommand(String word) {
    return isRunSubcommand(word) || SETUP_SUBCOMMANDS.contains(word);
  }

  static boolean isRunSubcommand(String word) {
    return RUN_SUBCOMMANDS.contains(word);
  }

  /// Returns the words of the main command.
  List<String> getWords() {
    return commands.getLast().words();
  }

  /// Returns true if the main command only inspects, such as `git status` or `npm --version`.
  boolean isReadOnly() {
    List<String> words = getWords();
    return !Collections.disjoint(words, List.of("--help", "-h", "--version", "help"))
        || (words.getFirst().equals("git")
            && !Collections.disjoint(words, List.of("status", "log", "diff", "show")));
  }

  /// Returns true if the main command prepares the machine or the checkout for other commands.
  boolean isSetupCommand() {
    List<String> words = getWords();
    boolean cleanup =
        words.getFirst().equals("rm")
            && words.stream()
                .anyMatch(word ->
                    word.matches(
                        "(.*/)?(node_modules|\\.next|target|dist|build|\\.?cache|.*\\.lock)/?"));
    return !isReadOnly()
        && !getPrefix().equals("git add")
        && (cleanup
            || words.stream()
                .limit(4)
                .anyMatch(word ->
                    !word.equals("test:ci")
                        && SETUP_SUBCOMMANDS.contains(word.substring(word.lastIndexOf(':') + 1))));
  }

  /// Returns true for a formatter, or a linter that fixes what it finds: `npm run lint:fix`.
  boolean isAutomaticFix() {
    return !getWords().getFirst().equals("git")
        && getWords().stream().anyMatch(word -> AUTOMATIC_FIX.matcher(word).matches());
  }

  /// Returns the main command's program and subcommands, such as `gh pr diff`.
  String getPrefix() {
    return formatPrefix(commands.getLast());
  }

  /// Like [#getPrefix], but of the first command that has a path which `output` mentions, if any.
  String findFailedPrefix(String output) {
    return formatPrefix(
        commands.stream()
            .filter(command ->
                command.getArguments().stream()
                    .anyMatch(word -> word.contains("/") && output.contains(word)))
            .findFirst()
            .orElse(commands.getLast()));
  }

  private static String formatPrefix(ShellCommand command) {
    int maxWordCount = command.getProgram().equals("git") ? 2 : MAX_PREFIX_WORDS;
    List<String> words = new ArrayList<>(List.of(command.words().getFirst()));
    for (String word : command.getArguments()) {
      boolean isSubcommand = words.size() < maxWordCount && SUBCOMMAND.matcher(word).matches();
      if (!isSubcommand && !isScriptOperand(words.getLast(), word)) {
        break;
      }
      words.add(word);
    }
    return String.join(" ", words);
  }

  /// Returns true if `word` selects the script or module that `previousWord` runs.
  private static boolean isScriptOperand(String previousWord, String word) {
    return INTERPRETER.matcher(previousWord).matches()
        ? SCRIPT_OPERAND.matcher(word).matches()
        : isRunSubcommand(previousWord) && SCRIPT_FILE.matcher(word).matches();
  }

  /// Returns `prefix` as a command trigger, or none if it ends in an interpreter without a script.
  static List<String> listTriggers(String prefix) {
    return INTERPRETER.matcher(prefix.substring(prefix.lastIndexOf(' ') + 1)).matches()
        ? List.of()
        : Triggers.retainValid(List.of(prefix));
  }

  /// Returns the commands as written.
  String format() {
    return commands.stream().map(ShellCommand::text).collect(Collectors.joining(" && "));
  }
}
