package dev.carryover.internal.project;

import dev.carryover.Memory;
import dev.carryover.Project;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// Verifies the paths that an agent supplies. A memory is injected with its paths, and the user's
/// quote verifies only its text, so any other string in a path could be a prompt injection.
public final class SuggestedPathFilter {
  /// A glob without whitespace, whose only alternatives are file name extensions. If it matches a
  /// file, its words come from that file's path.
  private static final Pattern PLAIN_GLOB =
      Pattern.compile("[^\\s{}\\[\\]]+(?:\\.\\{\\w{1,6}(?:,\\w{1,6}){0,3}})?");

  private SuggestedPathFilter() {}

  /// Returns the paths of `draft` that its text names, or that match a file of the project.
  public static List<String> selectVerifiedPaths(Memory draft, Project project) {
    Optional<ProjectFileScanner> scanner =
        project
            .root()
            .map(root -> new ProjectFileScanner(root, ProjectFileScanner.Budget.BACKGROUND));
    return draft.paths().stream()
        .filter(glob ->
            draft.text().contains(glob.replaceFirst("/\\*{0,2}$", ""))
                || (scanner.isPresent()
                    && (PLAIN_GLOB.matcher(glob).matches()
                        ? scanner.get().matchesExistingFile(glob)
                        : scanner.get().isExistingPath(glob))))
        .toList();
  }
}
