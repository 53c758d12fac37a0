package dev.carryover.cli.commands.config;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.eval.Comparison;
import dev.carryover.eval.ConfigurationComparer;
import dev.carryover.eval.LabelledQuery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// Compares the current configuration with another one on the project's journal.
@CommandLine.Command(
    description = "Replay this project's prompts under another configuration, and compare.")
public final class EvalCommand extends BaseCommand {
  @Option(
      names = "--config",
      required = true,
      paramLabel = "FILE",
      description = "The configuration to try, in the format of config.json.")
  private @Nullable Path configFile;

  @Option(
      names = "--queries",
      paramLabel = "FILE",
      description = "JSON Lines of {\"text\": QUERY, \"evidence\": [ID...]}, for recall@k and MRR.")
  private @Nullable Path queryFile;

  @Option(
      names = "--sessions",
      paramLabel = "N",
      description = "Replay the last N sessions (default: ${DEFAULT-VALUE}).")
  private int sessionLimit = ConfigurationComparer.DEFAULT.sessionLimit();

  @Option(
      names = "-k",
      paramLabel = "N",
      description = "The hits to examine for each query (default: ${DEFAULT-VALUE}).")
  private int k = ConfigurationComparer.DEFAULT.k();

  @Mixin private JsonOption json = new JsonOption();

  @Override
  protected void run() {
    Path workingDirectory = getHome().getWorkingDirectory();
    Path candidateFile = workingDirectory.resolve(Objects.requireNonNull(configFile));
    if (!Files.isRegularFile(candidateFile)) {
      throw new MemoryException(
          "--config must be an existing file, but was " + candidateFile + ".");
    }
    List<LabelledQuery> queries =
        queryFile == null
            ? List.of()
            : LabelledQueryReader.readQueries(workingDirectory.resolve(queryFile));
    Map<String, String> environment = new HashMap<>(getHome().getEnvironment());
    environment.put("CARRYOVER_CONFIG", candidateFile.toString());
    Comparison comparison =
        new ConfigurationComparer(sessionLimit, queries, k)
            .compareConfigurations(
                getProjectMemory(),
                createBuilder(getHome()),
                createBuilder(new CarryoverHome(environment, workingDirectory)));
    if (json.isEnabled()) {
      getStdout().printJson(ComparisonFormat.createJsonView(comparison));
    } else {
      ComparisonFormat.printComparison(getStdout(), comparison, configFile.toString());
    }
  }

  private static Carryover.Builder createBuilder(CarryoverHome home) {
    return EngineFactory.createBuilder(home, Config.load(home));
  }
}
