package dev.carryover.cli.setup;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.io.Printer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The check of `doctor` for projects whose directory no longer exists. A similar name suggests a
/// merge, which only the user can confirm.
final class MergeSuggestions {
  private static final String SUBJECT = "Projects";

  private MergeSuggestions() {}

  /// Returns no result if the engine cannot be opened, which [MemoryChecks] reports.
  static List<CheckResult> runChecks(CarryoverHome home) {
    try (Carryover engine = EngineFactory.openEngine(home)) {
      return suggestMerges(engine.getAllProjects().listProjects());
    } catch (MemoryException | LinkageError _) {
      return List.of();
    }
  }

  /// Returns true if `project` has a directory, and that no longer exists.
  static boolean isOrphaned(Project project) {
    return project.root().filter(root -> !Files.isDirectory(root)).isPresent();
  }

  static List<CheckResult> suggestMerges(List<Project> projects) {
    Map<Boolean, List<Project>> projectsByOrphaned =
        projects.stream()
            .filter(project -> project.root().isPresent())
            .collect(Collectors.partitioningBy(MergeSuggestions::isOrphaned));
    List<Project> targets =
        projectsByOrphaned.getOrDefault(false, List.of()).stream()
            .filter(MergeSuggestions::isCheckout)
            .toList();
    Map<Project, List<Project>> orphansByTarget = new LinkedHashMap<>();
    for (Project orphan : projectsByOrphaned.getOrDefault(true, List.of())) {
      findTarget(orphan, targets)
          .ifPresent(target ->
              orphansByTarget.computeIfAbsent(target, _ -> new ArrayList<>()).add(orphan));
    }
    return orphansByTarget.entrySet().stream()
        .map(entry -> createSuggestion(entry.getValue(), entry.getKey()))
        .toList();
  }

  private static boolean isCheckout(Project project) {
    return Stream.of(".git", ".jj", ".hg")
        .anyMatch(name -> Files.exists(project.root().orElseThrow().resolve(name)));
  }

  /// Returns the only project after which the directory of `orphan`, or else its parent, is named,
  /// as in `shop`, `shop-fix`, `shop/fix` and `shop.worktrees/fix`.
  private static Optional<Project> findTarget(Project orphan, List<Project> targets) {
    Path parent = orphan.root().orElseThrow().getParent();
    String parentName = parent == null ? "" : String.valueOf(parent.getFileName());
    return Stream.<Predicate<String>>of(
            orphan.name()::equals,
            name -> isNamedAfter(orphan.name(), name),
            name -> parentName.equals(name) || isNamedAfter(parentName, name))
        .map(matcher -> targets.stream().filter(target -> matcher.test(target.name())).toList())
        .filter(matches -> !matches.isEmpty())
        .findFirst()
        .filter(matches -> matches.size() == 1)
        .map(List::getFirst);
  }

  private static boolean isNamedAfter(String directoryName, String name) {
    return Stream.of("-", "_", ".")
        .anyMatch(separator -> directoryName.startsWith(name + separator));
  }

  private static CheckResult createSuggestion(List<Project> orphans, Project target) {
    return CheckResult.warning(
        SUBJECT,
        "%s may belong to %s: %s."
            .formatted(
                Printer.formatCount(
                    orphans.size(), "project without a directory", "projects without a directory"),
                ListingFormat.formatLocation(target),
                orphans.stream()
                    .map(ListingFormat::formatLocation)
                    .collect(Collectors.joining(", "))),
        "If so, run `carryover projects merge %s %s`."
            .formatted(
                orphans.stream().map(Project::id).collect(Collectors.joining(" ")), target.id()));
  }
}
