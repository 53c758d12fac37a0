package dev.carryover.rules.lesson;

import dev.carryover.text.ShellCommand;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// The difference between the main command of a failed command line and that of a later one.
record CommandChange(CommandLine failed, CommandLine retry) {
  private static final int MAX_ADDED_WORDS = 4;
  private static final int MAX_REMOVED_WORDS = 2;
  private static final int MAX_COMMAND_LENGTH = 140;

  private static final Pattern VERSION = Pattern.compile("(?<=\\w)(?:@|[=<>~]=).*");
  private static final Pattern NO_SUCH_SUBCOMMAND =
      Pattern.compile(
          "(?i)missing script|(?:unknown|unrecognized|no such) (?:sub)?(?:command|task|target)|invalid choice|no rule to make|not a \\w+ command|(?:script|task|command) \\S+ not found");

  /// Matches an operand of one task: a number, a hash, a text, or a path below a directory.
  private static final Pattern TASK_OPERAND =
      Pattern.compile("(?s)\\d++|\\p{XDigit}{7,}+|.*\\s.*|(?:\\./)?[\\w.-]*\\w/.*");

  /// Returns true if the words are the same, apart from texts such as a message or a script.
  boolean hasSameWords() {
    return maskTexts(failed.getWords()).equals(maskTexts(retry.getWords()));
  }

  private static List<String> maskTexts(List<String> words) {
    return words.stream().map(word -> word.contains(" ") ? "" : word).toList();
  }

  /// Returns true if the retry differs only in an assignment, a flag, a version or the runner.
  /// Another subcommand or operand makes it a different command, unless `error` reports an unknown
  /// subcommand.
  boolean isVariant(String error) {
    List<String> failedWords = failed.getWords();
    List<String> addedWords = listAddedWords();
    List<String> removedWords =
        listRemovedWords().stream().filter(word -> !CommandLine.isRunSubcommand(word)).toList();
    int sharedWordCount = failedWords.size() - listRemovedWords().size();
    if (sharedWordCount < Math.max(1, removedWords.size())
        || addedWords.size() > MAX_ADDED_WORDS
        || removedWords.size() > MAX_REMOVED_WORDS
        || (retry.isSetupCommand() && !failed.isSetupCommand())
        || (retry.isReadOnly() && !failed.isReadOnly())) {
      return false;
    }
    return IntStream.range(1, failedWords.size())
        .filter(index -> removedWords.contains(failedWords.get(index)))
        .allMatch(index -> isReplaceable(index, addedWords, error));
  }

  private boolean isReplaceable(int wordIndex, List<String> addedWords, String error) {
    String word = failed.getWords().get(wordIndex);
    boolean path = word.contains("/") || word.matches("(?s)\\D.*[.\\s].*");
    return word.startsWith("-")
        || (failed.getWords().get(wordIndex - 1).startsWith("-") && !path)
        || (error.contains(word) && NO_SUCH_SUBCOMMAND.matcher(error).find())
        || addedWords.stream().anyMatch(added -> stripVersion(added).equals(stripVersion(word)));
  }

  /// Returns true if the retry has other assignments, or runs other commands first.
  boolean changesEnvironment() {
    return !failed
            .commands()
            .getLast()
            .assignments()
            .equals(retry.commands().getLast().assignments())
        || !listPrecedingCommands(failed).containsAll(listPrecedingCommands(retry));
  }

  private static List<String> listPrecedingCommands(CommandLine line) {
    return line.commands().reversed().stream().skip(1).map(ShellCommand::text).toList();
  }

  /// Returns the change as an instruction that applies to later tasks too, if there is one.
  Optional<String> describeChange(String error) {
    List<String> addedWords = listAddedWords();
    List<String> removedWords = listRemovedWords();
    // Apart from a rejected option, git's errors are about the current state of the repository.
    boolean transientError =
        failed.getWords().getFirst().equals("git")
            && removedWords.stream().noneMatch(error::contains);
    if (transientError || (hasSameWords() && !changesEnvironment())) {
      return Optional.empty();
    }
    if (retry.format().length() <= MAX_COMMAND_LENGTH && !hasTaskOperand(retry.getWords())) {
      return Optional.of("run `" + retry.format() + "` instead");
    }
    if (hasSameWords() || hasTaskOperand(addedWords) || hasTaskOperand(removedWords)) {
      return Optional.empty();
    }
    String added = '`' + String.join(" ", addedWords) + '`';
    String removed = '`' + String.join(" ", removedWords) + '`';
    if (addedWords.isEmpty() || removedWords.isEmpty()) {
      return Optional.of(addedWords.isEmpty() ? "omit " + removed : "add " + added);
    }
    return Optional.of("replace " + removed + " with " + added);
  }

  /// A program's path and the value of an added option are part of the fix, whatever their form.
  private boolean hasTaskOperand(List<String> words) {
    return IntStream.range(0, words.size())
        .filter(index -> !words.get(index).equals(retry.getWords().getFirst()))
        .filter(index ->
            index == 0
                || !words.get(index - 1).matches("--.+")
                || failed.getWords().contains(words.get(index)))
        .mapToObj(words::get)
        .anyMatch(TASK_OPERAND.asMatchPredicate());
  }

  private List<String> listAddedWords() {
    return subtractWords(retry, failed);
  }

  private List<String> listRemovedWords() {
    return subtractWords(failed, retry);
  }

  private static List<String> subtractWords(CommandLine line, CommandLine other) {
    return line.getWords().stream().filter(word -> !other.getWords().contains(word)).toList();
  }

  private static String stripVersion(String word) {
    return VERSION.matcher(word).replaceFirst("");
  }
}
