package dev.carryover.cli.commands.memory;

import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.ListingFormat;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/// The base class of the commands that change the status of memories.
public abstract class StatusChangeCommand extends BaseCommand {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "The memories' ids.")
  private List<String> ids = new ArrayList<>();

  @Mixin private JsonOption json = new JsonOption();

  private final String resultLabel;
  private final BiFunction<Memories.Editor, String, Memory> transition;

  private StatusChangeCommand(
      String resultLabel, BiFunction<Memories.Editor, String, Memory> transition) {
    this.resultLabel = resultLabel;
    this.transition = transition;
  }

  @Override
  protected final void run() {
    List<String> targetIds =
        ids.stream().map(createIdResolver()::resolveMemoryId).distinct().toList();
    List<Memory> updatedMemories = new ArrayList<>();
    Memories.ChangeSet changeSet =
        getProjectMemory()
            .getMemories()
            .applyChanges(
                Map.of(),
                editor ->
                    targetIds.forEach(id -> updatedMemories.add(transition.apply(editor, id))));
    if (json.isEnabled()) {
      getStdout().printJson(updatedMemories.stream().map(JsonViews::of).toList());
      return;
    }
    updatedMemories.forEach(memory -> printResult(resultLabel, memory));
    changeSet.listChanges().stream()
        .map(Memories.Change::after)
        .filter(memory -> memory.status() == Status.SUPERSEDED)
        .forEach(memory -> printResult("Superseded", memory));
  }

  private void printResult(String label, Memory memory) {
    getStdout().printParts(TextStyle.GREEN.applyTo(label), " ");
    ListingFormat.printItem(getStdout(), memory);
  }

  @CommandLine.Command(description = "Confirm that a memory is correct, which makes it active.")
  public static final class ConfirmCommand extends StatusChangeCommand {
    public ConfirmCommand() {
      super("Confirmed", Memories.Editor::confirm);
    }
  }

  @CommandLine.Command(description = "Deactivate a memory without erasing it.")
  public static final class ArchiveCommand extends StatusChangeCommand {
    public ArchiveCommand() {
      super("Archived", Memories.Editor::archive);
    }
  }

  @CommandLine.Command(
      description = "Return an archived or superseded memory to its previous status.")
  public static final class RestoreCommand extends StatusChangeCommand {
    public RestoreCommand() {
      super("Restored", Memories.Editor::restore);
    }
  }
}
