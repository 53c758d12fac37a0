package dev.carryover.cli.commands.journal;

import dev.carryover.Handoff;
import dev.carryover.Journal;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Session;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.Dates;
import dev.carryover.text.Texts;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(description = "Show the status line and the latest handoffs of each project.")
public final class NowCommand extends BaseCommand {
  private static final int MAX_HANDOFF_COUNT = 2;
  private static final int MAX_FIELD_LENGTH = 300;

  @Option(
      names = "--set",
      paramLabel = "TEXT",
      description = "Set this project's status line, with which its brief starts; '' clears it.")
  private @Nullable String newStatusLine;

  @Mixin private JsonOption json = new JsonOption();

  private record ProjectStatus(
      Project project, Optional<String> statusLine, List<Session> handoffs) {
    static ProjectStatus of(ProjectMemory project) {
      Journal journal = project.journal();
      return new ProjectStatus(
          project.getProject(), journal.getStatusLine(), journal.listHandoffs(MAX_HANDOFF_COUNT));
    }

    Instant getLastActivityTime() {
      return handoffs.stream().map(Session::last).max(Instant::compareTo).orElse(Instant.MAX);
    }
  }

  @Override
  protected void run() {
    if (newStatusLine != null) {
      requireMemoryEnabled();
      getProjectMemory().journal().setStatusLine(newStatusLine.strip());
    }
    List<ProjectStatus> statuses =
        (newStatusLine != null ? List.of(getProjectMemory()) : listVisibleProjects())
            .stream()
                .map(ProjectStatus::of)
                .filter(status -> status.statusLine().isPresent() || !status.handoffs().isEmpty())
                .sorted(Comparator.comparing(ProjectStatus::getLastActivityTime).reversed())
                .toList();
    if (json.isEnabled()) {
      getStdout().printJson(statuses.stream().map(NowCommand::createJsonView).toList());
    } else if (statuses.isEmpty()) {
      getStderr().printLine("No project has a status line or a handoff.");
    } else {
      statuses.forEach(this::printStatus);
    }
  }

  /// Returns the selected projects, without the other projects that are off or isolated.
  private List<ProjectMemory> listVisibleProjects() {
    Set<String> visibleIds =
        Stream.concat(
                Stream.of(getProjectMemory().getProject()),
                getEngine().getAllProjects().listProjects().stream())
            .map(Project::id)
            .collect(Collectors.toSet());
    return listSelectedOrAllProjects().stream()
        .filter(project -> visibleIds.contains(project.getProject().id()))
        .toList();
  }

  private static Map<String, Object> createJsonView(ProjectStatus status) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("project", JsonViews.of(status.project()));
    status.statusLine().ifPresent(text -> view.put("now", text));
    view.put("handoffs", status.handoffs().stream().map(JsonViews::of).toList());
    return view;
  }

  private void printStatus(ProjectStatus status) {
    Printer stdout = getStdout();
    ListingFormat.printProjectHeading(stdout, status.project());
    status.statusLine().ifPresent(text -> ListingFormat.printField(stdout, "now", text));
    for (Session session : status.handoffs()) {
      Handoff handoff = session.handoff();
      String branch = session.branch().isEmpty() ? "" : " on " + session.branch();
      stdout.printLine(
          "  ",
          TextStyle.CYAN.applyTo(
              Dates.formatDateTime(session.last()) + "  " + session.agent() + branch));
      ListingFormat.printField(stdout, "task", Texts.truncate(handoff.task(), MAX_FIELD_LENGTH));
      ListingFormat.printField(
          stdout, "last prompt", Texts.truncate(handoff.latest(), MAX_FIELD_LENGTH));
      ListingFormat.printField(
          stdout, "stopped at", Texts.truncate(handoff.stopped(), MAX_FIELD_LENGTH));
      ListingFormat.printField(stdout, "summary", handoff.summary());
      ListingFormat.printField(stdout, "next step", handoff.nextStep());
      handoff.todos().forEach(todo -> ListingFormat.printField(stdout, "to do", todo));
      ListingFormat.printField(stdout, "files", String.join(", ", handoff.files()));
    }
    stdout.printLine();
  }
}
