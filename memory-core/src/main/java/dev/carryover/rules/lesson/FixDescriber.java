package dev.carryover.rules.lesson;

import dev.carryover.Project;
import dev.carryover.Turn;
import dev.carryover.text.Analyzer;
import dev.carryover.text.TermOverlap;
import dev.carryover.text.Texts;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Selects the steps of a [Resolution] that can have fixed its error, and words them as
/// instructions.
final class FixDescriber {
  private static final int MAX_COMMAND_LENGTH = 140;
  private static final int MAX_EXCERPT_LENGTH = 80;

  private final Resolution resolution;
  private final CommandFailure failure;
  private final Set<String> errorTerms;
  private final boolean codeEdited;

  FixDescriber(Resolution resolution) {
    this.resolution = resolution;
    failure = resolution.failure();
    errorTerms = failure.extractDistinctiveTerms();
    codeEdited = resolution.steps().stream().anyMatch(FixDescriber::isCodeEdit);
  }

  /// Returns the steps that one session suffices to establish: a setup command, a change to the
  /// configuration, or a change to the command or its directory.
  List<String> describeEvidentSteps(Project project) {
    Set<String> descriptions = new LinkedHashSet<>();
    resolution
        .earlierSteps()
        .forEach(step -> describeStep(step, true).ifPresent(descriptions::add));
    resolution.steps().forEach(step -> describeStep(step, codeEdited).ifPresent(descriptions::add));
    CommandChange retry = resolution.retry();
    // A test run with other arguments may only omit the failing test.
    if (!codeEdited && (retry.changesEnvironment() || !failure.isCodeOrTestFailure())) {
      retry
          .describeChange(failure.excerpt())
          .or(() -> descriptions.isEmpty() ? describeDirectory(project) : Optional.empty())
          .ifPresent(descriptions::add);
    }
    return List.copyOf(descriptions);
  }

  /// Returns the other commands that preceded the success, any of which may be a coincidence.
  List<String> describePossibleSteps() {
    return resolution.steps().stream()
        .filter(step -> step.act() == Turn.Act.COMMAND)
        .flatMap(step -> CommandLine.parse(step.text()).stream())
        .filter(line -> !line.isReadOnly() && (!codeEdited || line.isAutomaticFix()))
        .flatMap(line -> describeCommand(line).stream())
        .distinct()
        .toList();
  }

  /// Returns the instruction for `step`, or empty if it cannot have been the fix.
  ///
  /// @param possiblyUnrelated true if `step` counts only if it shares a term with the error
  private Optional<String> describeStep(Turn step, boolean possiblyUnrelated) {
    if (step.act() == Turn.Act.EDIT) {
      return describeEdit(step, possiblyUnrelated || failure.isCodeFailure());
    }
    boolean requiresErrorTerm = possiblyUnrelated || failure.isCodeOrTestFailure();
    return CommandLine.parse(step.text())
        .filter(CommandLine::isSetupCommand)
        .filter(line ->
            !requiresErrorTerm
                || line.getWords().stream().skip(1).anyMatch(word -> countErrorTerms(word) > 0))
        .flatMap(FixDescriber::describeCommand);
  }

  private static Optional<String> describeCommand(CommandLine line) {
    return Optional.of(line.format())
        .filter(text -> text.length() <= MAX_COMMAND_LENGTH)
        .map(text -> "run `" + text + "`");
  }

  private Optional<String> describeEdit(Turn edit, boolean requiresErrorTerm) {
    if (!PublicNames.isConfigurationFile(edit.text())) {
      return Optional.empty();
    }
    String fileName = edit.text().substring(edit.text().lastIndexOf('/') + 1);
    List<String> lines =
        fileName.startsWith(".env") || fileName.equals(".npmrc")
            ? List.of()
            : edit.detail().lines().map(String::strip).filter(line -> line.length() > 3).toList();
    Optional<String> relevantLine =
        lines.stream()
            .filter(line -> countErrorTerms(line) > 0)
            .max(Comparator.comparingInt(this::countErrorTerms));
    if (relevantLine.isEmpty() && requiresErrorTerm) {
      return Optional.empty();
    }
    if (relevantLine.isEmpty() && lines.size() != 1) {
      return Optional.of("edit " + fileName);
    }
    String excerpt =
        relevantLine.orElseGet(lines::getFirst).replace('`', '\'').replaceAll(",$", "");
    return Optional.of("put `" + Texts.truncate(excerpt, MAX_EXCERPT_LENGTH) + "` in " + fileName);
  }

  /// Only an absolute directory inside the project can be named, since the shell's previous
  /// directory is unknown.
  private Optional<String> describeDirectory(Project project) {
    CommandChange retry = resolution.retry();
    String directory = retry.retry().directory();
    if (!retry.hasSameWords() || directory.equals(retry.failed().directory())) {
      return Optional.empty();
    }
    return project
        .root()
        .map(root -> root + "/")
        .filter((directory + "/")::startsWith)
        .map(root ->
            directory.length() <= root.length()
                ? "run it from the repository root"
                : "run it from " + directory.substring(root.length()).replaceFirst("/?$", "/"));
  }

  private static boolean isCodeEdit(Turn step) {
    return step.act() == Turn.Act.EDIT
        && !PublicNames.isConfigurationFile(step.text())
        && !step.text().endsWith(".md");
  }

  private int countErrorTerms(String text) {
    return TermOverlap.countSharedTerms(Analyzer.extractDistinctTerms(text), errorTerms);
  }
}
