package dev.carryover.internal.inject;

import dev.carryover.ToolCall;
import dev.carryover.internal.project.Checkout;
import dev.carryover.internal.project.ProjectDirectory;
import dev.carryover.text.ShellCommand;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The files and commands of a tool call.
///
/// @param files the files that the call reads or changes, relative to the project's root
/// @param commands the simple commands that the call runs
/// @param changesFiles true if the call changes `files`
record ToolCallTargets(List<String> files, List<ShellCommand> commands, boolean changesFiles) {
  /// The programs with which an agent that has no read tool reads a file.
  private static final Set<String> READING_PROGRAMS =
      Set.of("cat", "sed", "head", "tail", "nl", "bat", "less");

  private static final int MAX_FILE_COUNT = 50;

  /// Returns the targets of `toolCall` in the project at `root`.
  static ToolCallTargets of(ToolCall toolCall, Optional<Path> root) {
    return switch (toolCall) {
      case ToolCall.FileRead read ->
          new ToolCallTargets(relativizePaths(List.of(read.path()), root), List.of(), false);
      case ToolCall.FileChange change ->
          new ToolCallTargets(relativizePaths(change.paths(), root), List.of(), true);
      case ToolCall.Command command -> {
        List<ShellCommand> commands = ShellCommand.split(command.commandLine());
        yield new ToolCallTargets(relativizePaths(findReadPaths(commands), root), commands, false);
      }
    };
  }

  private static List<String> findReadPaths(List<ShellCommand> commands) {
    List<String> paths = new ArrayList<>();
    String directory = "";
    for (ShellCommand command : commands) {
      for (String argument : command.getArguments()) {
        String path = argument.startsWith("/") ? argument : directory + argument;
        if (command.getProgram().equals("cd")) {
          directory = path + "/";
        } else if (READING_PROGRAMS.contains(command.getProgram())
            && !command.piped()
            && !argument.startsWith("-")) {
          paths.add(path);
        }
      }
    }
    return paths;
  }

  private static List<String> relativizePaths(List<String> paths, Optional<Path> root) {
    List<String> files = new ArrayList<>();
    for (String text : paths.subList(0, Math.min(MAX_FILE_COUNT, paths.size()))) {
      try {
        Path path = Path.of(text).normalize();
        Path file = path.isAbsolute() && root.isPresent() ? relativizePath(path, root.get()) : path;
        if (!file.isAbsolute() && !file.startsWith("..") && !file.toString().isEmpty()) {
          files.add(file.toString());
        }
      } catch (InvalidPathException _) {
        // The text names no file, so no memory applies to it.
      }
    }
    return files;
  }

  /// Returns `path` relative to `root` or to another work tree of the same repository, or `path`
  /// itself if it is in neither.
  private static Path relativizePath(Path path, Path root) {
    ProjectDirectory location = ProjectDirectory.inspectPath(path);
    Optional<Checkout> checkout = location.checkout();
    Path base =
        checkout.isPresent() && isOtherWorkTree(checkout.get(), root)
            ? checkout.get().root()
            : root;
    if (location.path().startsWith(base)) {
      return base.relativize(location.path());
    }
    // A link in the project can point outside it.
    return path.startsWith(root) ? root.relativize(path) : path;
  }

  private static boolean isOtherWorkTree(Checkout checkout, Path root) {
    return !checkout.root().equals(root)
        && ProjectDirectory.inspectPath(root)
            .checkout()
            .filter(other -> other.commonDirectory().equals(checkout.commonDirectory()))
            .isPresent();
  }
}
