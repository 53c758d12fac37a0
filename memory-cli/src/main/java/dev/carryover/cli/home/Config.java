package dev.carryover.cli.home;

import dev.carryover.MemoryConfigException;
import dev.carryover.MemoryException;
import dev.carryover.io.Json;
import dev.carryover.text.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/// The user's `config.json`, optionally merged with a repository's. Keys may be nested or dotted. A
/// repository can only change budgets, add list elements and disable features.
public final class Config {
  /// The prefix of the keys that are passed to plugins.
  public static final String OPTIONS_PREFIX = "options.";

  private static final int MAX_REPORTED_VALUE_LENGTH = 40;

  private final Map<String, Object> values;

  private Config(Map<String, Object> values) {
    this.values = values;
  }

  /// Reads the user's configuration file. If the file is missing, every key has its default.
  public static Config load(CarryoverHome home) {
    return new Config(readValues(home.getConfigFile()));
  }

  /// Returns this configuration merged with `.carryover/config.json` in `projectRoot`.
  public Config withProjectConfig(CarryoverHome home, Path projectRoot) {
    Path file = projectRoot.resolve(".carryover/config.json");
    if (file.equals(home.getConfigFile()) || !Files.isRegularFile(file)) {
      return this;
    }
    Map<String, Object> merged = new TreeMap<>(values);
    for (Map.Entry<String, Object> entry : readValues(file).entrySet()) {
      Optional<ConfigKey> key = findKey(entry.getKey());
      if (key.isEmpty() || !key.get().isAllowedInRepository()) {
        throw new MemoryConfigException(
            "%s: a repository may not set '%s'. Remove it, or move it to %s."
                .formatted(file, entry.getKey(), home.getConfigFile()));
      }
      Object value = entry.getValue();
      if (value instanceof Boolean enabled) {
        value = enabled || getBoolean(key.get());
      } else if (value instanceof List<?> projectValues) {
        List<Object> combined = new ArrayList<>(getList(key.get()));
        combined.addAll(projectValues);
        value = combined;
      }
      merged.put(entry.getKey(), value);
    }
    return new Config(merged);
  }

  /// Returns the explicitly set values by dotted key, sorted.
  public Map<String, Object> getValues() {
    return Collections.unmodifiableMap(values);
  }

  /// Returns the value of `key`, or its default.
  public Object getValue(ConfigKey key) {
    return values.getOrDefault(key.getPath(), key.getDefaultValue());
  }

  /// Returns the value of an integer key.
  public int getInt(ConfigKey key) {
    return ((Number) getValue(key)).intValue();
  }

  /// Returns the value of a boolean key.
  public boolean getBoolean(ConfigKey key) {
    return (Boolean) getValue(key);
  }

  /// Returns the value of a string key.
  public String getString(ConfigKey key) {
    return (String) getValue(key);
  }

  /// Returns the value of a list key. The list of redactors always contains `secrets`.
  public List<String> getList(ConfigKey key) {
    List<String> values = toStrings((List<?>) getValue(key));
    // Only options.secrets.enabled=false disables secrets; omitting it from the list does not.
    if (key == ConfigKey.REDACTORS && !values.contains("secrets")) {
      values.addFirst("secrets");
    }
    return values;
  }

