package dev.carryover.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.EnumLabels;
import dev.carryover.Filter;
import dev.carryover.Kind;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import dev.carryover.io.FrontMatter;
import dev.carryover.io.TextFiles;
import dev.carryover.text.Texts;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Exports the active memories in the layout of Claude Code's auto-memory: one file per memory, and
/// an index of the most important ones that stays within the size that Claude Code loads.
final class MarkdownDirectoryExporter {
  private static final int MAX_INDEX_LINES = 200;
  private static final int MAX_INDEX_BYTES = 25_000;
  private static final int MAX_SUMMARY_LENGTH = 150;
  private static final int MAX_FILE_NAME_WORDS = 5;
  private static final String SIGNATURE = "<!-- Written by carryover export. -->";
  private static final Filter ACTIVE_FILTER = Filter.ALL.withStatuses(Status.ACTIVE);

  private final Path directory;
  private final Set<Path> writtenFiles = new HashSet<>();
  private final List<String> indexLines = new ArrayList<>(List.of(SIGNATURE));
  private int indexBytes;
  private int unlistedCount;

  private MarkdownDirectoryExporter(Path directory) {
    this.directory = directory;
  }

  /// Returns the files that [#writeProjects] would replace or delete.
  ///
  /// @throws MemoryException if an output directory contains Markdown that is not from an export
  static List<Path> listExportedFiles(
      List<ProjectMemory> projects, boolean useSubdirectories, Path root) {
    return applyToProjectDirectories(
        projects, useSubdirectories, root, (exporter, _) -> exporter.listPreviouslyExportedFiles());
  }

  /// Writes one project to `root`, or each to a subdirectory. Returns the written files.
  static List<Path> writeProjects(
      List<ProjectMemory> projects, boolean useSubdirectories, Path root) {
    return applyToProjectDirectories(
        projects, useSubdirectories, root, MarkdownDirectoryExporter::writeFiles);
  }

  private interface DirectoryOperation {
    List<Path> apply(MarkdownDirectoryExporter exporter, Memories memories) throws IOException;
  }

  private static List<Path> applyToProjectDirectories(
      List<ProjectMemory> projects,
      boolean useSubdirectories,
      Path root,
      DirectoryOperation operation) {
    List<Path> files = new ArrayList<>();
    for (ProjectMemory project : projects) {
      Path directory =
          useSubdirectories
              ? root.resolve(buildDirectoryName(project.getProject(), projects))
              : root;
      try {
        files.addAll(
            operation.apply(new MarkdownDirectoryExporter(directory), project.getMemories()));
      } catch (IOException e) {
        throw FileErrors.createException("write", directory, e);
      }
    }
    return files;
  }

  private List<Path> writeFiles(Memories memories) throws IOException {
    List<Path> previousFiles = listPreviouslyExportedFiles();
    memories.forEach(ACTIVE_FILTER.withPinnedOnly(), this::writeMemory);
    memories.forEach(ACTIVE_FILTER.withKinds(Kind.PREFERENCE, Kind.DECISION), this::writeMemory);
    memories.forEach(ACTIVE_FILTER, this::writeMemory);
    if (unlistedCount > 0) {
      indexLines.add(
          "<!-- " + unlistedCount + " more files in this directory are not listed here. -->");
    }
    AtomicFiles.writePrivateFile(
        directory.resolve(MarkdownFileReader.INDEX_FILE_NAME),
        String.join("\n", indexLines) + "\n");
    // Deletes the files of memories that have since been forgotten or superseded.
    for (Path file : previousFiles) {
      if (!writtenFiles.contains(file) && !MarkdownFileReader.isIndexFile(file)) {
        Files.delete(file);
      }
    }
    return Stream.concat(
            writtenFiles.stream(), Stream.of(directory.resolve(MarkdownFileReader.INDEX_FILE_NAME)))
        .toList();
  }

  /// Returns the Markdown files in the directory. Throws unless all of them are from an earlier
  /// export.
  private List<Path> listPreviouslyExportedFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.notExists(directory)) {
      return files;
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, "*.md")) {
      for (Path file : entries) {
        boolean exported =
            MarkdownFileReader.isIndexFile(file)
                ? TextFiles.readText(file).startsWith(SIGNATURE)
                : new StrictJsonObject(FrontMatter.readFile(file).fields())
                    .getObject("metadata")
                    .hasField("carryover");
        if (!exported) {
          throw new MemoryException(
              file
                  + " is not from an export, so nothing was written there. Choose a new directory.");
        }
        files.add(file);
      }
    }
    return files;
  }

  private void writeMemory(Memory memory) {
    String name = buildFileName(memory);
    if (!writtenFiles.add(directory.resolve(name + ".md"))) {
      return;
    }
    String summary = Texts.truncate(Texts.collapseWhitespace(memory.text()), MAX_SUMMARY_LENGTH);
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", name);
    fields.put("description", summary);
    fields.put("metadata", buildMetadata(memory));
    AtomicFiles.writePrivateFile(
        directory.resolve(name + ".md"), FrontMatter.formatDocument(fields, memory.text()));

    String line = "- [" + EnumLabels.of(memory.kind()) + "](" + name + ".md) — " + summary;
    indexBytes += line.getBytes(UTF_8).length + 1;
    // Reserves capacity for the signature line and the last line.
    if (indexLines.size() < MAX_INDEX_LINES - 1 && indexBytes < MAX_INDEX_BYTES - 200) {
      indexLines.add(line);
    } else {
      unlistedCount++;
    }
  }

  private static Map<String, Object> buildMetadata(Memory memory) {
    Map<String, Object> carryoverFields = new LinkedHashMap<>();
    carryoverFields.put("id", memory.id());
    carryoverFields.put("kind", EnumLabels.of(memory.kind()));
    carryoverFields.put("scope", EnumLabels.of(memory.scope()));
    carryoverFields.put("origin", EnumLabels.of(memory.origin()));
    carryoverFields.put("time", memory.time().toString());
    carryoverFields.put("pinned", memory.pinned());
    carryoverFields.put("tags", new ArrayList<>(memory.tags()));
    carryoverFields.putAll(TriggerFields.formatTriggers(memory));
    memory.until().ifPresent(until -> carryoverFields.put("until", until.toString()));
    Map<String, Object> metadata = new LinkedHashMap<>();
    metadata.put("type", toClaudeType(memory));
    metadata.put("modified", memory.confirmed().toString());
    metadata.put("carryover", carryoverFields);
    return metadata;
  }

  private static String toClaudeType(Memory memory) {
    return switch (memory.kind()) {
      case REFERENCE -> "reference";
      case PREFERENCE -> memory.scope() == Scope.USER ? "user" : "feedback";
      case FACT, DECISION, LESSON, PENDING -> "project";
    };
  }

  private static String buildFileName(Memory memory) {
    return Stream.concat(
            Stream.of(memory.text().toLowerCase(Locale.ROOT).split("[^a-z0-9]+"))
                .filter(word -> !word.isEmpty() && word.length() <= 20)
                .limit(MAX_FILE_NAME_WORDS),
            Stream.of(memory.id()))
        .collect(Collectors.joining("-"));
  }

  private static String buildDirectoryName(Project project, List<ProjectMemory> projects) {
    boolean unique =
        projects.stream()
                .filter(candidate -> candidate.getProject().name().equalsIgnoreCase(project.name()))
                .count()
            == 1;
    return (unique ? project.name() : project.name() + "-" + project.id())
        .replaceAll("^\\.|/", "_");
  }
}
