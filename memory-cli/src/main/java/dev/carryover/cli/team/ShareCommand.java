package dev.carryover.cli.team;

import dev.carryover.Memory;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.team.TeamExchange;
import dev.carryover.team.TeamExchange.ShareResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/// `carryover share`.
@CommandLine.Command(description = "Share memories with the team, as files in .carryover/team.")
public final class ShareCommand extends BaseCommand {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "The ids of the memories to share.")
  private List<String> ids = List.of();

  @Mixin private final JsonOption json = new JsonOption();

  /// Creates the command.
  public ShareCommand() {}

  @Override
  protected void run() {
    List<ShareResult> results = new ArrayList<>();
    TeamExchangeFactory.createExchange(getHome(), getEngine(), getProjectMemory())
        .shareMemories(
            ids.stream().map(createIdResolver()::resolveMemoryId).toList(),
            result -> {
              results.add(result);
              if (!json.isEnabled()) {
                printMemory(result.memory());
              }
            });
    if (json.isEnabled()) {
      getStdout().printJson(results.stream().map(ShareCommand::toJsonView).toList());
    } else if (results.getFirst().file().isPresent()) {
      getStdout().printLine("Commit ", TeamExchange.DIRECTORY, " to publish the change.");
    } else {
      getStdout().printLine("Run `carryover team sync` to publish the change.");
    }
  }

  private void printMemory(Memory memory) {
    getStdout()
        .printLine(
            TextStyle.GREEN.applyTo("Shared "),
            TextStyle.DIM.applyTo(memory.id()),
            " ",
            memory.text());
  }

  private static Map<String, Object> toJsonView(ShareResult result) {
    Map<String, Object> view = JsonViews.of(result.memory());
    result.file().ifPresent(file -> view.put("file", file));
    return view;
  }
}