  /// Returns the options of `pluginName`. A list's elements are joined by newlines.
  public Map<String, String> getPluginOptions(String pluginName) {
    String prefix = OPTIONS_PREFIX + pluginName + ".";
    Map<String, String> options = new HashMap<>();
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      if (entry.getKey().startsWith(prefix)) {
        options.put(
            entry.getKey().substring(prefix.length()),
            entry.getValue() instanceof List<?> list
                ? String.join("\n", toStrings(list))
                : entry.getValue().toString());
      }
    }
    return options;
  }

  /// Returns the key with the dotted name `keyPath`, or empty if it is unknown.
  public static Optional<ConfigKey> findKey(String keyPath) {
    for (ConfigKey key : ConfigKey.values()) {
      if (key.getPath().equals(keyPath)) {
        return Optional.of(key);
      }
    }
    return Optional.empty();
  }

  private static List<String> toStrings(List<?> list) {
    List<String> strings = new ArrayList<>();
    for (Object element : list) {
      strings.add(String.valueOf(element));
    }
    return strings;
  }

  /// Parses `file`, and reports any failure as a [MemoryConfigException].
  static Map<String, Object> readDocument(Path file) {
    try {
      return Json.readObject(file);
    } catch (MemoryException e) {
      throw new MemoryConfigException(String.valueOf(e.getMessage()), e);
    }
  }

  private static Map<String, Object> readValues(Path file) {
    if (!Files.exists(file)) {
      return new TreeMap<>();
    }
    Map<String, Object> values = flattenKeys(file, readDocument(file));
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      requireValid(file, entry.getKey(), entry.getValue());
    }
    return values;
  }

  /// Returns a configuration that contains only the valid entries of `values`.
  static Config ofValidValues(Map<String, Object> values) {
    Map<String, Object> validValues = new TreeMap<>(values);
    validValues
        .entrySet()
        .removeIf(entry -> findValidationError(entry.getKey(), entry.getValue()).isPresent());
    return new Config(validValues);
  }

  static Map<String, Object> flattenKeys(Path file, Map<?, ?> object) {
    Map<String, Object> values = new TreeMap<>();
    flattenInto(file, "", object, values);
    return values;
  }

  private static void flattenInto(
      Path file, String prefix, Map<?, ?> object, Map<String, Object> flattened) {
    for (Map.Entry<?, ?> entry : object.entrySet()) {
      String keyPath = prefix + normalizeKey(entry.getKey().toString());
      if (entry.getValue() instanceof Map<?, ?> nested) {
        flattenInto(file, keyPath + ".", nested, flattened);
      } else if (flattened.put(keyPath, entry.getValue()) != null) {
        throw new MemoryConfigException(file + ": '" + keyPath + "' is set twice. Remove one.");
      }
    }
  }

  /// Returns `name` stripped and in lower case, the form in which keys are compared.
  public static String normalizeKey(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /// Throws an exception that names `file` if `keyPath` is unknown or `value` is invalid.
  static void requireValid(Path file, String keyPath, Object value) {
    Optional<String> error = findValidationError(keyPath, value);
    if (error.isPresent()) {
      throw new MemoryConfigException(file + ": " + error.get());
    }
  }

  /// Returns an error message if `keyPath` is unknown or `value` is invalid for it.
  public static Optional<String> findValidationError(String keyPath, Object value) {
    if (keyPath.startsWith(OPTIONS_PREFIX)) {
      return Optional.empty();
    }
    Optional<ConfigKey> key = findKey(keyPath);
    if (key.isEmpty()) {
      return Optional.of("unknown key '" + keyPath + "'. `carryover config` lists the keys.");
    }
    Object defaultValue = key.get().getDefaultValue();
    String expectedType = "";
    if (defaultValue instanceof Integer && !(value instanceof Integer number && number >= 0)) {
      expectedType = "an integer >= 0";
    } else if (defaultValue instanceof Boolean && !(value instanceof Boolean)) {
      expectedType = "true or false";
    } else if (defaultValue instanceof String && !(value instanceof String)) {
      expectedType = "a string";
    } else if (defaultValue instanceof List && !isStringList(value)) {
      expectedType = "a list of non-blank strings, such as [\"one\", \"two\"]";
    } else if (key.get() == ConfigKey.PRIVATE_PATTERNS) {
      return findPatternError((List<?>) value);
    }
    return expectedType.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "'"
                + keyPath
                + "' must be "
                + expectedType
                + ", but was "
                + describeValue(value, defaultValue)
                + ".");
  }

  /// The value of a string or list key may be a secret, so only its type is described.
  private static String describeValue(Object value, Object defaultValue) {
    boolean maybeSecret = defaultValue instanceof String || defaultValue instanceof List;
    return switch (value) {
      case List<?> _ ->
          defaultValue instanceof List ? "a list with a blank or nested element" : "a list";
      case String _ when maybeSecret -> "a string";
      case Number _ when maybeSecret -> "a number";
      default -> Texts.truncate(Json.serialize(value), MAX_REPORTED_VALUE_LENGTH);
    };
  }

  private static boolean isStringList(Object value) {
    if (!(value instanceof List<?> list)) {
      return false;
    }
    for (Object element : list) {
      if (element instanceof Map || element instanceof List || element.toString().isBlank()) {
        return false;
      }
    }
    return true;
  }

  /// A pattern may contain a secret, so the message contains its index and not its text.
  private static Optional<String> findPatternError(List<?> patterns) {
    for (int i = 0; i < patterns.size(); i++) {
      try {
        Pattern.compile(patterns.get(i).toString());
      } catch (PatternSyntaxException e) {
        return Optional.of(
            "pattern %d of '%s' is not a regular expression: %s."
                .formatted(i + 1, ConfigKey.PRIVATE_PATTERNS.getPath(), e.getDescription()));
      }
    }
    return Optional.empty();
  }
}
