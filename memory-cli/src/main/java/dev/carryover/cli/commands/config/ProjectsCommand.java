package dev.carryover.cli.commands.config;

import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.command.ProjectMerges;
import dev.carryover.cli.command.YesOption;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.cli.sync.SyncSetting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    description = "List the projects, merge them, or delete one.",
    subcommands = {ProjectsCommand.MergeCommand.class, ProjectsCommand.DeleteCommand.class})
public final class ProjectsCommand extends BaseCommand {
  @Mixin private JsonOption json = new JsonOption();

  @Override
  protected void run() {
    List<ProjectMemory> projects =
        getEngine().listProjects().stream().map(this::openProjectMemory).toList();
    if (json.isEnabled()) {
      getStdout().printJson(projects.stream().map(ProjectsCommand::createJsonView).toList());
      return;
    }
    String currentProjectId = getProjectMemory().getProject().id();
    int nameWidth =
        projects.stream().mapToInt(memory -> memory.getProject().name().length()).max().orElse(0);
    for (ProjectMemory memory : projects) {
      Project project = memory.getProject();
      getStdout()
          .printLine(
              project.id().equals(currentProjectId) ? TextStyle.GREEN.applyTo("* ") : "  ",
              TextStyle.BOLD.applyTo(Printer.padRight(project.name(), nameWidth)),
              "  ",
              TextStyle.YELLOW.applyTo(project.id()),
              "  ",
              Printer.padRight(
                  ListingFormat.formatProjectSize(memory) + (memory.isEnabled() ? "" : ", off"),
                  28),
              "  ",
              TextStyle.DIM.applyTo(project.root().map(Path::toString).orElse("")));
    }
    if (projects.isEmpty()) {
      getStderr().printLine("No project has a memory yet.");
    }
  }

  private static Map<String, Object> createJsonView(ProjectMemory project) {
    Map<String, Object> view = JsonViews.of(project.getProject());
    view.put("enabled", project.isEnabled());
    view.put("memories", ListingFormat.countProjectMemories(project));
    view.put("turns", project.getStats().turns());
    return view;
  }

  /// The base class of the subcommands that modify projects.
  abstract static class ModifyingSubcommand extends BaseCommand {
    @Mixin final YesOption yes = new YesOption();
    @Mixin final JsonOption json = new JsonOption();

    /// Returns the project whose id, name or directory is `reference`. A name must be unique.
    final ProjectMemory resolveProject(String reference) {
      List<Project> projects = getEngine().listProjects();
      List<Project> matches =
          projects.stream().filter(project -> project.id().equals(reference)).toList();
      if (matches.isEmpty()) {
        matches = projects.stream().filter(project -> project.name().equals(reference)).toList();
      }
      if (matches.size() > 1) {
        throw new MemoryException(
            "Several projects are named '%s'. Specify one of these ids: %s."
                .formatted(
                    reference,
                    matches.stream()
                        .map(project ->
                            project.id() + " (" + ListingFormat.formatLocation(project) + ")")
                        .collect(Collectors.joining(", "))));
      }
      if (matches.size() == 1) {
        return openProjectMemory(matches.getFirst());
      }
      Path directory = getHome().getWorkingDirectory().resolve(reference);
      // A name without a slash could match a subdirectory by accident, which would select the
      // enclosing project.
      if ((reference.contains("/") || reference.matches("\\.\\.?"))
          && Files.isDirectory(directory)) {
        return getEngine().project(directory);
      }
      throw new MemoryException(
          "No project has the id, name or directory '"
              + reference
              + "'. `carryover projects` lists the projects.");
    }

    static String describeProject(ProjectMemory project) {
      return "%s (%s: %s)"
          .formatted(
              project.getProject().name(),
              ListingFormat.formatLocation(project.getProject()),
              ListingFormat.formatProjectSize(project));
    }
  }

  @CommandLine.Command(name = "merge", description = "Move all data of some projects into another.")
  static final class MergeCommand extends ModifyingSubcommand {
    @Parameters(
        arity = "2..*",
        paramLabel = "FROM... INTO",
        hideParamSyntax = true,
        description = "The projects' ids, names or directories. The last one is retained.")
    private List<String> references = new ArrayList<>();

    @Option(names = "--dry-run", description = "Print the preview, and change nothing.")
    private boolean dryRun;

    @Override
    protected void run() {
      ProjectMemory target = resolveProject(references.getLast());
      List<ProjectMemory> sources = resolveSources(target);
      List<Map<String, Object>> sourceViews =
          sources.stream().map(ProjectsCommand::createJsonView).toList();
      Map<String, Object> view = new LinkedHashMap<>();
      view.put("from", sourceViews.getFirst());
      view.put("sources", sourceViews);
      view.put("into", createJsonView(target));
      view.put("merged", !dryRun);
      Printer preview = json.isEnabled() ? getStderr() : getStdout();
      sources.forEach(source -> ListingFormat.printField(preview, "from", describeProject(source)));
      ListingFormat.printField(preview, "into", describeProject(target));
      if (!dryRun) {
        yes.requireConfirmation(getTerminal(), "Merge these projects? This cannot be undone.");
        ProjectMerges.mergeProjects(
            getEngine(), sources.stream().map(ProjectMemory::getProject).toList(), target);
      }
      if (json.isEnabled()) {
        getStdout().printJson(view);
      } else if (!dryRun) {
        getStdout()
            .printLine(TextStyle.GREEN.applyTo("Merged"), " into ", describeProject(target), ".");
      }
    }

    /// Resolves all sources first, so that an invalid one fails before any merge.
    private List<ProjectMemory> resolveSources(ProjectMemory target) {
      Map<String, ProjectMemory> sourcesById = new LinkedHashMap<>();
      for (String reference : references.subList(0, references.size() - 1)) {
        ProjectMemory source = resolveProject(reference);
        if (source.getProject().id().equals(target.getProject().id())) {
          throw new MemoryException(
              "'" + reference + "' and '" + references.getLast() + "' are the same project.");
        }
        if (!ProjectMerges.isStored(getEngine(), source)) {
          throw new MemoryException("The project of '" + reference + "' has no data to merge.");
        }
        sourcesById.putIfAbsent(source.getProject().id(), source);
      }
      return List.copyOf(sourcesById.values());
    }
  }

  @CommandLine.Command(name = "delete", description = "Permanently erase a project.")
  static final class DeleteCommand extends ModifyingSubcommand {
    @Parameters(paramLabel = "PROJECT", description = "The project's id, name or directory.")
    private String reference = "";

    @Override
    protected void run() {
      ProjectMemory project = resolveProject(reference);
      String description = describeProject(project);
      yes.requireConfirmation(
          getTerminal(), new SyncSetting(getHome()).buildErasurePrompt(description));
      project.forgetProject();
      if (json.isEnabled()) {
        getStdout().printJson(Map.of("forgotten", List.of(project.getProject().id())));
      } else {
        getStdout().printLine(TextStyle.GREEN.applyTo("Erased"), " ", description, ".");
      }
    }
  }
}
