package dev.carryover.cli.setup;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Stats;
import dev.carryover.Status;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.ShellQuoting;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.text.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Reports what a backfill learned in each project, and the next step.
final class BackfillSummary {
  private static final int MAX_DETAILED_PROJECTS = 8;
  private static final int MAX_EXAMPLES = 3;
  private static final int MAX_EXAMPLE_LENGTH = 140;

  private static final Comparator<Memory> BEST_FIRST =
      Comparator.comparing((Memory memory) -> memory.pinned() || memory.alwaysApply())
          .thenComparingDouble(Memory::confidence)
          .thenComparing(memory -> memory.origin() == Origin.PERSON)
          .thenComparingInt(Memory::confirmations)
          .thenComparing(Memory::time)
          .reversed();

  private final Carryover engine;
  private final Set<String> previousMemoryIds = new HashSet<>();
  private final Map<String, Long> previousTurnCounts = new HashMap<>();

  private record ProjectResult(
      Project project, long sessionCount, Instant lastActivity, List<Memory> learned) {
    List<Memory> listMemories(Status status) {
      return learned.stream().filter(memory -> memory.status() == status).toList();
    }
  }

  /// Records what `engine` contains before the backfill.
  BackfillSummary(Carryover engine) {
    this.engine = engine;
    for (Project project : engine.listProjects()) {
      ProjectMemory projectMemory = engine.project(project.id());
      previousTurnCounts.put(project.id(), projectMemory.getStats().turns());
      projectMemory
          .getMemories()
          .forEach(Filter.LIVE, memory -> previousMemoryIds.add(memory.id()));
    }
  }

  /// Prints the projects that have changed, the most recently active first, and those without a
  /// directory last.
  void printSummary(Printer printer) {
    List<ProjectResult> results =
        engine.listProjects().stream()
            .flatMap(project -> createResult(project).stream())
            .sorted(
                Comparator.comparing(
                        (ProjectResult result) -> MergeSuggestions.isOrphaned(result.project()))
                    .thenComparing(ProjectResult::lastActivity, Comparator.reverseOrder()))
            .toList();
    if (results.isEmpty()) {
      return;
    }
    for (int index = 0; index < results.size(); index++) {
      if (index == 0
          || (index <= MAX_DETAILED_PROJECTS
              && !results.get(index - 1).listMemories(Status.ACTIVE).isEmpty())) {
        printer.printLine();
      }
      printProject(printer, results.get(index), index < MAX_DETAILED_PROJECTS ? MAX_EXAMPLES : 0);
    }
    if (results.stream().map(ProjectResult::project).anyMatch(MergeSuggestions::isOrphaned)) {
      printer.printLine(
          "\n",
          TextStyle.DIM.applyTo(
              "`carryover capture --map GLOB=DIR` assigns a missing directory to its project."));
    }
    printer.printLine("\n", TextStyle.BOLD.applyTo("Next: "), selectNextStep(results));
  }

  private Optional<ProjectResult> createResult(Project project) {
    ProjectMemory projectMemory = engine.project(project.id());
    List<Memory> learned = new ArrayList<>();
    projectMemory
        .getMemories()
        .forEach(
            Filter.LIVE,
            memory -> {
              if (!previousMemoryIds.contains(memory.id()) && isLearnedIn(projectMemory, memory)) {
                learned.add(memory);
              }
            });
    Stats stats = projectMemory.getStats();
    return learned.isEmpty() && stats.turns() == previousTurnCounts.getOrDefault(project.id(), 0L)
        ? Optional.empty()
        : Optional.of(
            new ProjectResult(
                project,
                stats.sessions(),
                CaptureCommand.findLastActivity(projectMemory),
                learned));
  }

  /// A memory of user scope belongs to the project whose journal has its source.
  private static boolean isLearnedIn(ProjectMemory project, Memory memory) {
    return memory.scope() != Scope.USER
        || memory.sources().stream()
            .anyMatch(source -> project.journal().findEntry(source).isPresent());
  }

  private static void printProject(Printer printer, ProjectResult result, int exampleCount) {
    List<Memory> active = result.listMemories(Status.ACTIVE);
    int candidateCount = result.listMemories(Status.CANDIDATE).size();
    printer.printLine(
        TextStyle.BOLD.applyTo(result.project().name()),
        "  ",
        Printer.formatCount(result.sessionCount(), "session", "sessions"),
        ", ",
        Printer.formatCount(active.size(), "new memory", "new memories"),
        candidateCount == 0 ? "" : ", " + Printer.formatNumber(candidateCount) + " to review",
        "  ",
        TextStyle.DIM.applyTo(
            ListingFormat.formatLocation(result.project())
                + (MergeSuggestions.isOrphaned(result.project()) ? " (missing)" : "")));
    orderExamples(active)
        .limit(exampleCount)
        .forEach(memory ->
            printer.printLine(
                "  ",
                TextStyle.YELLOW.applyTo(memory.id()),
                "  ",
                Texts.truncate(Texts.collapseWhitespace(memory.text()), MAX_EXAMPLE_LENGTH)));
  }

  /// Returns the best memory of each kind, and then the others.
  private static Stream<Memory> orderExamples(List<Memory> memories) {
    List<Memory> sorted = memories.stream().sorted(BEST_FIRST).toList();
    Map<Kind, Memory> bestByKind = new LinkedHashMap<>();
    sorted.forEach(memory -> bestByKind.putIfAbsent(memory.kind(), memory));
    return Stream.concat(bestByKind.values().stream(), sorted.stream()).distinct();
  }

  private String selectNextStep(List<ProjectResult> results) {
    if (results.stream().map(ProjectResult::project).anyMatch(MergeSuggestions::isOrphaned)
        && !MergeSuggestions.suggestMerges(engine.getAllProjects().listProjects()).isEmpty()) {
      return "`carryover doctor` suggests projects for the directories that are missing.";
    }
    return results.stream()
        .filter(result -> !MergeSuggestions.isOrphaned(result.project()))
        .filter(result -> !result.listMemories(Status.CANDIDATE).isEmpty())
        .flatMap(result -> result.project().root().stream())
        .findFirst()
        .map(root ->
            "`%s` lets you confirm or reject the uncertain memories."
                .formatted(
                    ShellQuoting.formatCommand(
                        List.of("carryover", "review", "--project", root.toString()))))
        .orElse("`carryover recall --all-projects WORDS` searches this history.");
  }
}
