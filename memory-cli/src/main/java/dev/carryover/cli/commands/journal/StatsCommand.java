package dev.carryover.cli.commands.journal;

import dev.carryover.AllProjects;
import dev.carryover.EnumLabels;
import dev.carryover.ProjectMemory;
import dev.carryover.Stats;
import dev.carryover.Status;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingCommand;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.command.ProjectLabels;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

@CommandLine.Command(description = "Show the numbers of stored items and injected tokens.")
public final class StatsCommand extends ListingCommand {
  @Mixin private JsonOption json = new JsonOption();

  @Override
  protected void run() {
    if (includesAllProjects()) {
      printAllProjects(getAllProjects());
      return;
    }
    ProjectMemory project = getProjectMemory();
    Stats stats = project.getStats();
    if (json.isEnabled()) {
      getStdout().printJson(createJsonView(project, stats));
      return;
    }
    ListingFormat.printProjectHeading(getStdout(), project.getProject());
    ListingFormat.printField(getStdout(), "memory", project.isEnabled() ? "" : "off");
    printStats(stats);
    if (stats.turns() == 0 && ListingFormat.countProjectMemories(project) == 0) {
      printMatchingProjects(_ -> true);
    }
  }

  private void printAllProjects(AllProjects allProjects) {
    List<ProjectMemory> projects =
        allProjects.listProjects().stream()
            .map(project -> getEngine().project(project.id()))
            .toList();
    if (json.isEnabled()) {
      Map<String, Object> view = createJsonView(allProjects.getStats());
      view.put(
          "projects",
          projects.stream().map(project -> createJsonView(project, project.getStats())).toList());
      getStdout().printJson(view);
      return;
    }
    getStdout()
        .printLine(
            TextStyle.BOLD.applyTo(Printer.formatCount(projects.size(), "project", "projects")));
    printStats(allProjects.getStats());
    getStdout().printLine();
    ProjectLabels labels = createProjectLabels();
    for (ProjectMemory project : projects) {
      labels.printColumn(getStdout(), AllProjects.Result.of(project.getProject(), project));
      getStdout().printLine(ListingFormat.formatProjectSize(project));
    }
  }

  private static Map<Status, Long> getCountsByStatus(Stats stats) {
    Map<Status, Long> countsByStatus = new EnumMap<>(Status.class);
    for (Status status : Status.values()) {
      countsByStatus.put(status, stats.memories().getOrDefault(status, 0L));
    }
    return countsByStatus;
  }

  private void printStats(Stats stats) {
    Printer stdout = getStdout();
    StringJoiner counts = new StringJoiner(", ");
    getCountsByStatus(stats)
        .forEach((status, count) ->
            counts.add(Printer.formatNumber(count) + " " + EnumLabels.of(status)));
    ListingFormat.printField(stdout, "memories", counts);
    ListingFormat.printField(
        stdout,
        "journal",
        Printer.formatCount(stats.turns(), "turn", "turns")
            + " in "
            + Printer.formatCount(stats.sessions(), "session", "sessions"));
    LocalDate today = LocalDate.now(ZoneId.systemDefault());
    ListingFormat.printField(
        stdout,
        "injected",
        "about "
            + Printer.formatNumber(sumTokensSince(stats, today))
            + " tokens today, "
            + Printer.formatNumber(sumTokensSince(stats, today.minusDays(6)))
            + " in 7 days, "
            + Printer.formatNumber(sumTokensSince(stats, LocalDate.MIN))
            + " in total");
    stats.extractors().forEach(this::printExtractorStatus);
  }

  private void printExtractorStatus(String extractorName, Stats.ExtractorStatus extractorStatus) {
    StringJoiner line = new StringJoiner(", ");
    line.add(
        extractorStatus.pending() == 0
            ? "up to date"
            : Printer.formatCount(extractorStatus.pending(), "turn pending", "turns pending"));
    new TreeMap<>(extractorStatus.counters())
        .forEach((name, value) -> line.add(name + " " + value));
    ListingFormat.printField(getStdout(), extractorName, line);
    extractorStatus
        .failure()
        .ifPresent(failure -> getStdout().printLine("  ", TextStyle.RED.applyTo(failure)));
  }

  private static Map<String, Object> createJsonView(ProjectMemory project, Stats stats) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("project", JsonViews.of(project.getProject()));
    view.put("enabled", project.isEnabled());
    view.putAll(createJsonView(stats));
    return view;
  }

  private static Map<String, Object> createJsonView(Stats stats) {
    Map<String, Object> extractors = new LinkedHashMap<>();
    stats
        .extractors()
        .forEach((name, extractorStatus) -> {
          Map<String, Object> extractorView = new LinkedHashMap<>();
          extractorView.put("pending", extractorStatus.pending());
          extractorStatus.failure().ifPresent(failure -> extractorView.put("failure", failure));
          extractorView.put("counters", new TreeMap<>(extractorStatus.counters()));
          extractors.put(name, extractorView);
        });
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("memories", getCountsByStatus(stats));
    view.put("turns", stats.turns());
    view.put("sessions", stats.sessions());
    view.put("tokens", sumTokensSince(stats, LocalDate.MIN));
    view.put("injected", stats.injected());
    view.put("extractors", extractors);
    return view;
  }

  private static long sumTokensSince(Stats stats, LocalDate firstDay) {
    long tokenCount = 0;
    for (Map.Entry<LocalDate, Long> day : stats.injected().entrySet()) {
      tokenCount += day.getKey().isBefore(firstDay) ? 0 : day.getValue();
    }
    return tokenCount;
  }
}
