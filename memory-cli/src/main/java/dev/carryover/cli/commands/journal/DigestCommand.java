package dev.carryover.cli.commands.journal;

import dev.carryover.AllProjects.Result;
import dev.carryover.Digest;
import dev.carryover.Filter;
import dev.carryover.ProjectMemory;
import dev.carryover.Session;
import dev.carryover.cli.command.DateRangeOptions;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingCommand;
import dev.carryover.cli.command.ProjectLabels;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.Json;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(description = "Summarize each day of work (default: the last seven days).")
public final class DigestCommand extends ListingCommand {
  @Mixin private DateRangeOptions dateRange = new DateRangeOptions();

  @Option(names = "--all", description = "The same as --all-projects.")
  private boolean allSpecified;

  @Option(
      names = "--no-model",
      description = "Do not generate summaries with the configured model.")
  private boolean noModel;

  @Mixin private JsonOption json = new JsonOption();

  @Override
  protected boolean includesAllProjects() {
    return allSpecified || super.includesAllProjects();
  }

  @Override
  protected void run() {
    Filter filter = dateRange.applyTo(Filter.ALL);
    ZoneId zone = ZoneId.systemDefault();
    LocalDate lastDay =
        LocalDate.ofInstant(
            filter.until().map(end -> end.minusMillis(1)).orElseGet(Instant::now), zone);
    LocalDate firstDay =
        filter.since().map(start -> LocalDate.ofInstant(start, zone)).orElse(lastDay.minusDays(6));
    List<Result<Digest>> digests = listDigests(firstDay, lastDay);
    if (json.isEnabled()) {
      getStdout().printJson(digests.stream().map(DigestCommand::createJsonView).toList());
    } else if (digests.isEmpty()) {
      getStderr().printLine("No activity from ", firstDay, " to ", lastDay, ".");
      if (!includesAllProjects()) {
        printMatchingProjects(
            project -> !project.journal().listDigests(firstDay, lastDay, false).isEmpty());
      }
    } else {
      ProjectLabels labels = createProjectLabels();
      digests.forEach(
          result -> printDigest(labels.getLabel(result.project().orElseThrow()), result.value()));
    }
  }

  private List<Result<Digest>> listDigests(LocalDate firstDay, LocalDate lastDay) {
    if (includesAllProjects()) {
      return getAllProjects().listDigests(firstDay, lastDay, !noModel);
    }
    ProjectMemory project = getProjectMemory();
    return project.journal().listDigests(firstDay, lastDay, !noModel).stream()
        .map(digest -> Result.of(project.getProject(), digest))
        .toList();
  }

  private static Map<String, Object> createJsonView(Result<Digest> result) {
    Digest digest = result.value();
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("day", digest.day());
    ProjectLabels.addToView(view, result);
    view.put("summary", digest.summary());
    view.put("sessions", digest.sessions().stream().map(Session::id).toList());
    view.put(
        "conversations",
        digest.conversations().stream().map(DigestCommand::createJsonView).toList());
    view.put("learned", digest.learned().stream().map(JsonViews::of).toList());
    return view;
  }

  private static Map<String, Object> createJsonView(Digest.Conversation conversation) {
    return Json.createObject(
        "session", conversation.session().id(),
        "title", conversation.title(),
        "branch", conversation.branch(),
        "outcome", conversation.outcome());
  }

  private void printDigest(String projectLabel, Digest digest) {
    getStdout()
        .printLine(
            TextStyle.BOLD.applyTo(digest.day() + "  " + projectLabel),
            "  ",
            TextStyle.DIM.applyTo(
                Printer.formatCount(digest.sessions().size(), "session", "sessions")
                    + ", "
                    + Printer.formatCount(digest.learned().size(), "new memory", "new memories")));
    digest.summary().lines().forEach(line -> getStdout().printLine("  ", line));
    getStdout().printLine();
  }
}
