package dev.carryover.review;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.carryover.EnumLabels;
import dev.carryover.Mark;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.Status;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import dev.carryover.io.FrontMatter;
import dev.carryover.io.TextFiles;
import dev.carryover.text.MarkdownEscaper;
import dev.carryover.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/// The plan to move one memory into an instruction file. Nothing changes before [#apply].
public final class Promotion {
  /// Agents follow a longer instruction file less reliably.
  private static final int RECOMMENDED_MAX_LINES = 200;

  private static final String SECTION_HEADING = "## Conventions";

  private static final Pattern CODE_OR_IMPORT =
      Pattern.compile("`[^`]*`|(?<!\\S)(@\\S*[^\\s.,;:!?])");

  private final ProjectMemory project;
  private final Memory memory;
  private final PromotionTarget target;
  private final boolean fileExisted;
  private final String oldContent;
  private final String newContent;

  private Promotion(ProjectMemory project, Memory memory, PromotionTarget target) {
    this.project = project;
    this.memory = memory;
    this.target = target;
    fileExisted = Files.exists(target.file());
    oldContent = readTargetFile();
    newContent = buildNewContent();
  }

  /// Plans the promotion of the memory with `id`.
  ///
  /// @param targetFile the instruction file; if empty, it is selected by the memory's scope and
  ///   paths
  /// @throws MemoryException if the memory is not active, or has been promoted already
  public static Promotion createPlan(
      InstructionDirectories directories,
      ProjectMemory project,
      String id,
      Optional<Path> targetFile) {
    Memory memory = project.getMemories().get(id);
    if (memory.hasMark(Mark.PROMOTED)) {
      throw new MemoryException(
          id
              + " was promoted to "
              + memory.marks().get(Mark.PROMOTED)
              + " already. Use --undo to inject it again.");
    }
    if (memory.status() != Status.ACTIVE) {
      throw new MemoryException(
          "%s is not active (%s). Confirm or restore it first."
              .formatted(id, EnumLabels.of(memory.status())));
    }
    return new Promotion(
        project,
        memory,
        targetFile
            .map(file -> PromotionTarget.fromExplicitFile(directories, project.getProject(), file))
            .orElseGet(
                () -> PromotionTarget.selectTarget(directories, project.getProject(), memory)));
  }

  /// Returns the label of the file that [#createPlan] selects for `memory`, without reading it.
  ///
  /// @throws MemoryException if `project` has no directory, or the file is a symbolic link to a
  ///   location outside it
  public static String selectFileLabel(
      InstructionDirectories directories, ProjectMemory project, Memory memory) {
    return PromotionTarget.selectTarget(directories, project.getProject(), memory).label();
  }

  /// Returns the memory to promote.
  public Memory getMemory() {
    return memory;
  }

  /// Returns the target file's path relative to the project or the home directory.
  public String getFileLabel() {
    return target.label();
  }

  /// Returns the lines of a unified diff, or an empty list if the file contains the rule already.
  public List<String> computeDiff() {
    List<String> oldLines = splitLines(oldContent);
    return UnifiedDiffUtils.generateUnifiedDiff(
        getFileLabel(),
        getFileLabel(),
        oldLines,
        DiffUtils.diff(oldLines, splitLines(newContent)),
        3);
  }

  /// Returns the warnings to show before the user confirms.
  public List<String> getWarnings() {
    List<String> warnings = new ArrayList<>(target.warnings());
    int lineCount = splitLines(newContent).size();
    if (lineCount > RECOMMENDED_MAX_LINES) {
      warnings.add(
          "%s will have %s lines. Agents follow files of more than %s lines less reliably: consider shortening it."
              .formatted(getFileLabel(), lineCount, RECOMMENDED_MAX_LINES));
    }
    return warnings;
  }

  /// Writes the file, and stops the memory from being injected.
  ///
  /// @throws Memories.ConflictException if the memory has changed since the plan was created
  public void apply() {
    requireFileContent(oldContent);
    // Marking can fail, for example while memory is off, so it comes first and is undone if the
    // write fails.
    project
        .getMemories()
        .applyChanges(
            Map.of(memory.id(), Memories.computeVersion(memory)),
            editor ->
                editor.edit(memory.id(), builder -> builder.mark(Mark.PROMOTED, getFileLabel())));
    try {
      if (!newContent.equals(oldContent)) {
        AtomicFiles.writeWithDefaultPermissions(target.file(), newContent);
      }
    } catch (MemoryException e) {
      undo(project, memory.id());
      throw e;
    }
  }

