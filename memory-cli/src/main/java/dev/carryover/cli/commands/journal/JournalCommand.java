package dev.carryover.cli.commands.journal;

import dev.carryover.AllProjects.Result;
import dev.carryover.Entry;
import dev.carryover.ExtractorQueue;
import dev.carryover.ExtractorQueue.Selection;
import dev.carryover.Filter;
import dev.carryover.Journal;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Session;
import dev.carryover.Stats;
import dev.carryover.Turn;
import dev.carryover.cli.command.DateRangeOptions;
import dev.carryover.cli.command.IdResolver;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingCommand;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.command.ProjectLabels;
import dev.carryover.cli.command.YesOption;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.Dates;
import dev.carryover.text.Texts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(description = "Print the turns of past sessions.")
public final class JournalCommand extends ListingCommand {
  private static final int SCREEN_TURN_COUNT = 10;

  @Option(names = "--session", paramLabel = "ID", description = "Print only this session.")
  private @Nullable String sessionId;

  @Mixin private DateRangeOptions dateRange = new DateRangeOptions();

  @Option(names = "--sessions", description = "List the sessions instead, newest first.")
  private boolean listSessions;

  @Option(
      names = "--relearn",
      paramLabel = "EXTRACTOR",
      description = "Run this extractor over the entire journal again.")
  private @Nullable String extractorToRerun;

  @Option(names = "--skipped", description = "With --relearn, retry only the rejected turns.")
  private boolean skippedOnly;

  @Mixin private YesOption yes = new YesOption();

  @Mixin private JsonOption json = new JsonOption();

  private String currentHeading = "";

  @Override
  protected void run() {
    Filter filter = dateRange.applyTo(Filter.ALL);
    boolean filtered = sessionId != null || !filter.equals(Filter.ALL);
    if ((extractorToRerun != null || listSessions) && filtered) {
      throw new MemoryException(
          "--relearn and --sessions apply to the entire journal. Omit --session, --since and --until.");
    }
    if (skippedOnly && extractorToRerun == null) {
      throw new MemoryException("--skipped requires --relearn EXTRACTOR.");
    }
    if (extractorToRerun != null && includesAllProjects()) {
      throw new MemoryException("--relearn applies to one project. Omit --all-projects.");
    }
    if (extractorToRerun != null) {
      rerunExtractor(getProjectMemory(), extractorToRerun);
    } else if (listSessions) {
      printSessions();
    } else if (json.isEnabled()) {
      getStdout()
          .printJsonArray(array ->
              forEachEntry(
                  filter,
                  result ->
                      array.accept(ProjectLabels.addToView(JsonViews.of(result.value()), result))));
    } else {
      if (getTerminal().interactive() && !filtered) {
        listRecentSessions(1).forEach(this::printLastTurns);
      } else {
        forEachEntry(filter, this::printEntry);
      }
      if (currentHeading.isEmpty()) {
        printEmptyResult(filtered ? "No turn matches." : "The journal is empty.", filter);
      }
    }
  }

  /// The results of the current project alone are not labelled with it.
  private void forEachEntry(Filter filter, Consumer<Result<Entry>> action) {
    Optional<IdResolver.Match> session =
        Optional.ofNullable(sessionId).map(id -> createIdResolver().locateSession(id));
    Filter entryFilter = session.map(match -> filter.withSession(match.id())).orElse(filter);
    if (includesAllProjects()) {
      getAllProjects().forEachEntry(entryFilter, action);
      return;
    }
    ProjectMemory current = getProjectMemory();
    ProjectMemory project = session.map(IdResolver.Match::project).orElse(current);
    Optional<Project> label =
        Optional.of(project.getProject())
            .filter(other -> !other.id().equals(current.getProject().id()));
    project.journal().forEach(entryFilter, entry -> action.accept(new Result<>(label, entry)));
  }

  private List<Result<Session>> listRecentSessions(int limit) {
    return includesAllProjects()
        ? getAllProjects().listSessions(0, limit)
        : getProjectMemory().journal().listSessions(0, limit).stream()
            .map(session -> new Result<>(Optional.empty(), session))
            .toList();
  }

  private void printLastTurns(Result<Session> session) {
    Deque<Entry> entries = new ArrayDeque<>();
    session
        .project()
        .map(project -> getEngine().project(project.id()))
        .orElseGet(this::getProjectMemory)
        .journal()
        .forEach(
            Filter.ALL.withSession(session.value().id()),
            entry -> {
              entries.addLast(entry);
              if (entries.size() > SCREEN_TURN_COUNT) {
                entries.removeFirst();
              }
            });
    entries.forEach(entry -> printEntry(new Result<>(session.project(), entry)));
    printTruncationNotice(
        "the end of the latest session",
        "--session ID and --since DATE print more, and a pipe receives all.");
  }

