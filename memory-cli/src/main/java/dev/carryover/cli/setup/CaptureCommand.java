package dev.carryover.cli.setup;

import dev.carryover.Carryover;
import dev.carryover.Journal;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Session;
import dev.carryover.cli.capture.Backfill;
import dev.carryover.cli.capture.CaptureBacklog;
import dev.carryover.cli.capture.CaptureRunFactory;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.command.ProjectMerges;
import dev.carryover.cli.command.YesOption;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.Terminal;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.Json;
import dev.carryover.transcripts.format.TranscriptSink.LineProblem;
import dev.carryover.transcripts.internal.capture.CaptureReport;
import dev.carryover.transcripts.internal.capture.CaptureRun;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "capture",
    description = "Capture transcripts and extract memories (default: the pending transcripts).")
public final class CaptureCommand extends BaseCommand {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  @CommandLine.Parameters(
      paramLabel = "FILE",
      description = "A transcript in an agent's format or in the plain JSON Lines format.")
  private List<Path> files = new ArrayList<>();

  @CommandLine.Option(
      names = "--all",
      description = "Capture the history of all agents, each session into its project.")
  private boolean allHistory;

  @CommandLine.Option(
      names = "--with-model",
      description = "With --all, send the history to the model extractor without asking.")
  private boolean withModel;

  @CommandLine.Option(
      names = "--map",
      paramLabel = "GLOB=DIR",
      description =
          "Assign the sessions of deleted worktrees or container paths that match GLOB to the project"
              + " at DIR, also if they were captured before; repeatable.")
  private Map<String, String> directoriesByGlob = new LinkedHashMap<>();

  @CommandLine.Mixin private YesOption yes = new YesOption();
  @CommandLine.Mixin private JsonOption json = new JsonOption();

  private boolean hasMergedProjects;

  @Override
  protected void run() {
    if (allHistory && !files.isEmpty()) {
      throw new MemoryException("--all cannot be combined with FILE arguments. Specify only one.");
    }
    if (withModel && !(allHistory && new ModelSetup(getHome()).isModelEnabled())) {
      throw new MemoryException(
          "--with-model requires --all, and the model that `carryover init --model agent` enables.");
    }
    if (!directoriesByGlob.isEmpty() && findProjectOption().isPresent()) {
      throw new MemoryException("--map cannot be combined with --project. Specify only one.");
    }
    DirectoryMap directoryMap = new DirectoryMap(getHome(), directoriesByGlob);
    directoryMap.getMappings().forEach(mapping -> mergeMappedProjects(directoryMap, mapping));
    if (allHistory || (files.isEmpty() && !directoriesByGlob.isEmpty())) {
      captureHistory(directoryMap);
      return;
    }
    CaptureRun capture = createRun(getEngine(), directoryMap);
    if (files.isEmpty()) {
      capturePending(capture, getEngine());
    } else {
      findProjectOption().ifPresent(capture::setProjectOverride);
      capture.includeProject(getProjectMemory());
      for (Path file : files) {
        try {
          capture.captureFile(getHome().getWorkingDirectory().resolve(file));
        } catch (MemoryException e) {
          reportFailure(String.valueOf(e.getMessage()));
        }
      }
    }
    runExtractors(capture, Journal.Effort.IMMEDIATE, getTerminal());
    printReport(capture);
  }

  private CaptureRun createRun(Carryover engine, DirectoryMap directoryMap) {
    CaptureRun capture = CaptureRunFactory.createRun(getHome(), engine);
    if (!directoriesByGlob.isEmpty()) {
      capture.setPathMapper(directoryMap::mapPath);
    }
    return capture;
  }

  /// Moves what was captured before. Without a terminal, `--map` is itself the confirmation.
  private void mergeMappedProjects(DirectoryMap directoryMap, DirectoryMap.Mapping mapping) {
    ProjectMemory target = getEngine().project(mapping.target());
    if (!target.isEnabled()) {
      throw new MemoryException(
          "--map: memory is off in " + mapping.target() + ". Nothing was mapped to it.");
    }
    List<Project> sources =
        getEngine().getAllProjects().listProjects().stream()
            .filter(project -> !project.id().equals(target.getProject().id()))
            .filter(project ->
                project.root().flatMap(directoryMap::findMapping).equals(Optional.of(mapping)))
            .toList();
    if (sources.isEmpty()) {
      return;
    }
    Printer printer = json.isEnabled() ? getStderr() : getStdout();
    sources.forEach(
        source -> ListingFormat.printField(printer, "from", ListingFormat.formatLocation(source)));
    ListingFormat.printField(printer, "into", mapping.target());
    if (getTerminal().interactive()) {
      yes.requireConfirmation(getTerminal(), "Merge these projects? This cannot be undone.");
    }
    ProjectMerges.mergeProjects(getEngine(), sources, target);
    printer.printLine(
        "Merged ",
        Printer.formatCount(sources.size(), "project", "projects"),
        " into ",
        target.getProject().name(),
        ".");
    hasMergedProjects = true;
  }

