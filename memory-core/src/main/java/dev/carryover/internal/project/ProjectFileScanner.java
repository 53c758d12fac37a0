package dev.carryover.internal.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.carryover.Globs;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/// Lists and reads the files that a glob matches, within one budget for all calls. It follows no
/// symbolic link and reads nothing outside the root. An instance caches its results, so it must be
/// short-lived.
final class ProjectFileScanner {
  /// The limits of one scanner.
  enum Budget {
    /// For code that an agent may be waiting for.
    INTERACTIVE(500, 512 << 10),
    BACKGROUND(100_000, 64 << 20);

    private final int entryCount;
    private final int byteCount;

    Budget(int entryCount, int byteCount) {
      this.entryCount = entryCount;
      this.byteCount = byteCount;
    }
  }

  /// The words of some files.
  ///
  /// @param complete false if a file was not listed or not read, so that absence proves nothing
  record Vocabulary(Set<String> words, boolean complete) {}

  private record Listing(List<Path> files, boolean complete) {}

  private static final int MAX_FILE_BYTES = 2 << 20;

  /// Dependencies and build output retain names that the source no longer has.
  private static final Set<String> SKIPPED_DIRECTORIES =
      Set.of(".git", ".hg", ".jj", ".venv", "node_modules", "target", "dist", "__pycache__");

  private final Path root;
  private final Map<Path, Listing> listingsByDirectory = new HashMap<>();
  private final Map<String, Vocabulary> vocabulariesByGlob = new HashMap<>();
  private int remainingEntries;
  private long remainingBytes;

  ProjectFileScanner(Path root, Budget budget) {
    this.root = root;
    remainingEntries = budget.entryCount;
    remainingBytes = budget.byteCount;
  }

  boolean matchesExistingFile(String glob) {
    return !listMatches(glob).files().isEmpty();
  }

  /// Returns true if `path`, without glob syntax, is a file or a directory with a file.
  boolean isExistingPath(String path) {
    return listMatches(path).files().stream()
        .anyMatch(file -> root.relativize(file).startsWith(path));
  }

  Vocabulary getVocabulary(String glob) {
    return vocabulariesByGlob.computeIfAbsent(glob, this::readVocabulary);
  }

  private Vocabulary readVocabulary(String glob) {
    Listing matches = listMatches(glob);
    Set<String> words = new HashSet<>();
    boolean complete = matches.complete();
    for (Path file : matches.files()) {
      complete &= readWords(file, words);
    }
    return new Vocabulary(words, complete);
  }

  /// Adds the words of `file` to `words`. Returns false if the file was not read.
  private boolean readWords(Path file, Set<String> words) {
    String content;
    try {
      long size = Files.size(file);
      if (size > Math.min(MAX_FILE_BYTES, remainingBytes)) {
        return false;
      }
      remainingBytes -= size;
      content = Files.readString(file, ISO_8859_1);
    } catch (IOException _) {
      return false;
    }
    if (content.indexOf(0) >= 0) {
      return true; // A binary file.
    }
    for (int start = 0; start < content.length(); start++) {
      int end = Identifiers.findWordEnd(content, start);
      if (end > start) {
        words.add(content.substring(start, end));
        start = end;
      }
    }
    return true;
  }

  private Listing listMatches(String glob) {
    Listing listing;
    try {
      Path base = root.resolve(Globs.getBasePath(glob)).normalize();
      listing = listingsByDirectory.computeIfAbsent(base, this::listFiles);
    } catch (InvalidPathException _) {
      return new Listing(List.of(), false);
    }
    Predicate<Path> matcher = Globs.compileGlob(glob);
    List<Path> files = new ArrayList<>(listing.files());
    files.removeIf(file -> !matcher.test(root.relativize(file)));
    return new Listing(files, listing.complete());
  }

  private Listing listFiles(Path base) {
    FileCollector collector = new FileCollector(base);
    try {
      // The paths differ if `base` is outside the root or has a symbolic link.
      if (!base.startsWith(root)
          || !base.toRealPath().equals(root.toRealPath().resolve(root.relativize(base)))) {
        return new Listing(List.of(), false);
      }
      Files.walkFileTree(base.equals(root) ? root.resolve(".") : base, collector);
      return new Listing(collector.files, remainingEntries >= 0);
    } catch (IOException e) {
      boolean isAbsent = e instanceof NoSuchFileException && collector.files.isEmpty();
      return new Listing(collector.files, isAbsent);
    }
  }

  private final class FileCollector extends SimpleFileVisitor<Path> {
    private final Path base;
    private final List<Path> files = new ArrayList<>();

    FileCollector(Path base) {
      this.base = base;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
      boolean isSkipped =
          !directory.equals(base)
              && SKIPPED_DIRECTORIES.contains(String.valueOf(directory.getFileName()));
      return isSkipped ? FileVisitResult.SKIP_SUBTREE : countEntry();
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      if (attributes.isRegularFile()) {
        files.add(file.normalize());
      }
      return countEntry();
    }

    private FileVisitResult countEntry() {
      return --remainingEntries < 0 ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
    }
  }
}
