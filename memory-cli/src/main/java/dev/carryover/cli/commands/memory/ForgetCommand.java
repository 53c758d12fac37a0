package dev.carryover.cli.commands.memory;

import dev.carryover.Entry;
import dev.carryover.ErasureReport;
import dev.carryover.ErasureTarget;
import dev.carryover.Item;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.command.YesOption;
import dev.carryover.cli.io.ErasureSummary;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.cli.sync.SyncSetting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(description = "Permanently erase memories, turns, a session or the project.")
public final class ForgetCommand extends BaseCommand {
  private static final int MIN_OMITTED_LENGTH = 4;

  @Parameters(paramLabel = "ID", description = "The ids of memories and turns.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--session",
      paramLabel = "ID",
      description = "Erase this session, and the memories that have no other source.")
  private @Nullable String sessionId;

  @Option(names = "--everything", description = "Erase this project's memories and journal.")
  private boolean entireProject;

  @Option(names = "--dry-run", description = "Print what would be erased, and erase nothing.")
  private boolean dryRun;

  @Mixin private YesOption yes = new YesOption();
  @Mixin private JsonOption json = new JsonOption();

  @Override
  protected void run() {
    ErasureTarget target = parseTarget();
    ProjectMemory project = getProjectMemory();
    if (!dryRun && !yes.isSpecified() && !(target instanceof ErasureTarget.Items)) {
      String description =
          describeTarget(target, project.getProject(), project.previewErasure(target));
      yes.requireConfirmation(
          getTerminal(), new SyncSetting(getHome()).buildErasurePrompt(description));
    }
    if (!dryRun && target instanceof ErasureTarget.Items items) {
      confirmExpandedIds(project, items.ids());
    }
    ErasureReport report = dryRun ? project.previewErasure(target) : project.erase(target);
    if (json.isEnabled()) {
      printJsonReport(target, project.getProject(), report);
    } else {
      printTextReport(target, project.getProject(), report);
    }
  }

  private ErasureTarget parseTarget() {
    if (Collections.frequency(List.of(!ids.isEmpty(), sessionId != null, entireProject), true)
        != 1) {
      throw new MemoryException("Specify exactly one of: ids, --session ID or --everything.");
    }
    if (sessionId != null) {
      return new ErasureTarget.EntireSession(resolveSessionId(sessionId));
    }
    return entireProject
        ? new ErasureTarget.EntireProject()
        : new ErasureTarget.Items(
            ids.stream().map(createIdResolver()::resolveItemId).distinct().toList());
  }

  /// `run-1` is more likely the id of an erased session than an abbreviation of `run-12`.
  private String resolveSessionId(String prefix) {
    String id = createIdResolver().resolveSessionId(prefix);
    if (!id.equals(prefix) && id.length() - prefix.length() < MIN_OMITTED_LENGTH) {
      throw new MemoryException(
          "There is no session '%s'. To erase '%s', specify that id in full."
              .formatted(prefix, id));
    }
    return id;
  }

  /// On a terminal, displays the items that were specified by a prefix, and asks for confirmation.
  private void confirmExpandedIds(ProjectMemory project, List<String> resolvedIds) {
    if (getTerminal().interactive() && !yes.isSpecified() && !ids.containsAll(resolvedIds)) {
      resolvedIds.stream()
          .flatMap(id -> project.findItem(id).stream())
          .forEach(item -> ListingFormat.printItem(getStderr(), item));
      yes.requireConfirmation(getTerminal(), "Erase " + String.join(", ", resolvedIds) + "?");
    }
  }

  private static String describeTarget(
      ErasureTarget target, Project project, ErasureReport report) {
    String counts =
        " (%s, %s)"
            .formatted(
                Printer.formatCount(report.memoryCount(), "memory", "memories"),
                Printer.formatCount(report.turnCount(), "turn", "turns"));
    return switch (target) {
      case ErasureTarget.Items items -> String.join(", ", items.ids());
      case ErasureTarget.EntireSession entireSession ->
          "the session " + entireSession.id() + counts;
      case ErasureTarget.EntireProject _ -> "everything in " + project.name() + counts;
    };
  }

  private void printTextReport(ErasureTarget target, Project project, ErasureReport report) {
    Object verb =
        dryRun ? TextStyle.YELLOW.applyTo("Would forget") : TextStyle.GREEN.applyTo("Forgot");
    getStdout().printLine(verb, " ", describeTarget(target, project, report), ".");
    ErasureSummary summary = new ErasureSummary(report, project);
    printSections(dryRun ? "Would erase" : "Erased", summary.listErasedSections());
    printSections(dryRun ? "Would keep" : "Kept", summary.listRetainedSections());
  }

  private void printSections(String title, List<ErasureSummary.Section> sections) {
    if (!sections.isEmpty()) {
      getStdout().printLine();
      getStdout().printLine(TextStyle.BOLD.applyTo(title));
    }
    for (ErasureSummary.Section section : sections) {
      getStdout().printLine("  ", section.heading(), ":");
      for (ErasureSummary.Row row : section.rows()) {
        getStdout()
            .printLine(
                "    ",
                TextStyle.YELLOW.applyTo(row.id()),
                row.text().isEmpty() ? "" : "  ",
                row.text());
      }
      for (ErasureSummary.Suggestion suggestion : section.suggestions()) {
        getStdout()
            .printLine(
                "    ", suggestion.label(), ": ", TextStyle.CYAN.applyTo(suggestion.command()));
      }
    }
  }

  private void printJsonReport(ErasureTarget target, Project project, ErasureReport report) {
    Map<String, Object> erased = new LinkedHashMap<>();
    erased.put("memory_count", report.memoryCount());
    erased.put("turn_count", report.turnCount());
    erased.put("memories", createJsonViews(report.memories()));
    erased.put("earlier_texts", createJsonViews(report.earlierTexts()));
    erased.put("turns", createJsonViews(report.turns()));
    erased.put("passages", report.passages().stream().map(ForgetCommand::createJsonView).toList());
    erased.put("handoff_sessions", report.handoffSessions());
    Map<String, Object> retained = new LinkedHashMap<>();
    retained.put("detached_memories", createJsonViews(report.detachedMemories()));
    retained.put("superseded_memories", createJsonViews(report.supersededMemories()));
    retained.put("similar_memories", createJsonViews(report.similarMemories()));
    retained.put(
        "similar_turns",
        report.similarTurns().stream()
            .map(turn -> createJsonView(turn.project(), turn.entry()))
            .toList());
    Map<String, Object> result = new LinkedHashMap<>();
    result.put(
        "forgotten",
        switch (target) {
          case ErasureTarget.Items items -> items.ids();
          case ErasureTarget.EntireSession entireSession -> List.of(entireSession.id());
          case ErasureTarget.EntireProject _ -> List.of(project.id());
        });
    result.put("dry_run", dryRun);
    result.put("erased", erased);
    result.put("kept", retained);
    getStdout().printJson(result);
  }

  private static List<Map<String, Object>> createJsonViews(List<? extends Item> items) {
    return items.stream().map(item -> JsonViews.of(item)).toList();
  }

  private static Map<String, Object> createJsonView(ErasureReport.Passage passage) {
    Map<String, Object> view = createJsonView(passage.project(), passage.entry());
    view.put("erased_text", passage.text());
    return view;
  }

  private static Map<String, Object> createJsonView(Project project, Entry entry) {
    Map<String, Object> view = new LinkedHashMap<>(JsonViews.of(entry));
    view.put("project", project.id());
    return view;
  }
}