  private void printEntry(Result<Entry> result) {
    Turn turn = result.value().turn();
    String heading =
        turn.session()
            + result
                .project()
                .map(project ->
                    " in " + project.name() + " (" + ListingFormat.formatLocation(project) + ")")
                .orElse("");
    if (!heading.equals(currentHeading)) {
      getStdout()
          .printLine(
              currentHeading.isEmpty() ? "" : "\n",
              TextStyle.BOLD.applyTo(turn.agent()),
              " ",
              heading);
      currentHeading = heading;
    }
    ListingFormat.printTurn(getStdout(), result.value(), false);
  }

  private void printEmptyResult(String message, Filter filter) {
    getStderr().printLine(message);
    if (!includesAllProjects() && sessionId == null) {
      printMatchingProjects(project -> hasSessionInRange(project, filter));
    }
  }

  private static boolean hasSessionInRange(ProjectMemory project, Filter filter) {
    return project
        .journal()
        .listSessions(0, filter.until().isEmpty() ? 1 : Integer.MAX_VALUE)
        .stream()
        .anyMatch(session ->
            filter.since().stream().noneMatch(session.last()::isBefore)
                && filter.until().stream().allMatch(session.started()::isBefore));
  }

  private void printSessions() {
    if (json.isEnabled()) {
      getStdout()
          .printJson(
              listRecentSessions(Integer.MAX_VALUE).stream()
                  .map(result -> ProjectLabels.addToView(JsonViews.of(result.value()), result))
                  .toList());
      return;
    }
    int limit = getTerminal().interactive() ? SCREEN_ROW_COUNT : Integer.MAX_VALUE - 1;
    List<Result<Session>> sessions = listRecentSessions(limit + 1);
    ProjectLabels labels = createProjectLabels();
    for (Result<Session> result : sessions.subList(0, Math.min(limit, sessions.size()))) {
      if (includesAllProjects()) {
        labels.printColumn(getStdout(), result);
      }
      Session session = result.value();
      getStdout()
          .printLine(
              TextStyle.YELLOW.applyTo(session.id()),
              "  ",
              TextStyle.DIM.applyTo(Dates.formatDateTime(session.last()) + "  " + session.agent()),
              "  ",
              Texts.truncate(Texts.collapseWhitespace(session.handoff().getTitleOrTask()), 100));
    }
    if (sessions.isEmpty()) {
      printEmptyResult("The journal is empty.", Filter.ALL);
    } else if (sessions.size() > limit) {
      printTruncationNotice("the newest " + limit, "A pipe receives all.");
    }
  }

  /// Without a terminal, `--relearn` is itself the confirmation.
  private void confirmCalls(int callCount) {
    if (callCount == 0) {
      return;
    }
    getStderr()
        .printLine(
            "This takes about ", Printer.formatCount(callCount, "model call", "model calls"), ".");
    if (getTerminal().interactive()) {
      yes.requireConfirmation(getTerminal(), "Continue?");
    }
  }

  private void rerunExtractor(ProjectMemory project, String extractorName) {
    requireMemoryEnabled();
    long previousCount = project.getMemories().count(Filter.ALL);
    ExtractorQueue queue = project.journal().getExtractorQueue(extractorName);
    Selection selection = skippedOnly ? Selection.SKIPPED : Selection.ALL;
    confirmCalls(queue.estimateCalls(selection));
    queue.enqueueTurns(selection);
    project.journal().learn(Journal.Effort.IMMEDIATE);
    long addedCount = Math.max(0, project.getMemories().count(Filter.ALL) - previousCount);
    Stats.ExtractorStatus extractorStatus = project.getStats().extractors().get(extractorName);
    long pendingCount = extractorStatus == null ? 0 : extractorStatus.pending();
    int skippedCount = queue.countTurns(Selection.SKIPPED);
    if (skippedCount > 0) {
      getStderr()
          .printLine(
              "Skipped ",
              Printer.formatCount(skippedCount, "turn", "turns"),
              " that the extractor rejected.");
    }
    if (json.isEnabled()) {
      getStdout().printJson(new TreeMap<>(Map.of("added", addedCount, "pending", pendingCount)));
    } else {
      getStdout()
          .printLine(
              "Learned ",
              Printer.formatCount(addedCount, "new memory", "new memories"),
              pendingCount == 0
                  ? "."
                  : "; "
                      + Printer.formatCount(
                          pendingCount, "turn is pending.", "turns are pending."));
    }
    if (extractorStatus != null && extractorStatus.failure().isPresent()) {
      throw new MemoryException(extractorStatus.failure().get());
    }
  }
}
