package dev.carryover.cli.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.io.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/// Collects the instruction text that an agent loads automatically, so that it is not injected
/// again.
public final class InstructionCollector {
  private static final int MAX_BYTES = 64 << 10;
  private static final int MAX_FILES = 64;

  private final StringBuilder text = new StringBuilder();
  private final Set<Path> visitedFiles = new HashSet<>();
  private boolean skipsHtmlComments;

  /// Creates an empty collector.
  public InstructionCollector() {}

  /// Omits the block-level HTML comments of the files added from now on, for an agent that strips
  /// them.
  public void skipHtmlComments() {
    skipsHtmlComments = true;
  }

  /// Adds `file` if it exists, and returns true if it was added.
  public boolean addFile(Path file) {
    String content = readWithinLimit(file);
    text.append(content);
    return !content.isEmpty();
  }

  /// Adds the first `maxLineCount` lines of `file`.
  public void addFirstLines(Path file, int maxLineCount) {
    String content = readWithinLimit(file);
    int end = 0;
    for (int line = 0; line < maxLineCount && end < content.length(); line++) {
      end = content.indexOf('\n', end) + 1;
    }
    text.append(content, 0, end);
  }

  /// Adds `file` and the files that it imports with a line such as `@AGENTS.md`, and returns true
  /// if `file` was added. A file whose front matter has `paths` is skipped, since the agent loads
  /// it only for those paths.
  public boolean addFileWithImports(Path file) {
    String content = readWithinLimit(file);
    int pathsKeyIndex = content.indexOf("\npaths:");
    if (content.startsWith("---")
        && pathsKeyIndex > 0
        && pathsKeyIndex < content.indexOf("\n---")) {
      return false;
    }
    text.append(content);
    for (String line : content.split("\n", -1)) {
      if (line.startsWith("@") && line.strip().endsWith(".md") && line.indexOf(0) < 0) {
        addFileWithImports(file.resolveSibling(line.substring(1).strip()).normalize());
      }
    }
    return !content.isEmpty();
  }

  /// Returns the concatenated text of the added files.
  public String getText() {
    return text.toString();
  }

  /// Returns the prefix of `file` that fits the size limit, plus a line break. Returns an empty
  /// string if the file is missing or already added, or if a limit is reached.
  private String readWithinLimit(Path file) {
    int remainingBytes = MAX_BYTES - text.length();
    if (remainingBytes <= 0
        || visitedFiles.size() >= MAX_FILES
        || !file.toFile().isFile()
        || !visitedFiles.add(file)) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      String content =
          TextFiles.stripByteOrderMark(new String(in.readNBytes(remainingBytes), UTF_8));
      return (skipsHtmlComments ? removeHtmlComments(content) : content) + "\n";
    } catch (IOException _) {
      return ""; // The agent cannot load it either.
    }
  }

  /// Removes each comment that begins a line. A comment within a line may be in a code span.
  private static String removeHtmlComments(String content) {
    StringBuilder retained = new StringBuilder();
    int copiedEnd = 0;
    int start = content.indexOf("<!--");
    while (start >= 0) {
      int end = content.indexOf("-->", start);
      if (end < 0) {
        break;
      }
      if (content.substring(content.lastIndexOf('\n', start) + 1, start).isBlank()) {
        retained.append(content, copiedEnd, start);
        copiedEnd = end + "-->".length();
      }
      start = content.indexOf("<!--", Math.max(start + 1, copiedEnd));
    }
    return retained.append(content, copiedEnd, content.length()).toString();
  }
}
