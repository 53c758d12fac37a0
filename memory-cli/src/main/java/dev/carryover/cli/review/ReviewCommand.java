package dev.carryover.cli.review;

import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingCommand;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.Dates;
import dev.carryover.review.Promotion;
import dev.carryover.review.Resolution;
import dev.carryover.review.ReviewFinding;
import dev.carryover.review.ReviewScanner;
import dev.carryover.review.ReviewScanner.ProjectFindings;
import dev.carryover.text.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `carryover review`: prompts for each finding on a terminal, and otherwise prints a report.
@CommandLine.Command(
    description = "Review new, unconfirmed, conflicting and stale memories, and rules to promote.")
public final class ReviewCommand extends ListingCommand {
  /// The suffix of a key that applies its resolution to all remaining findings of the same type.
  private static final String BULK_SUFFIX = "*";

  @Option(names = "--list", description = "List the findings without prompting.")
  private boolean listOnly;

  @Mixin private final JsonOption json = new JsonOption();

  /// Creates the command.
  public ReviewCommand() {}

  @Override
  protected void run() {
    List<ProjectMemory> projects =
        includesAllProjects()
            ? ReviewScanner.listProjects(getEngine(), getProjectMemory())
            : List.of(getProjectMemory());
    ReviewScanner.runMaintenance(projects.getFirst());
    List<ProjectFindings> groups = ReviewScanner.scanProjects(projects, Integer.MAX_VALUE);
    if (json.isEnabled()) {
      getStdout()
          .printJsonArray(consumer -> groups.stream().flatMap(this::toJsonViews).forEach(consumer));
    } else if (groups.isEmpty()) {
      getStdout().printLine("Nothing to review.");
    } else {
      for (ProjectFindings group : groups) {
        if (!reviewProject(group.project(), group.findings())) {
          return;
        }
      }
      if (!isInteractive()) {
        getStdout()
            .printLine("Resolve them with `carryover review` on a terminal, or in `carryover ui`.");
      }
    }
  }

  private boolean isInteractive() {
    return getTerminal().interactive() && !listOnly;
  }

  /// Prints each of `findings`, and prompts for it on a terminal. Returns false if the user quits.
  private boolean reviewProject(ProjectMemory project, List<ReviewFinding> findings) {
    getStdout()
        .printLine(
            TextStyle.BOLD.applyTo(project.getProject().name()),
            ": ",
            Printer.formatCount(findings.size(), "finding", "findings"));
    getStdout().printLine();
    for (int i = 0; i < findings.size(); i++) {
      // An earlier resolution, or another process, may have changed the memory.
      Optional<ReviewFinding> finding =
          ReviewScanner.scanMemory(project, findings.get(i).memory().id());
      if (finding.isPresent()) {
        printFinding(project, finding.get(), (i + 1) + "/" + findings.size());
        if (isInteractive()
            && !promptForResolution(
                project, finding.get(), findings.subList(i + 1, findings.size()))) {
          return false;
        }
        getStdout().printLine();
      }
    }
    return true;
  }

  private void printFinding(ProjectMemory project, ReviewFinding finding, String position) {
    getStdout()
        .printLine(
            TextStyle.DIM.applyTo(position),
            " ",
            TextStyle.BOLD.applyTo(finding.type().getTitle()));
    printMemories(finding);
    getStdout().printLine("  ", TextStyle.DIM.applyTo(finding.reason()));
    findTargetLabel(project, finding)
        .ifPresent(file -> getStdout().printLine("  Promotion target: ", file));
    PromoteCommand.printDenyRules(finding.getDenyRules(), getStdout());
  }

  private void printMemories(ReviewFinding finding) {
    printMemory(finding.similarMemory().isPresent() ? "newer " : "", finding.memory());
    finding.similarMemory().ifPresent(similarMemory -> printMemory("older ", similarMemory));
  }

  private void printMemory(String prefix, Memory memory) {
    getStdout()
        .printLine(
            "  ",
            TextStyle.DIM.applyTo(prefix + memory.id() + " " + Dates.formatDate(memory.time())),
            "  ",
            Texts.collapseWhitespace(memory.text()));
  }

