package dev.carryover.cli.home;

import dev.carryover.io.AtomicFiles;
import dev.carryover.io.Json;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/// Edits the user's `config.json` and preserves its other keys. Those keys need not be valid, so
/// that an invalid key can be corrected. A file that is not valid JSON is rejected and left
/// unchanged.
public final class ConfigFile {
  private final CarryoverHome home;
  private final Map<String, Object> document;
  private final Set<String> changedKeys = new TreeSet<>();

  /// Reads the file if it exists.
  public ConfigFile(CarryoverHome home) {
    this.home = home;
    document =
        Files.exists(home.getConfigFile())
            ? Config.readDocument(home.getConfigFile())
            : new LinkedHashMap<>();
  }

  /// Returns the explicitly set values by dotted key, sorted, including invalid ones.
  public Map<String, Object> getValues() {
    return Config.flattenKeys(home.getConfigFile(), document);
  }

  /// Sets `keyPath` to a number, a boolean, a string or a list of strings.
  public ConfigFile setValue(String keyPath, Object value) {
    Config.requireValid(home.getConfigFile(), keyPath, value);
    unsetValue(keyPath);
    putNested(document, keyPath, value);
    changedKeys.add(keyPath);
    return this;
  }

  /// Removes `keyPath` and all keys that are nested under it.
  public ConfigFile unsetValue(String keyPath) {
    removeNested(document, keyPath);
    return this;
  }

  /// Verifies that the plugins affected by the changed keys exist and accept their options, then
  /// writes the file.
  public void validateAndSave() {
    PluginConfigValidator.validatePlugins(home, Config.ofValidValues(getValues()), changedKeys);
    AtomicFiles.writePrivateFile(home.getConfigFile(), Json.serializeIndented(document));
  }

  private static void putNested(Map<String, Object> object, String keyPath, Object value) {
    for (Map.Entry<String, Object> entry : object.entrySet()) {
      String prefix = Config.normalizeKey(entry.getKey()) + ".";
      if (keyPath.startsWith(prefix) && entry.getValue() instanceof Map<?, ?> nested) {
        putNested(castToJsonObject(nested), keyPath.substring(prefix.length()), value);
        return;
      }
    }
    object.put(keyPath, value);
  }

  private static void removeNested(Map<String, Object> object, String keyPath) {
    object.keySet().removeIf(name -> (Config.normalizeKey(name) + ".").startsWith(keyPath + "."));
    object.forEach((name, value) -> {
      String prefix = Config.normalizeKey(name) + ".";
      if (keyPath.startsWith(prefix) && value instanceof Map<?, ?> nested) {
        removeNested(castToJsonObject(nested), keyPath.substring(prefix.length()));
      }
    });
  }

  @SuppressWarnings("unchecked") // Json reads every object as such a map.
  private static Map<String, Object> castToJsonObject(Map<?, ?> object) {
    return (Map<String, Object>) object;
  }
}
