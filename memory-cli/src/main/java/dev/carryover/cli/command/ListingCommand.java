package dev.carryover.cli.command;

import dev.carryover.AllProjects;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.io.TextStyle;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/// The base class of the commands that read one project or, with `--all-projects`, all of them.
public abstract class ListingCommand extends BaseCommand {
  /// The number of results that a terminal displays unless the user requests more.
  protected static final int SCREEN_ROW_COUNT = 40;

  private static final int MAX_HINT_PROJECTS = 5;

  @Option(
      names = "--all-projects",
      description = "Include every project that is not off or isolated.")
  private boolean allProjectsSpecified;

  /// Returns true if `--all-projects` was specified.
  protected boolean includesAllProjects() {
    return allProjectsSpecified;
  }

  /// Returns the view of all projects, and rejects `--project`.
  protected final AllProjects getAllProjects() {
    findProjectOption()
        .ifPresent(directory -> {
          throw new MemoryException(
              "--all-projects cannot be combined with --project "
                  + directory
                  + ". Specify only one.");
        });
    return getEngine().getAllProjects();
  }

  /// Returns the labels of the stored projects.
  protected final ProjectLabels createProjectLabels() {
    return new ProjectLabels(getEngine().listProjects());
  }

  /// Names the other projects that pass `hasMatch`, after a result that has nothing of this one.
  protected final void printMatchingProjects(Predicate<ProjectMemory> hasMatch) {
    printMatchingProjects(
        getEngine().getAllProjects().listProjects().stream()
            .filter(project -> hasMatch.test(getEngine().project(project.id()))));
  }

  /// Names the first of `projects`, except the current one.
  protected final void printMatchingProjects(Stream<Project> projects) {
    String currentId = getProjectMemory().getProject().id();
    List<String> labels =
        projects
            .filter(project -> !project.id().equals(currentId))
            .distinct()
            .limit(MAX_HINT_PROJECTS + 1)
            .map(createProjectLabels()::getLabel)
            .toList();
    if (!labels.isEmpty()) {
      getStdout().flush();
      getStderr()
          .printLine(
              "Other projects have matches: ",
              String.join(", ", labels.subList(0, Math.min(MAX_HINT_PROJECTS, labels.size()))),
              labels.size() > MAX_HINT_PROJECTS ? " and more" : "",
              ". --all-projects includes them.");
    }
  }

  /// Reports that a terminal displays only `description`, and how to get the remainder.
  protected final void printTruncationNotice(String description, String advice) {
    getStdout().flush();
    getStderr().printLine(TextStyle.DIM.applyTo("Showing " + description + ". " + advice));
  }
}
