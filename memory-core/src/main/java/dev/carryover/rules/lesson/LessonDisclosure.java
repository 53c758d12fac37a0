package dev.carryover.rules.lesson;

import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Decides by an allowlist whether a lesson may be shown in another project. A value, operand or
/// script name cannot be recognized as private, so each word must be recognized as public.
public final class LessonDisclosure {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_@./+-]++");

  /// A number, a version, a size or an option. A short option with an attached word is neither.
  private static final Pattern NUMBER_OR_OPTION =
      Pattern.compile(
          "\\P{L}*+|v?\\d[\\d.]*+[a-z]{0,2}|es\\d++|--[a-z][\\w-]*+|-[a-z]{1,3}\\d*+[kmg]?");

  /// Follows the name of a variable or a configuration key.
  private static final Pattern ASSIGNMENT_OPERATOR = Pattern.compile("[\"']?(?: ?=|: )");

  /// The start of a command whose next operand is a package name.
  private static final Pattern INSTALL_COMMAND =
      Pattern.compile(
          "\\b(?:npx|bunx|uvx|(?:p?npm|yarn|bun|pip3?|uv|poetry|cargo|gem|bundle|brew|apt|apt-get|conda)"
              + " (?:install|i|add)(?: (?:-[DgUy]|--(?:save-)?dev|--upgrade|[\\w@][\\w@./=-]*+))*) $");

  private static final Pattern PACKAGE_NAME = Pattern.compile("(?:@types/)?\\w[\\w@.-]*+");

  /// The words of the lesson template, conventional task names and directories, constants and
  /// keywords.
  private static final Set<String> COMMON_WORDS =
      Set.of(
          """
          when fails with then instead put in edit build test tests lint check typecheck format dev \
          compile package verify mod compose cache pull push fetch submodule enable node_modules \
          dist target .next .venv/bin/activate venv/bin/activate venv .venv true false yes no on \
          off none utc utf-8 c.utf-8 development production latest module commonjs esnext \
          default import from require const return null\
          """
              .split(" ", -1));

  private LessonDisclosure() {}

  /// Returns true if each word of `lesson` is public or occurs in `errorOutput`, which the
  /// receiving project already has.
  public static boolean isPublic(String lesson, String errorOutput) {
    String lowerCaseOutput = errorOutput.toLowerCase(Locale.ROOT);
    Matcher matcher = WORD.matcher(lesson);
    while (matcher.find()) {
      String word = matcher.group().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
      if (!containsAllNameParts(lowerCaseOutput, word)
          && !isPublicWord(word)
          && !isKeyOrPackageName(word, lesson, matcher)) {
        return false;
      }
    }
    return true;
  }

  /// The parts of `@scope/name` can occur separately in `errorOutput`.
  private static boolean containsAllNameParts(String errorOutput, String word) {
    for (String part : word.replace('@', '/').split("/", -1)) {
      if (!errorOutput.contains(part)) {
        return false;
      }
    }
    return true;
  }

  /// Returns true if `word`, found at `match`, is a key or an installed package.
  private static boolean isKeyOrPackageName(String word, String lesson, MatchResult match) {
    // An npm scope other than @types can be the name of an organization.
    if (word.contains("/") && !word.startsWith("@types/")) {
      return false;
    }
    return ASSIGNMENT_OPERATOR.matcher(lesson).region(match.end(), lesson.length()).lookingAt()
        || (PACKAGE_NAME.matcher(word).matches()
            && INSTALL_COMMAND.matcher(lesson).region(0, match.start()).find());
  }

  private static boolean isPublicWord(String word) {
    return COMMON_WORDS.contains(word)
        || NUMBER_OR_OPTION.matcher(word).matches()
        || CommandLine.isCommonSubcommand(word)
        || PublicNames.isToolName(word)
        || PublicNames.isConfigurationFile(word);
  }
}
