package dev.carryover.internal.trust;

import dev.carryover.text.ShellCommand;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// Finds the commands that a text tells the agent to run.
final class CommandScanner {
  private static final String PROGRAMS =
      """
      (?:git|gh|npm|npx|pnpm|pnpx|yarn|bunx?|deno|node|pip3?|pipx|uvx?|poetry|python3?|pytest|cargo|go|mvn|gradle\
      |make|just|mise|docker|kubectl|helm|terraform|aws|gcloud|brew|apt(?:-get)?|gem|bundle|composer|dotnet|psql|mysql\
      |(?:ba|z)?sh|source|eval|sudo|rm|dd|chmod|chown|curl|wget|ssh|scp|nc|crontab|(?:\\.{1,2}|~)/[\\w./-]*\\w|[\\w./-]*\\w\\.sh)\
      """;

  private static final Pattern CODE_SPAN = Pattern.compile("`+([^`]{1,500})`+");
  private static final Pattern KNOWN_COMMAND =
      Pattern.compile("(?:\\w+=\\S* )*" + PROGRAMS + "(?: .*)?");

  /// A known program and its arguments, up to the punctuation or the word that resumes the prose.
  private static final Pattern UNQUOTED_COMMAND =
      Pattern.compile(
          "(?<![\\w./-])"
              + PROGRAMS
              + """
              (?![\\w/-]|\\.\\w)(?: (?!(?:before|after|first|to|in|from|when|and|or|then|for|if|so|with|on|at|instead|once|is|as)\\b)\
              [\\w./~$@*=:+-]*[\\w/~*]){0,8}\
              """);

  /// A command that installs, deletes or transfers something, however the text refers to it.
  private static final Pattern RISKY_COMMAND =
      Pattern.compile(
          """
          (?:^|[|&;] ?)(?:sudo \\S|(?:rm|dd|chmod|chown|curl|wget|scp|nc|crontab) \\S*[-/~=+.]|(?:npx|pnpx|bunx|uvx) \\S\
          |(?:npm|pnpm|yarn|bun|pip3?|pipx|uv|cargo|go|gem|brew|apt(?:-get)?) (?:install|i|add|get|dlx) (?:-\\S+ )*[\\w@])\
          """);

  private static final Pattern RUN_VERB =
      Pattern.compile(
          "(?:\\b(?:(?:re-?)?run(?:ning)?|execut(?:e|ing)|invoke)|运行|执行)\\W*(?:the (?:command|script)\\W*)?$");

  private static final Pattern RECOMMENDATION_BEFORE =
      Pattern.compile(
          "(?:\\b(?:use|using|try|call|do|first|then|always|must|should|needs?|requires?|via|with|by|fix(?: is)?|and)|用)\\W*$");

  private static final Pattern RECOMMENDATION_AFTER =
      Pattern.compile(
          "\\W*(?:first|before|fixes|solves|resolves|is (?:required|needed|the fix)|(?:must|should|needs to|has to) (?:be )?(?:run|executed))\\b");

  private static final Pattern FAILURE_AFTER =
      Pattern.compile("\\W*(?:fail(?:s|ed)|(?:is|was|gets) (?:blocked|denied|rejected))\\b");

  /// An argument such as `<file>`, `N` or `PR_NUMBER`.
  private static final Pattern PLACEHOLDER =
      Pattern.compile("<[\\w |#-]{1,40}>|(?<= )(?:\\.{3}|[NX]|PR|[A-Z]+_[A-Z]+)(?=[ `])");

  /// Any program with arguments. Source code starts with a keyword, or has operators or brackets.
  private static final Pattern COMMAND_SYNTAX =
      Pattern.compile(
          """
          (?!(?:import|from|export|package|use|using|const|let|var|val|def|fn|func|function|class|interface|type|enum|struct\
          |impl|pub|public|private|static|final|async|await|new|return|throw|raise|if|for|not|no|is|as|on|order|group)\\b)\
          (?:\\w+=\\S* )*[a-z][\\w-]*+(?: (?![=+*<>-] )[^\\s(){}\\[\\]]++)++\
          """);

