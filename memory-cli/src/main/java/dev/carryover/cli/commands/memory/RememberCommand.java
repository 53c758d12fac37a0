package dev.carryover.cli.commands.memory;

import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.SaveResult;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(description = "Save a text verbatim as a memory.")
public final class RememberCommand extends BaseCommand {
  @Parameters(paramLabel = "TEXT", description = "The memory's text (default: read from stdin).")
  private List<String> textArguments = new ArrayList<>();

  @Mixin private MemoryOptions memoryOptions = new MemoryOptions();

  @Option(
      names = "--replaces",
      paramLabel = "ID",
      description = "The id of the memory to supersede.")
  private @Nullable String replacedId;

  @Mixin private JsonOption json = new JsonOption();

  @Override
  protected void run() {
    requireMemoryEnabled();
    Note note = memoryOptions.toNote(readText().strip(), Optional.ofNullable(replacedId));
    SaveResult saveResult = getProjectMemory().remember(note);
    if (json.isEnabled()) {
      Map<String, Object> view = JsonViews.of(saveResult.memory());
      view.put("repeated", saveResult.duplicate());
      view.put("superseded", saveResult.superseded().stream().map(Memory::id).toList());
      getStdout().printJson(view);
      return;
    }
    getStdout()
        .printParts(TextStyle.GREEN.applyTo(saveResult.duplicate() ? "Confirmed " : "Saved     "));
    ListingFormat.printItem(getStdout(), saveResult.memory());
    for (Memory superseded : saveResult.superseded()) {
      getStdout().printParts(TextStyle.DIM.applyTo("Replaces  "));
      ListingFormat.printItem(getStdout(), superseded);
    }
  }

  private String readText() {
    if (!textArguments.isEmpty() && !textArguments.equals(List.of("-"))) {
      return String.join(" ", textArguments);
    }
    if (getTerminal().interactive()) {
      getStderr().printLine("Enter the memory's text, then press Ctrl-D on an empty line.");
      getStderr().flush();
    }
    return TextFiles.readText(getTerminal().in(), Path.of("stdin"));
  }
}
