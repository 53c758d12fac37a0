package dev.carryover.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.io.BadInputException;
import dev.carryover.io.FileErrors;
import dev.carryover.io.TextFiles;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/// Finds the files to import, detects the format of each from its content, and reads it.
final class ImportSourceReader {
  private static final int HEAD_BYTES = 8_192;
  private static final Pattern JSON_START = Pattern.compile("\\s*+(\\{|\\[\\s*+[{\\]]\\s*+(\"|$))");
  private static final Pattern JSON_FILE_NAME = Pattern.compile("(?i).*\\.(jsonl?|ndjson)");
  private static final Pattern IMPORTABLE_FILE_NAME =
      Pattern.compile("(?i)[^.].*\\.(mdc?|markdown|jsonl|ndjson)|claude-mem\\.db");

  private final ImportBuffer buffer;
  private final ImportProjectSelector projectSelector;
  private final Set<Path> visitedFiles = new HashSet<>();

  ImportSourceReader(ImportBuffer buffer, ImportProjectSelector projectSelector) {
    this.buffer = buffer;
    this.projectSelector = projectSelector;
  }

  /// Reads the file `source`, or the files of the directory `source` and its subdirectories.
  void readPath(Path source) {
    try {
      if (Files.isDirectory(source)) {
        readDirectory(source.toRealPath());
      } else {
        readFile(source.normalize(), projectSelector.getCurrentProject());
      }
    } catch (IOException e) {
      reportFailure(source, FileErrors.createException("read", source, e));
    }
  }

  /// Reads a stream, which must not be a database. `name` identifies it in messages.
  void readStream(InputStream in, Path name) {
    readStream(in, name, projectSelector.getCurrentProject());
  }

  private void readStream(InputStream stream, Path file, Optional<ProjectMemory> project) {
    try {
      InputStream in = new BufferedInputStream(stream, 1 << 16);
      in.mark(HEAD_BYTES);
      String head = TextFiles.stripByteOrderMark(new String(in.readNBytes(HEAD_BYTES), UTF_8));
      in.reset();
      if (head.startsWith("SQLite format 3\0")) {
        new ClaudeMemReader(file, buffer, projectSelector).readDatabase();
      } else if (head.indexOf(0) >= 0) {
        throw new CharacterCodingException();
      } else if (isJson(head, file)) {
        new JsonFileReader(
                file, buffer.getReport(), new JsonImportRecordReader(buffer, projectSelector))
            .readStream(in, head);
      } else {
        buffer.switchProject(project, new InputLocation(file, 0));
        for (Path linkedFile :
            new MarkdownFileReader(file, buffer).readDocument(TextFiles.decodeText(in))) {
          readFile(linkedFile, project);
        }
      }
    } catch (IOException e) {
      reportFailure(file, FileErrors.createException("read", file, e));
    } catch (BadInputException e) {
      reportFailure(file, e);
    }
  }

  private void readFile(Path file, Optional<ProjectMemory> project) {
    if (!visitedFiles.add(file)) {
      return;
    }
    try {
      Files.size(file); // Throws a specific exception if the file is inaccessible.
      try (InputStream in = new FileInputStream(file.toFile())) {
        readStream(in, file, project);
      }
    } catch (IOException e) {
      reportFailure(file, FileErrors.createException("read", file, e));
    }
  }

  /// Reads the files under `root`. If several directories have an index, or `root` contains Claude
  /// Code's project directories, they belong to different projects, which must not be mixed.
  private void readDirectory(Path root) throws IOException {
    List<Path> files = listImportableFiles(root);
    List<Path> indexDirectories =
        files.stream()
            .filter(MarkdownFileReader::isIndexFile)
            .map(ImportSourceReader::getParentOrSelf)
            .toList();
    // Claude Code names a project's directory after its path, with a hyphen for each slash.
    boolean isSingleProject =
        indexDirectories.size() < 2
            && indexDirectories.stream()
                .noneMatch(directory -> root.relativize(directory).toString().startsWith("-"));
    if (files.isEmpty()) {
      buffer
          .getReport()
          .addFailure(
              new InputLocation(root, 0), "The directory contains no Markdown or JSONL file.");
    }
    for (Path file : files) {
      if (!indexDirectories.isEmpty() && JSON_FILE_NAME.matcher(file.toString()).matches()) {
        continue; // Claude Code stores its transcripts next to its memory directory.
      }
      if (isSingleProject) {
        readFile(file, projectSelector.getCurrentProject());
        continue;
      }
      Path directory =
          indexDirectories.stream()
              .filter(file::startsWith)
              .max(Comparator.comparingInt(Path::getNameCount))
              .orElse(getParentOrSelf(file));
      Path projectDirectory = directory.endsWith("memory") ? getParentOrSelf(directory) : directory;
      readFile(
          file,
          projectSelector.resolveProjectByDirectoryName(
              String.valueOf(projectDirectory.getFileName()), new InputLocation(directory, 0)));
    }
  }

  private List<Path> listImportableFiles(Path root) throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            String name = String.valueOf(directory.getFileName());
            return !directory.equals(root) && (name.startsWith(".") || name.equals("node_modules"))
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (IMPORTABLE_FILE_NAME.matcher(String.valueOf(file.getFileName())).matches()
                && Files.isRegularFile(file)) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            reportFailure(file, FileErrors.createException("read", file, e));
            return FileVisitResult.CONTINUE;
          }
        });
    Collections.sort(files);
    return files;
  }

  /// Returns true if the file is JSON. A title may precede JSON lines, and Markdown may quote some.
  private static boolean isJson(String head, Path file) {
    if (JSON_START.matcher(head).lookingAt() || JSON_FILE_NAME.matcher(file.toString()).matches()) {
      return true;
    }
    List<String> lines = head.lines().filter(line -> !line.isBlank()).toList();
    long objectLineCount = lines.stream().filter(line -> line.startsWith("{\"")).count();
    return objectLineCount > 0 && objectLineCount * 2 >= lines.size() && !head.contains("```");
  }

  private static Path getParentOrSelf(Path file) {
    return Objects.requireNonNullElse(file.getParent(), file);
  }

  private void reportFailure(Path file, MemoryException e) {
    buffer.getReport().addFailure(new InputLocation(file, 0), String.valueOf(e.getMessage()));
  }
}