  /// Reverts [#apply]: restores the file, or deletes it if it was new, and removes the mark.
  ///
  /// @throws MemoryException if the file has changed since
  public void revert() {
    requireFileContent(newContent);
    undo(project, memory.id());
    if (!fileExisted) {
      try {
        Files.delete(target.file());
      } catch (IOException e) {
        throw FileErrors.createException("delete", target.file(), e);
      }
    } else if (!newContent.equals(oldContent)) {
      AtomicFiles.writeWithDefaultPermissions(target.file(), oldContent);
    }
  }

  private void requireFileContent(String expectedContent) {
    if (!readTargetFile().equals(expectedContent)) {
      throw new MemoryException(
          getFileLabel() + " changed since it was read. Nothing was written.");
    }
  }

  /// Removes the promotion mark from memory `id`. Does not change the file.
  public static void undo(ProjectMemory project, String id) {
    project.getMemories().edit(id, builder -> builder.removeMark(Mark.PROMOTED));
  }

  /// Reads the target file without normalization, since all existing lines must stay unchanged.
  private String readTargetFile() {
    try {
      return Files.exists(target.file()) ? Files.readString(target.file()) : "";
    } catch (IOException e) {
      throw FileErrors.createException("read", target.file(), e);
    }
  }

  private String buildNewContent() {
    boolean pathScoped = !memory.paths().isEmpty() && getFileLabel().contains("/rules/");
    String bullet =
        MarkdownEscaper.formatListItem(
            "", memory.text(), pathScoped ? "" : formatPathSuffix(), Promotion::escapeImports);
    if (oldContent.isBlank()) {
      return pathScoped
          ? FrontMatter.formatDocument(Map.of("paths", memory.paths()), bullet)
          : SECTION_HEADING + "\n\n" + bullet + "\n";
    }
    if (pathScoped) {
      requireMatchingPaths();
    }
    if (Collections.indexOfSubList(stripLines(oldContent), stripLines(bullet)) >= 0) {
      return oldContent;
    }
    String newline = oldContent.contains("\r\n") ? "\r\n" : "\n";
    OptionalInt sectionEnd = pathScoped ? OptionalInt.of(oldContent.length()) : findSectionEnd();
    String head = oldContent.substring(0, sectionEnd.orElse(oldContent.length())).stripTrailing();
    int lineEnd = oldContent.indexOf(newline, head.length());
    int insertOffset = lineEnd < 0 ? oldContent.length() : lineEnd;
    String separator =
        head.substring(head.lastIndexOf('\n') + 1).matches("[-*] .*|\\s.*") ? "" : newline;
    return oldContent.substring(0, insertOffset)
        + newline
        + (sectionEnd.isPresent() ? separator : newline + SECTION_HEADING + newline + newline)
        + bullet.replace("\n", newline)
        + (lineEnd < 0 ? newline : oldContent.substring(insertOffset));
  }

  /// Throws if the target file is scoped to other paths, where the rule would not load when it is
  /// needed.
  private void requireMatchingPaths() {
    List<String> paths = FrontMatter.readFile(target.file()).getList("paths");
    if (!paths.isEmpty() && !paths.containsAll(memory.paths())) {
      throw new MemoryException(
          getFileLabel()
              + " contains rules for other paths. Specify a new file: --to .claude/rules/NAME.md");
    }
  }

  /// Wraps each `@path` outside a code span in backticks, since it would import a file.
  private static String escapeImports(String line) {
    return CODE_OR_IMPORT.matcher(line).replaceAll(match -> match.group(1) == null ? "$0" : "`$1`");
  }

  private String formatPathSuffix() {
    return memory.paths().isEmpty()
        ? ""
        : Texts.collapseWhitespace(String.join("`, `", memory.paths()))
            .transform(paths -> "(for `" + paths + "`)");
  }

  /// Returns the offset at which the section under `SECTION_HEADING` ends, if the file has that
  /// heading outside a code fence.
  private OptionalInt findSectionEnd() {
    boolean inCodeFence = false;
    boolean inSection = false;
    int offset = 0;
    for (String rawLine : oldContent.split("(?<=\n)", -1)) {
      String line = TextFiles.stripByteOrderMark(rawLine).stripTrailing();
      inCodeFence ^= line.startsWith("```") || line.startsWith("~~~");
      if (!inCodeFence && line.matches("#{1,6} .*")) {
        if (inSection) {
          return OptionalInt.of(offset);
        }
        inSection = line.equalsIgnoreCase(SECTION_HEADING);
      }
      offset += rawLine.length();
    }
    return inSection ? OptionalInt.of(offset) : OptionalInt.empty();
  }

  private static List<String> stripLines(String text) {
    return splitLines(text).stream().map(String::strip).toList();
  }

  private static List<String> splitLines(String text) {
    return TextFiles.stripByteOrderMark(text).lines().toList();
  }
}
