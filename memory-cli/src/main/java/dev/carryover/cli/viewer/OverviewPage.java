package dev.carryover.cli.viewer;

import dev.carryover.ContextRequest;
import dev.carryover.Filter;
import dev.carryover.MemoryException;
import dev.carryover.Owner;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Stats;
import dev.carryover.Status;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.team.TeamNotice;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// The summary page of a project, and the list of projects.
final class OverviewPage {
  private static final int CHART_WEEKS = 12;
  private static final int CHART_DAYS = 30;
  private static final int MAX_HANDOFFS = 2;
  private static final int MAX_RECENT_MEMORIES = 5;

  private OverviewPage() {}

  static TemplateModel createModel(PageRequest request) {
    ProjectMemory project = request.project();
    Stats stats = project.getStats();
    long storedCount = stats.memories().values().stream().mapToLong(Long::longValue).sum();
    long activeCount = stats.memories().getOrDefault(Status.ACTIVE, 0L);
    LocalDate today = CardModels.toLocalDate(Instant.now());
    TreeMap<LocalDate, Long> memoriesByWeek = new TreeMap<>();
    // A superseded version does not count as a second memory.
    Filter currentVersions =
        Filter.ALL.withStatuses(Status.ACTIVE, Status.CANDIDATE, Status.ARCHIVED);
    for (int week = 1; week <= CHART_WEEKS; week++) {
      LocalDate weekStart = today.plusDays(1).minusWeeks(week);
      Filter filter =
          currentVersions
              .withSince(toStartOfDay(weekStart))
              .withUntil(toStartOfDay(weekStart.plusWeeks(1)));
      memoriesByWeek.put(weekStart, project.getMemories().count(filter));
    }
    TreeMap<LocalDate, Long> tokensByDay = new TreeMap<>();
    today
        .minusDays(CHART_DAYS - 1)
        .datesUntil(today.plusDays(1))
        .forEach(day -> tokensByDay.put(day, stats.injected().getOrDefault(day, 0L)));
    return new TemplateModel()
        .with("empty", storedCount == 0 && stats.turns() == 0)
        .with("root", formatRootPath(request, project.getProject()))
        .with("warnings", project.warnings())
        .with("teamNotice", TeamNotice.previewNotice(request.home(), project))
        .with("activeCount", Printer.formatNumber(activeCount))
        .with("findingCount", ReviewPage.formatFindingCount(request))
        .with("sessionCount", Printer.formatNumber(stats.sessions()))
        .with("briefTokens", Printer.formatNumber(project.brief(ContextRequest.PREVIEW).tokens()))
        .with(
            "charts",
            List.of(
                BarChart.createModel(
                    "Memories learned", "in " + CHART_WEEKS + " weeks", memoriesByWeek),
                BarChart.createModel("Tokens injected", "in " + CHART_DAYS + " days", tokensByDay)))
        .with("statusLine", project.journal().getStatusLine())
        .with(
            "handoffs",
            project.journal().listHandoffs(MAX_HANDOFFS).stream()
                .map(session -> CardModels.createSessionCard(request, session))
                .toList())
        .with(
            "memories",
            project.getMemories().list(Filter.LIVE, 0, MAX_RECENT_MEMORIES).stream()
                .map(memory -> CardModels.createMemoryCard(request, memory))
                .toList());
  }

  static TemplateModel createProjectListModel(PageRequest request) {
    Owner owner = request.owner();
    Filter projectScoped = Filter.LIVE.withScopes(Scope.PROJECT, Scope.TEAM);
    List<TemplateModel> projects = new ArrayList<>();
    for (Project project : owner.listProjects()) {
      TemplateModel card =
          new TemplateModel()
              .with("name", project.name())
              .with("root", formatRootPath(request, project))
              .with("href", FormData.EMPTY.with("project", project.id()).toLink(Page.OVERVIEW))
              .with("current", project.id().equals(request.project().getProject().id()));
      try {
        ProjectMemory projectMemory = owner.project(project.id());
        String lastActivity =
            projectMemory.journal().listSessions(0, 1).stream()
                .map(session -> " · last worked on " + CardModels.formatAge(session.last()))
                .collect(Collectors.joining());
        card.with("disabled", !projectMemory.isEnabled())
            .with(
                "summary",
                Printer.formatCount(
                        projectMemory.getMemories().count(projectScoped), "memory", "memories")
                    + lastActivity);
      } catch (MemoryException e) {
        // One repository's invalid configuration must not hide the other projects.
        card.with("summary", String.valueOf(e.getMessage()));
      }
      projects.add(card);
    }
    return new TemplateModel().with("projects", projects);
  }

  private static String formatRootPath(PageRequest request, Project project) {
    Path userHome = request.home().getUserHome();
    return project
        .root()
        .map(root -> root.startsWith(userHome) ? "~/" + userHome.relativize(root) : root.toString())
        .orElse("");
  }

  private static Instant toStartOfDay(LocalDate day) {
    return day.atStartOfDay(ZoneId.systemDefault()).toInstant();
  }
}
