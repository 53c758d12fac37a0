package dev.carryover.cli.setup;

import dev.carryover.cli.agent.claude.ClaudeAutoMemory;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.ShellQuoting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Memory that another tool has stored on this machine, which `carryover import` can read.
///
/// @param name identifies the tool in the name of the file that records the offer
/// @param description a sentence for the user
/// @param imports the runs of `carryover import` that read it
record ExistingMemory(String name, String description, List<ImportRun> imports) {
  /// One run of `carryover import`.
  ///
  /// @param arguments the arguments after `carryover import`
  /// @param lacksProject true if the user must add `--project`
  record ImportRun(List<String> arguments, boolean lacksProject) {
    String formatCommand() {
      return "carryover import "
          + ShellQuoting.formatCommand(arguments)
          + (lacksProject ? " --project DIR" : "");
    }
  }

  static List<ExistingMemory> findAll(CarryoverHome home) {
    List<ExistingMemory> sources = new ArrayList<>();
    List<ImportRun> runs =
        ClaudeAutoMemory.listDirectories(home).stream()
            .map(ExistingMemory::createAutoMemoryRun)
            .toList();
    if (!runs.isEmpty()) {
      sources.add(
          new ExistingMemory(
              "auto-memory",
              "Claude Code has its own memory of "
                  + Printer.formatCount(runs.size(), "project", "projects")
                  + ".",
              runs));
    }
    Path database =
        home.resolveDirectory("CLAUDE_MEM_DATA_DIR", ".claude-mem").resolve("claude-mem.db");
    if (Files.isRegularFile(database)) {
      sources.add(
          new ExistingMemory(
              "claude-mem",
              "claude-mem has a database.",
              List.of(new ImportRun(List.of(database.toString()), false))));
    }
    return sources;
  }

  /// Without `--project`, `import` would read a single directory into the current project.
  private static ImportRun createAutoMemoryRun(Path directory) {
    return ClaudeAutoMemory.findProjectRoot(directory)
        .map(root ->
            new ImportRun(List.of(directory.toString(), "--project", root.toString()), false))
        .orElse(new ImportRun(List.of(directory.toString()), true));
  }
}
