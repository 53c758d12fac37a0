package dev.carryover.cli.setup;

import dev.carryover.MemoryException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.ConfigFile;
import dev.carryover.cli.home.ConfigKey;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Recommends the model extractor, and saves the user's choice of its back end.
record ModelSetup(CarryoverHome home) {
  static final String ENABLE_HINT =
      "Only rules extract memories. `carryover init --model agent` lets your agent's model find"
          + " many more, with no API key.";

  private static final String MODEL_EXTRACTOR = "model";
  private static final String NO_BACKEND = "none";
  private static final String RECOMMENDED_BACKEND = "agent";
  private static final List<String> BACKENDS =
      List.of(RECOMMENDED_BACKEND, "claude", "codex", "anthropic", "openai", "ollama");

  private static final String RECOMMENDATION =
      """

      Recommended: let a model write the memories. It finds many more than the rules do.
        Sends  a redacted outline of each session (your messages, the agent's conclusions, failed
               commands, names of changed files) and the related memories
        To     only the agent that ran the session, with its own login and its cheapest model
        Costs  about one call per session, up to 15,000 tokens, from that agent's quota: about
               a cent at API prices. At most 100 calls a day
      """;

  boolean isModelEnabled() {
    return Config.load(home).getList(ConfigKey.EXTRACTORS).contains(MODEL_EXTRACTOR);
  }

  /// Returns the back end that the user selects, which may be `none`. Returns empty if the user has
  /// chosen before, `terminal` is not interactive, or its input ends.
  Optional<String> promptForBackend(Terminal terminal, Printer stdout) {
    if (!terminal.interactive()
        || new ConfigFile(home).getValues().containsKey(ConfigKey.EXTRACTORS.getPath())) {
      return Optional.empty();
    }
    RECOMMENDATION.lines().forEach(stdout::printLine);
    Optional<String> backend;
    do {
      backend = terminal.promptForLine("Enable it? [Y/n]").map(ModelSetup::parseResponse);
    } while (backend.isPresent() && !isValidBackend(backend.get()));
    return backend;
  }

  private static String parseResponse(String response) {
    String normalized = response.toLowerCase(Locale.ROOT);
    return switch (normalized) {
      case "", "y", "yes" -> RECOMMENDED_BACKEND;
      case "n", "no" -> NO_BACKEND;
      default -> normalized;
    };
  }

  private static boolean isValidBackend(String backend) {
    return backend.equals(NO_BACKEND) || BACKENDS.contains(backend);
  }

  /// Saves the back end `name`, and returns a confirmation unless it is `none`. It writes
  /// `extractors` for `none` too, so that a later run does not prompt again.
  Optional<String> saveBackend(String name) {
    String backend = name.toLowerCase(Locale.ROOT);
    if (!isValidBackend(backend)) {
      throw new MemoryException(
          "--model must be %s or none, but was '%s'.".formatted(String.join(", ", BACKENDS), name));
    }
    List<String> extractors = new ArrayList<>(Config.load(home).getList(ConfigKey.EXTRACTORS));
    extractors.remove(MODEL_EXTRACTOR);
    ConfigFile configFile = new ConfigFile(home);
    if (!backend.equals(NO_BACKEND)) {
      extractors.add(MODEL_EXTRACTOR);
      configFile.setValue(Config.OPTIONS_PREFIX + MODEL_EXTRACTOR + ".backend", backend);
    }
    configFile.setValue(ConfigKey.EXTRACTORS.getPath(), extractors).validateAndSave();
    return switch (backend) {
      case NO_BACKEND -> Optional.empty();
      case RECOMMENDED_BACKEND ->
          Optional.of("Each new session is also read by its agent's model, after redaction.");
      default ->
          Optional.of("New sessions are also sent to the " + backend + " model, after redaction.");
    };
  }
}
