package dev.carryover.review;

import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.Scope;
import dev.carryover.io.FileErrors;
import dev.carryover.io.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// The instruction file to which a rule is promoted.
///
/// @param file the real path, with symbolic links resolved
/// @param label the path relative to the project or the home directory, for messages
/// @param warnings the messages about agents that do not read this file
record PromotionTarget(Path file, String label, List<String> warnings) {
  private static final Pattern IMPORTS_AGENTS = Pattern.compile("(?<!\\S)@(?:\\./)?AGENTS\\.md\\b");
  private static final String CLAUDE_ONLY_WARNING = "Only Claude Code reads this file.";

  /// Returns the target for a `file` that the user specified.
  static PromotionTarget fromExplicitFile(
      InstructionDirectories directories, Project project, Path file) {
    return createTarget(directories, project, resolveRealPath(file), List.of());
  }

  /// Selects the instruction file for `memory`.
  ///
  /// @throws MemoryException if `project` has no directory, or the file is a symbolic link to a
  ///   location outside it
  static PromotionTarget selectTarget(
      InstructionDirectories directories, Project project, Memory memory) {
    boolean hasPaths = !memory.paths().isEmpty();
    if (memory.scope() == Scope.USER) {
      Path file =
          directories
              .claudeDirectory()
              .resolve(hasPaths ? buildRulesFileName(memory) : "CLAUDE.md");
      return createTarget(
          directories, project, resolveRealPath(file), List.of(CLAUDE_ONLY_WARNING));
    }
    Path root =
        resolveRealPath(
            project
                .root()
                .filter(Files::isDirectory)
                .orElseThrow(() ->
                    new MemoryException(
                        "The directory of project "
                            + project.name()
                            + " does not exist on this machine.")));
    if (hasPaths) {
      return createTarget(
          directories,
          project,
          resolveInProject(root, ".claude/" + buildRulesFileName(memory)),
          List.of(CLAUDE_ONLY_WARNING));
    }
    Path agentsFile = resolveInProject(root, "AGENTS.md");
    Path claudeFile = resolveInProject(root, "CLAUDE.md");
    boolean hasClaudeFile = Files.exists(claudeFile);
    boolean hasAgentsFile = Files.exists(agentsFile);
    if (agentsFile.equals(claudeFile)
        || (hasClaudeFile && IMPORTS_AGENTS.matcher(TextFiles.readText(claudeFile)).find())) {
      return createTarget(directories, project, agentsFile, List.of());
    }
    boolean fromAgentsFileReader =
        memory.sources().stream().anyMatch(source -> source.agent().matches("codex|opencode"));
    if (hasAgentsFile == hasClaudeFile ? fromAgentsFileReader : hasAgentsFile) {
      String warning = "For Claude Code to read this file, put the line @AGENTS.md in CLAUDE.md.";
      return createTarget(directories, project, agentsFile, List.of(warning));
    }
    return createTarget(
        directories, project, claudeFile, hasAgentsFile ? List.of(CLAUDE_ONLY_WARNING) : List.of());
  }

  private static PromotionTarget createTarget(
      InstructionDirectories directories, Project project, Path file, List<String> warnings) {
    Optional<Path> root =
        project.root().map(PromotionTarget::resolveRealPath).filter(file::startsWith);
    Path userHome = resolveRealPath(directories.userHome());
    String externalLabel =
        file.startsWith(userHome) ? "~/" + userHome.relativize(file) : file.toString();
    return new PromotionTarget(
        file,
        root.map(directory -> directory.relativize(file).toString()).orElse(externalLabel),
        warnings);
  }

  /// Derives a file name from the globs of `memory`, so that rules for the same paths share a file.
  private static String buildRulesFileName(Memory memory) {
    String name =
        String.join("-", memory.paths())
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    return "rules/" + (name.isEmpty() || name.length() > 60 ? memory.id() : name) + ".md";
  }

  /// Resolves `name` against `root`. A commit can point a symbolic link anywhere, so the result
  /// must be a Markdown file in the project.
  private static Path resolveInProject(Path root, String name) {
    Path file = resolveRealPath(root.resolve(name));
    if (!file.startsWith(root) || !file.toString().toLowerCase(Locale.ROOT).endsWith(".md")) {
      throw new MemoryException(
          "%s resolves to %s, which is not a Markdown file in this project. To write to it, use --to."
              .formatted(name, file));
    }
    return file;
  }

  /// Resolves symbolic links in `path`, even if the file or some of its parent directories do not
  /// exist yet.
  private static Path resolveRealPath(Path path) {
    try {
      Path parent = path.getParent();
      if (parent == null || !Files.notExists(path)) {
        return path.toRealPath();
      }
      return Files.isSymbolicLink(path)
          ? resolveRealPath(parent.resolve(Files.readSymbolicLink(path)))
          : resolveRealPath(parent).resolve(path.getFileName()).normalize();
    } catch (IOException e) {
      throw FileErrors.createException("find", path, e);
    }
  }
}
