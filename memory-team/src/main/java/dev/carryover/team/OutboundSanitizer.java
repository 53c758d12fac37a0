package dev.carryover.team;

import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.Triggers;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/// Removes secrets and local paths from a memory before it is sent to the team.
final class OutboundSanitizer {
  private static final Pattern ANY_HOME_DIRECTORY =
      Pattern.compile(
          "(?<![\\w.-])(?:/home/[^/\\s]+/|/Users/[^/\\s]|/root/|(?i:[a-z]:[\\\\/]+Users[\\\\/]))");

  private final Path userHome;
  private final ProjectMemory project;

  OutboundSanitizer(Path userHome, ProjectMemory project) {
    this.userHome = userHome;
    this.project = project;
  }

  /// Returns the shared fields of `memory`, redacted by the current patterns, with paths in the
  /// project made relative.
  ///
  /// @throws MemoryException if `memory` contains any other path in a home directory
  SharedMemory sanitizeMemory(Memory memory) {
    UnaryOperator<String> sanitizer = text -> sanitizeText(memory.id(), text);
    return new SharedMemory(
        sanitizer.apply(memory.text()),
        memory.kind(),
        memory.tags().stream().map(sanitizer).toList(),
        memory.paths().stream().map(sanitizer).toList(),
        Triggers.retainValid(memory.keywords().stream().map(sanitizer).toList()),
        Triggers.retainValid(memory.commands().stream().map(sanitizer).toList()),
        memory.alwaysApply(),
        memory.time(),
        memory.until());
  }

  private String sanitizeText(String id, String storedText) {
    String text = project.redactText(storedText).replace("\r\n", "\n").replace('\r', '\n').strip();
    if (project.getProject().root().isPresent()) {
      text =
          compileDirectoryPattern(project.getProject().root().get())
              .matcher(text)
              .replaceAll(match -> match.group(1) == null ? "." : "");
    }
    if (ANY_HOME_DIRECTORY.matcher(text).find()
        || compileDirectoryPattern(userHome).matcher(text).find()) {
      throw new MemoryException(
          "%s contains a path in a home directory, so it was not shared. Remove the path: carryover edit %s"
              .formatted(id, id));
    }
    return text;
  }

  /// Returns a pattern for the full path of `directory`. Group 1 is the slash before a path within
  /// it.
  private static Pattern compileDirectoryPattern(Path directory) {
    return Pattern.compile(
        "(?<![\\w.-])" + Pattern.quote(directory.toString()) + "(?:(/)(?=\\S)|(?![\\w-]|\\.\\w))");
  }
}
