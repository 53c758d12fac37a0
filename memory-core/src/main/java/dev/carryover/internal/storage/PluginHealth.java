package dev.carryover.internal.storage;

import dev.carryover.internal.plugin.ActivePlugins;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.plugin.WeightedRanker;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.store.StateTable;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The last background failure of each plugin, stored for the user until the plugin succeeds again.
///
/// @param userState the state table of the user scope
public record PluginHealth(StateTable userState) {
  private static final int MAX_REASON_LENGTH = 400;

  public static String getExtractorKey(String name) {
    return "extractor '" + name + "'";
  }

  public static String getRankerKey(String name) {
    return "ranker '" + name + "'";
  }

  public Optional<String> findFailure(String pluginKey) {
    return userState.findValue(StateNamespaces.PLUGIN_FAILURE, pluginKey);
  }

  /// Logs `failure`, and stores its reason as redacted by `sanitizer`.
  public void recordFailure(String pluginKey, Throwable failure, TextSanitizer sanitizer) {
    String reason = sanitizer.redactText(Diagnostics.logFailure("The " + pluginKey, failure));
    userState.putValue(
        StateNamespaces.PLUGIN_FAILURE,
        pluginKey,
        Texts.truncate(Texts.collapseWhitespace(reason), MAX_REASON_LENGTH));
  }

  public void clearFailure(String pluginKey) {
    userState.deleteValue(StateNamespaces.PLUGIN_FAILURE, pluginKey);
  }

  /// Returns a warning for each stored failure of one of `plugins`.
  public List<String> listWarnings(ActivePlugins plugins) {
    List<String> pluginKeys = new ArrayList<>();
    for (String name : plugins.extractors().keySet()) {
      pluginKeys.add(getExtractorKey(name));
    }
    for (WeightedRanker ranker : plugins.rankers()) {
      pluginKeys.add(getRankerKey(ranker.name()));
    }
    // A plugin that was skipped at startup has its own warning.
    pluginKeys.removeIf(
        key -> plugins.startupErrors().stream().anyMatch(error -> error.startsWith("The " + key)));
    List<String> warnings = new ArrayList<>();
    for (Map.Entry<String, String> failure :
        userState.getValues(StateNamespaces.PLUGIN_FAILURE, pluginKeys).entrySet()) {
      warnings.add(
          "The "
              + failure.getKey()
              + " is failing, and its work stays queued: "
              + failure.getValue());
    }
    return warnings;
  }
}
