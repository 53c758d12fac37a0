package dev.carryover.cli.command;

import dev.carryover.AllProjects;
import dev.carryover.Project;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Labels the results of several projects. A name that two projects share is replaced by the
/// project's directory.
public final class ProjectLabels {
  private static final String USER_SCOPE_LABEL = "(user)";
  private static final int MAX_COLUMN_WIDTH = 24;

  private final Map<String, Long> countsByName;
  private final int columnWidth;

  /// Creates the labels of `projects`.
  public ProjectLabels(List<Project> projects) {
    countsByName =
        projects.stream().collect(Collectors.groupingBy(Project::name, Collectors.counting()));
    columnWidth =
        Math.clamp(
            projects.stream().mapToInt(project -> getLabel(project).length()).max().orElse(0),
            USER_SCOPE_LABEL.length(),
            MAX_COLUMN_WIDTH);
  }

  /// Returns the label of `project`.
  public String getLabel(Project project) {
    return countsByName.getOrDefault(project.name(), 0L) > 1
        ? ListingFormat.formatLocation(project)
        : project.name();
  }

  /// Prints the project of `result` as the first column of a line.
  public void printColumn(Printer printer, AllProjects.Result<?> result) {
    String label = result.project().map(this::getLabel).orElse(USER_SCOPE_LABEL);
    printer.printParts(TextStyle.BOLD.applyTo(Printer.padRight(label, columnWidth)), "  ");
  }

  /// Adds the project of `result` to the JSON `view`, unless the result has user scope.
  public static Map<String, Object> addToView(
      Map<String, Object> view, AllProjects.Result<?> result) {
    result.project().ifPresent(project -> view.put("project", JsonViews.of(project)));
    return view;
  }
}
