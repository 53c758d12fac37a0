package dev.carryover.tools;

import dev.carryover.EnumLabels;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.SaveResult;
import dev.carryover.Source;
import dev.carryover.Status;
import java.util.stream.Collectors;

/// Implements the tools that save and archive memories.
record WriteHandlers(ToolHost host, ToolCaller caller) {
  String handleRemember(ToolArguments arguments) {
    Note note =
        Note.builder(arguments.requireString("text"))
            .kind(arguments.findString("kind").map(kind -> EnumLabels.parse(Kind.class, kind)))
            .replaces(arguments.findString("replaces"))
            .alwaysApply(arguments.getBoolean("always_apply"))
            .keywords(arguments.getStringList("keywords"))
            .paths(arguments.getStringList("paths").stream().map(this::toProjectPath).toList())
            .commands(arguments.getStringList("commands"))
            .build();
    SaveResult saveResult =
        caller
            .project()
            .suggest(
                note,
                new Source(
                    caller.agent(),
                    caller.session(),
                    "",
                    arguments.findString("quote").orElse("")));
    boolean hasIgnoredPaths =
        !saveResult.duplicate() && saveResult.memory().paths().size() < note.paths().size();
    return describeSaveResult(saveResult)
        + (hasIgnoredPaths ? " The paths that match no file of this project were ignored." : "");
  }

  /// Agents' tools use absolute paths, but a memory's paths are relative to the project.
  private String toProjectPath(String path) {
    String prefix = caller.project().getProject().root().map(root -> root + "/").orElse("");
    return path.startsWith(prefix) ? path.substring(prefix.length()) : path;
  }

  private static String describeSaveResult(SaveResult saveResult) {
    Memory memory = saveResult.memory();
    String outcome =
        (saveResult.duplicate() ? "Already remembered as " : "Saved as ") + memory.id();
    if (memory.status() == Status.SUPERSEDED) {
      return outcome + ", as history: the person has since said otherwise.";
    }
    if (memory.status() == Status.CANDIDATE) {
      return outcome
          + (memory.hasMark(Mark.AWAITS_QUOTE)
              ? ". It takes effect once this turn is captured and the quote bears it out."
              : ", unconfirmed: only recall finds it until the person confirms it.");
    }
    return outcome
        + saveResult.superseded().stream()
            .map(superseded -> ", replacing " + superseded.id())
            .collect(Collectors.joining())
        + ".";
  }

  String handleForget(ToolArguments arguments) {
    Memory memory =
        caller
            .project()
            .suggestArchiving(
                arguments.requireString("id"), arguments.findString("quote").orElse(""));
    boolean hasCommand = host == ToolHost.COMMAND;
    if (!memory.status().isLive()) {
      String outcome = memory.id() + " is " + EnumLabels.of(memory.status()) + ".";
      return hasCommand
          ? "%s `carryover forget %s`, run by the person, erases it for good."
              .formatted(outcome, memory.id())
          : outcome;
    }
    return memory.hasMark(Mark.AWAITS_RETRACTION)
        ? memory.id() + " will be archived once this turn is captured and the quote bears that out."
        : memory.id()
            + " stays: it is archived only on the person's own words. Pass them as quote"
            + (hasCommand ? ", or have them run `carryover archive " + memory.id() + "`." : ".");
  }
}