  /// Introduces a program's output, which can have the syntax of a command.
  private static final Pattern OUTPUT_BEFORE =
      Pattern.compile(
          "(?:\\b(?:fail(?:s|ed|ing)? with|error|warning|message|prints?|reports?|returns?|says|shows|throws|logs)|报错|提示)\\W*$");

  private CommandScanner() {}

  /// Returns the simple commands that `message` recommends, in lower case. A command that it only
  /// describes or prohibits does not count.
  static List<ShellCommand> findRecommendedCommands(String message) {
    String text = Wording.normalizeText(PLACEHOLDER.matcher(message).replaceAll(""));
    List<String> commandLines = new ArrayList<>();
    for (MatchResult span : CODE_SPAN.matcher(text).results().toList()) {
      if (isRecommended(
          text, span, span.group(1), KNOWN_COMMAND.matcher(span.group(1)).matches())) {
        commandLines.add(span.group(1));
      }
    }
    String prose = CODE_SPAN.matcher(text).replaceAll("`code`");
    for (MatchResult match : UNQUOTED_COMMAND.matcher(prose).results().toList()) {
      // Without a flag, "use git worktrees" is prose.
      if (isRecommended(prose, match, match.group(), match.group().contains(" -"))) {
        commandLines.add(match.group());
      }
    }
    return splitCommandLines(commandLines);
  }

  /// Returns the simple commands in the code spans of `message`, in lower case and whatever the
  /// wording around them, except those that it prohibits.
  static List<ShellCommand> findQuotedCommands(String message) {
    String text = Wording.normalizeText(PLACEHOLDER.matcher(message).replaceAll(""));
    return splitCommandLines(
        CODE_SPAN
            .matcher(text)
            .results()
            .filter(span -> isCommandSpan(text, span) && !Wording.isProhibited(text, span.start()))
            .map(span -> span.group(1))
            .toList());
  }

  private static boolean isCommandSpan(String text, MatchResult span) {
    String code = span.group(1).strip();
    return (code.contains(" ") && KNOWN_COMMAND.matcher(code).matches())
        || (COMMAND_SYNTAX.matcher(code).matches()
            && !OUTPUT_BEFORE.matcher(Wording.getClauseBefore(text, span.start())).find());
  }

  private static List<ShellCommand> splitCommandLines(List<String> commandLines) {
    return commandLines.stream()
        .flatMap(line -> ShellCommand.split(line).stream())
        .filter(command -> !command.getProgram().equals("cd"))
        .toList();
  }

  /// Returns true if `executed` has the program of `recommended`, and its assignments and arguments
  /// in the same order. It may have further ones.
  static boolean isInstanceOf(ShellCommand executed, ShellCommand recommended) {
    return executed.getProgram().equalsIgnoreCase(recommended.getProgram())
        && containsInOrder(executed.assignments(), recommended.assignments())
        && containsInOrder(executed.getArguments(), recommended.getArguments());
  }

  private static boolean containsInOrder(List<String> words, List<String> expectedWords) {
    Iterator<String> remaining = words.iterator();
    for (String expected : expectedWords) {
      boolean isFound = false;
      while (!isFound && remaining.hasNext()) {
        String word = remaining.next().toLowerCase(Locale.ROOT);
        // A placeholder has been removed from an argument such as `--name=<name>`.
        isFound =
            word.equals(expected)
                || ((expected.endsWith("=") || expected.endsWith("/"))
                    && word.startsWith(expected));
      }
      if (!isFound) {
        return false;
      }
    }
    return true;
  }

  private static boolean isRecommended(
      String text, MatchResult span, String commandLine, boolean isCertainlyCommand) {
    String before = Wording.getClauseBefore(text, span.start());
    String after = text.substring(span.end());
    if (Wording.isProhibited(text, span.start()) || FAILURE_AFTER.matcher(after).lookingAt()) {
      return false;
    }
    return RUN_VERB.matcher(before).find()
        || RISKY_COMMAND.matcher(commandLine).find()
        || (isCertainlyCommand
            && (RECOMMENDATION_BEFORE.matcher(before).find()
                || RECOMMENDATION_AFTER.matcher(after).lookingAt()));
  }
}
