package dev.carryover.cli.commands.config;

import dev.carryover.MemoryException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.ConfigKey;
import dev.carryover.io.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/// Converts command-line arguments to a value of a configuration key's type.
final class ConfigValueParser {
  private static final Set<ConfigKey> PLUGIN_LIST_KEYS =
      Set.of(ConfigKey.EXTRACTORS, ConfigKey.RANKERS, ConfigKey.REDACTORS);

  private ConfigValueParser() {}

  /// Returns the parsed value. If `arguments` do not match the key's type, returns them as a
  /// string, which validation then rejects.
  static Object parseValue(CarryoverHome home, String keyPath, List<String> arguments) {
    Object defaultValue = Config.findKey(keyPath).map(ConfigKey::getDefaultValue).orElse("");
    if (defaultValue instanceof List
        || (keyPath.startsWith(Config.OPTIONS_PREFIX) && arguments.size() > 1)) {
      return parseList(home, keyPath, arguments);
    }
    String text = String.join(" ", arguments);
    if (defaultValue instanceof Integer && text.matches("\\d{1,9}")) {
      return Integer.valueOf(text);
    }
    if (defaultValue instanceof Boolean && text.matches("(?i)true|yes|on|false|no|off")) {
      return text.matches("(?i)true|yes|on");
    }
    return text;
  }

  /// Returns `arguments` as a list. A single argument that is a JSON array of strings is expanded.
  static List<String> parseList(CarryoverHome home, String keyPath, List<String> arguments) {
    Optional<ConfigKey> key = Config.findKey(keyPath);
    Stream<String> values = expandJsonArray(keyPath, arguments).stream();
    if (key.filter(PLUGIN_LIST_KEYS::contains).isPresent()) {
      return values.flatMap(names -> Stream.of(names.split(","))).map(String::strip).toList();
    }
    if (key.equals(Optional.of(ConfigKey.EXCLUDE))) {
      return values.map(directory -> toAbsolutePath(home, directory)).toList();
    }
    return values.toList();
  }

  private static String toAbsolutePath(CarryoverHome home, String directory) {
    return directory.isBlank() || directory.startsWith("~/")
        ? directory
        : home.getWorkingDirectory().resolve(directory).normalize().toString();
  }

  private static List<String> expandJsonArray(String keyPath, List<String> arguments) {
    // A regular expression such as [0-9]+ also starts with a bracket.
    if (arguments.size() > 1 || !arguments.getFirst().matches("(?s)\\[\\s*(\".*\"\\s*)?]")) {
      return arguments;
    }
    try (JsonParser parser = Json.createParser(arguments.getFirst())) {
      parser.nextToken();
      return ((List<?>) Json.parseValue(parser)).stream().map(String::valueOf).toList();
    } catch (JacksonException e) {
      throw new MemoryException(
          "The value of '"
              + keyPath
              + "' is not a valid JSON array. Pass the elements as separate arguments.",
          e);
    }
  }
}