  private void captureHistory(DirectoryMap directoryMap) {
    Backfill backfill = new Backfill(getHome());
    if (!allHistory) {
      backfill.retainByStartDirectory(directory -> directoryMap.findMapping(directory).isPresent());
      if (backfill.getTranscriptCount() == 0 && !hasMergedProjects) {
        throw new MemoryException(
            "--map %s matches no transcript and no project outside an existing checkout."
                .formatted(String.join(", ", directoriesByGlob.keySet())));
      }
    }
    try (Carryover engine = DeferredHistory.openDeferringEngine(getHome())) {
      BackfillSummary summary = new BackfillSummary(engine);
      CaptureRun capture = createRun(engine, directoryMap);
      try (ProgressBar progressBar = new ProgressBar(getTerminal(), this::reportFailure)) {
        backfill.captureAll(capture, progressBar);
      }
      capturePending(capture, engine);
      runExtractors(capture, Journal.Effort.FOREGROUND, getTerminal());
      new DeferredHistory(getHome(), engine)
          .enqueueIfConfirmed(
              question ->
                  withModel
                      || (!yes.isSpecified() && getTerminal().promptForConfirmation(question)),
              getStderr());
      runExtractors(capture, Journal.Effort.IMMEDIATE, getTerminal());
      printReport(capture);
      if (!json.isEnabled()) {
        summary.printSummary(getStdout());
      }
    }
  }

  /// Begins with the most recently active project, since a model's daily limit may end the run.
  static void runExtractors(CaptureRun capture, Journal.Effort effort, Terminal terminal) {
    try (ProgressBar progressBar = new ProgressBar(terminal, _ -> {})) {
      progressBar.runExtractors(
          capture.getAffectedProjects().stream()
              .sorted(Comparator.comparing(CaptureCommand::findLastActivity).reversed())
              .toList(),
          effort);
    }
  }

  static Instant findLastActivity(ProjectMemory project) {
    return project.journal().listSessions(0, 1).stream()
        .map(Session::last)
        .findFirst()
        .orElse(Instant.EPOCH);
  }

  private void capturePending(CaptureRun capture, Carryover engine) {
    try (CaptureBacklog backlog = new CaptureBacklog(getHome(), capture)) {
      backlog.acquireLock(LOCK_TIMEOUT);
      backlog.capturePendingSessions(
          failure -> reportFailure(String.valueOf(failure.getMessage())));
    }
    engine.listProjects().forEach(project -> capture.includeProject(engine.project(project.id())));
  }

  private void printReport(CaptureRun capture) {
    CaptureReport report = capture.getReport();
    report
        .getWarnings()
        .forEach(warning -> getStderr().printLine(TextStyle.YELLOW.applyTo(warning)));
    capture.getAffectedProjects().stream()
        .flatMap(project -> project.warnings().stream())
        .distinct()
        .forEach(warning -> getStderr().printLine(TextStyle.YELLOW.applyTo(warning)));
    if (!files.isEmpty()) {
      capture.getAffectedProjects().stream()
          .filter(project -> !project.isEnabled())
          .forEach(project ->
              getStderr()
                  .printLine(
                      TextStyle.YELLOW.applyTo(
                          "Memory is off in "
                              + project.getProject().name()
                              + ", so its turns were not captured.")));
    }
    if (json.isEnabled()) {
      getStdout()
          .printJson(
              Json.createObject(
                  "files", report.getFileCount(),
                  "turns", report.getTurnCount(),
                  "broken", report.getLineCount(LineProblem.MALFORMED),
                  "unfinished", report.getLineCount(LineProblem.INCOMPLETE),
                  "oversized", report.getLineCount(LineProblem.OVERSIZED)));
    } else {
      getStdout().printLine(formatSummary(report));
    }
  }

  static String formatSummary(CaptureReport report) {
    long malformedCount = report.getLineCount(LineProblem.MALFORMED);
    return "Captured "
        + Printer.formatCount(report.getTurnCount(), "new turn", "new turns")
        + " from "
        + Printer.formatCount(report.getFileCount(), "file", "files")
        + (malformedCount == 0
            ? "."
            : ", and skipped "
                + Printer.formatCount(malformedCount, "malformed line", "malformed lines")
                + ".");
  }

  private void reportFailure(String message) {
    getStderr().printLine("carryover: ", message);
    markFailed();
  }
}
