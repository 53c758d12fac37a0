package dev.carryover.cli.commands.memory;

import dev.carryover.AllProjects.Result;
import dev.carryover.Filter;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingCommand;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.command.ProjectLabels;
import dev.carryover.cli.io.JsonViews;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(description = "List the active and candidate memories, newest first.")
public final class ListCommand extends ListingCommand {
  @Mixin private FilterOptions filterOptions = new FilterOptions();

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      split = ",",
      description = "Filter by status: candidate, active, superseded, archived.")
  private Status[] statuses = {};

  @Option(names = "--limit", paramLabel = "N", description = "List only the newest N memories.")
  private @Nullable Integer limit;

  @Mixin private JsonOption json = new JsonOption();

  private int printedCount;
  private boolean hasProjectMemory;

  @Override
  protected void run() {
    if (limit != null && limit < 1) {
      throw new MemoryException("--limit must be >= 1, but was " + limit + ".");
    }
    Filter filter =
        statuses.length == 0
            ? filterOptions.toFilter()
            : filterOptions.toFilter().withStatuses(statuses);
    if (json.isEnabled()) {
      getStdout()
          .printJsonArray(array ->
              forEachMemory(
                  filter,
                  limit,
                  result ->
                      array.accept(ProjectLabels.addToView(JsonViews.of(result.value()), result))));
    } else {
      printMemories(filter);
    }
  }

  private void printMemories(Filter filter) {
    boolean isFirstScreen = limit == null && getTerminal().interactive();
    Optional<ProjectLabels> labels =
        includesAllProjects() ? Optional.of(createProjectLabels()) : Optional.empty();
    forEachMemory(
        filter,
        isFirstScreen ? Integer.valueOf(SCREEN_ROW_COUNT + 1) : limit,
        result -> {
          hasProjectMemory |= result.value().scope() != Scope.USER;
          printedCount++;
          if (isFirstScreen && printedCount > SCREEN_ROW_COUNT) {
            printTruncationNotice(
                "the newest " + SCREEN_ROW_COUNT, "--limit N lists more, and a pipe receives all.");
          } else {
            labels.ifPresent(column -> column.printColumn(getStdout(), result));
            ListingFormat.printItem(getStdout(), result.value());
          }
        });
    if (printedCount == 0) {
      getStderr()
          .printLine(
              filter.equals(Filter.LIVE)
                  ? "No memories. `carryover remember TEXT` saves one."
                  : "No memories match.");
    }
    Set<Scope> projectScopes =
        filter.scopes().isEmpty() ? EnumSet.allOf(Scope.class) : EnumSet.copyOf(filter.scopes());
    projectScopes.remove(Scope.USER);
    if (!hasProjectMemory && !includesAllProjects() && !projectScopes.isEmpty()) {
      Filter projectFilter = filter.toBuilder().scopes(projectScopes).build();
      printMatchingProjects(project -> project.getMemories().count(projectFilter) > 0);
    }
  }

  /// The results of one project are not labelled with it.
  private void forEachMemory(
      Filter filter, @Nullable Integer maxCount, Consumer<Result<Memory>> action) {
    Consumer<Memory> unlabelledAction =
        memory -> action.accept(new Result<>(Optional.empty(), memory));
    if (includesAllProjects() && maxCount == null) {
      getAllProjects().forEachMemory(filter, action);
    } else if (maxCount == null) {
      getProjectMemory().getMemories().forEach(filter, unlabelledAction);
    } else if (includesAllProjects()) {
      getAllProjects().listMemories(filter, 0, maxCount).forEach(action);
    } else {
      getProjectMemory().getMemories().list(filter, 0, maxCount).forEach(unlabelledAction);
    }
  }
}
