package dev.carryover;

import static java.util.Objects.requireNonNull;

import java.util.List;

/// An action of the agent that can trigger a memory. A path is absolute, or relative to the
/// project's root.
public sealed interface ToolCall {
  /// Returns a call that reads the file at `path`.
  static ToolCall read(String path) {
    return new FileRead(path);
  }

  /// Returns a call that creates, edits or deletes the files at `paths`.
  static ToolCall change(String... paths) {
    return new FileChange(List.of(paths));
  }

  /// Returns a call that runs `commandLine` in a shell.
  static ToolCall command(String commandLine) {
    return new Command(commandLine);
  }

  /// A read of the file at `path`.
  record FileRead(String path) implements ToolCall {
    /// Rejects a null `path`.
    public FileRead {
      requireNonNull(path, "path");
    }
  }

  /// A change to the files at `paths`; a patch can have several.
  record FileChange(List<String> paths) implements ToolCall {
    /// Copies `paths`.
    public FileChange {
      paths = List.copyOf(requireNonNull(paths, "paths"));
    }
  }

  /// A shell command line, which can contain several commands.
  record Command(String commandLine) implements ToolCall {
    /// Rejects a null `commandLine`.
    public Command {
      requireNonNull(commandLine, "commandLine");
    }
  }
}