  /// Prompts until `finding` is resolved or skipped. Returns false if the user quits.
  private boolean promptForResolution(
      ProjectMemory project, ReviewFinding finding, List<ReviewFinding> laterFindings) {
    String id = finding.memory().id();
    Map<String, Runnable> actionsByKey = new HashMap<>();
    StringJoiner menu = new StringJoiner("  ", "  ", "  [e] Edit  [Enter] Skip  [q] Quit:");
    if (finding.type().isPromotable()) {
      menu.add("[p] Promote");
      actionsByKey.put("p", () -> promoteMemory(project, id));
    }
    for (Resolution resolution : finding.type().getResolutions()) {
      String key = ResolutionKeys.getKey(resolution);
      menu.add("[" + key + "] " + resolution.getTitle());
      actionsByKey.put(key, () -> resolution.apply(project.getMemories(), List.of(finding)));
      actionsByKey.put(
          key + BULK_SUFFIX, () -> resolveInBulk(project, resolution, finding, laterFindings));
    }
    if (laterFindings.stream().anyMatch(later -> later.type() == finding.type())) {
      menu.add("[KEY" + BULK_SUFFIX + "] All of this type");
    }
    actionsByKey.put("", () -> {});
    while (true) {
      String key =
          getTerminal().promptForLine(menu.toString()).orElse("q").toLowerCase(Locale.ROOT);
      try {
        if (key.equals("q")) {
          return false;
        } else if (key.equals("e")) {
          editMemory(project, finding.memory());
          return ReviewScanner.scanMemory(project, id)
              .map(edited -> promptForResolution(project, edited, laterFindings))
              .orElse(true);
        } else if (actionsByKey.containsKey(key)) {
          actionsByKey.get(key).run();
          return true;
        }
      } catch (MemoryException e) {
        getStderr().printLine("  ", TextStyle.RED.applyTo(String.valueOf(e.getMessage())));
        if (e instanceof Memories.ConflictException) {
          return true;
        }
      }
    }
  }

  /// Lists `first` and the later findings of its type, and resolves them if the user confirms.
  private void resolveInBulk(
      ProjectMemory project,
      Resolution resolution,
      ReviewFinding first,
      List<ReviewFinding> laterFindings) {
    List<ReviewFinding> findings =
        Stream.concat(
                Stream.of(first),
                laterFindings.stream()
                    .flatMap(
                        later -> ReviewScanner.scanMemory(project, later.memory().id()).stream())
                    .filter(later -> later.type() == first.type()))
            .toList();
    findings.forEach(this::printMemories);
    String count = Printer.formatCount(findings.size(), "finding", "findings");
    if (getTerminal().promptForConfirmation("  " + resolution.getTitle() + ": " + count + "?")) {
      resolution.apply(project.getMemories(), findings);
    }
  }

  private void editMemory(ProjectMemory project, Memory memory) {
    String text = getTerminal().promptForLine("  New text (Enter leaves it unchanged):").orElse("");
    if (!text.isEmpty()) {
      project
          .getMemories()
          .applyChanges(
              Map.of(memory.id(), Memories.computeVersion(memory)),
              editor -> editor.edit(memory.id(), builder -> builder.text(text)))
          .listChanges()
          .forEach(change -> printMemory("", change.after()));
    }
  }

  private void promoteMemory(ProjectMemory project, String id) {
    Promotion promotion =
        Promotion.createPlan(
            InstructionDirectoriesFactory.createDirectories(getHome()),
            project,
            id,
            Optional.empty());
    PromoteCommand.printPromotion(promotion, getStdout());
    if (getTerminal().promptForConfirmation(PromoteCommand.buildConfirmationPrompt(promotion))) {
      promotion.apply();
    }
  }

  private Optional<String> findTargetLabel(ProjectMemory project, ReviewFinding finding) {
    try {
      return finding.type().isPromotable()
          ? Optional.of(
              Promotion.selectFileLabel(
                  InstructionDirectoriesFactory.createDirectories(getHome()),
                  project,
                  finding.memory()))
          : Optional.empty();
    } catch (MemoryException e) {
      return Optional.empty(); // The promote command reports why there is no target file.
    }
  }

  private Stream<Map<String, Object>> toJsonViews(ProjectFindings group) {
    return group.findings().stream().map(finding -> toJsonView(group.project(), finding));
  }

  private Map<String, Object> toJsonView(ProjectMemory project, ReviewFinding finding) {
    Map<String, Object> view = JsonViews.of(finding.memory());
    if (includesAllProjects()) {
      view.put("project", JsonViews.of(project.getProject()));
    }
    view.put("finding", finding.type());
    view.put("reason", finding.reason());
    finding
        .similarMemory()
        .ifPresent(similarMemory -> view.put("other", JsonViews.of(similarMemory)));
    findTargetLabel(project, finding).ifPresent(file -> view.put("file", file));
    if (!finding.getDenyRules().isEmpty()) {
      view.put("permissions", finding.getDenyRules());
    }
    return view;
  }
}
