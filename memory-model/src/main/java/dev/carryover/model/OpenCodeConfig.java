package dev.carryover.model;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Reads what OpenCode's configuration files say about the provider `providerId`.
record OpenCodeConfig(BackendConfig config, String providerId) {
  private static final List<String> FILE_NAMES = List.of("opencode.json", "opencode.jsonc");

  /// Returns the provider's entry, merged from the user's configuration in OpenCode's order.
  ObjectNode readProviderEntry() {
    ObjectNode entry = Json.createObject();
    readUserConfigs().forEach(source -> mergeObject(entry, getProviderEntry(source)));
    return entry;
  }

  /// Returns the id of the user's `small_model`, or an empty string if it is unset or belongs to
  /// another provider.
  String readSmallModelId() {
    String qualifiedId = "";
    for (JsonNode source : readUserConfigs()) {
      qualifiedId = source.path("small_model").asString(qualifiedId);
    }
    return qualifiedId.startsWith(providerId + "/")
        ? qualifiedId.substring(providerId.length() + 1)
        : "";
  }

  /// Returns true if a project's configuration in `directory` or above it has an entry for the
  /// provider. Such an entry can change the server, and can name code that OpenCode would run.
  boolean isOverriddenByProject(Path directory) {
    Path userDirectory = config.getUserHome().resolve(".opencode");
    return Stream.iterate(directory, ancestor -> ancestor != null, Path::getParent)
        .flatMap(ancestor -> Stream.of(ancestor, ancestor.resolve(".opencode")))
        .filter(candidate -> !candidate.equals(userDirectory))
        .flatMap(OpenCodeConfig::listConfigFiles)
        .anyMatch(file -> getProviderEntry(ClientSettings.readJsonFile(file)).isObject());
  }

  private JsonNode getProviderEntry(JsonNode source) {
    return source.path("provider").path(providerId);
  }

  private List<JsonNode> readUserConfigs() {
    Path globalDirectory =
        config.resolveDirectory("XDG_CONFIG_HOME", ".config").resolve("opencode");
    List<Path> files = new ArrayList<>(List.of(globalDirectory.resolve("config.json")));
    listConfigFiles(globalDirectory).forEach(files::add);
    config.getEnvironmentVariable("OPENCODE_CONFIG").map(Path::of).ifPresent(files::add);
    listConfigFiles(config.getUserHome().resolve(".opencode")).forEach(files::add);
    config.getEnvironmentVariable("OPENCODE_CONFIG_DIR").stream()
        .flatMap(directory -> listConfigFiles(Path.of(directory)))
        .forEach(files::add);
    return Stream.concat(
            files.stream().map(OpenCodeConfig::readConfigFile),
            config.getEnvironmentVariable("OPENCODE_CONFIG_CONTENT").stream()
                .map(content -> ClientSettings.parseJson(content, "OPENCODE_CONFIG_CONTENT")))
        .toList();
  }

  private static Stream<Path> listConfigFiles(Path directory) {
    return FILE_NAMES.stream().map(directory::resolve).filter(Files::isRegularFile);
  }

  /// Reads `file`, and makes the relative paths in its `{file:PATH}` references absolute.
  private static JsonNode readConfigFile(Path file) {
    String prefix = "{file:" + file.toAbsolutePath().getParent() + "/";
    return ClientSettings.parseJson(
        ClientSettings.readTextFile(file)
            .replaceAll("\\{file:(?![/~])", Matcher.quoteReplacement(prefix)),
        file.toString());
  }

  private static void mergeObject(ObjectNode target, JsonNode source) {
    source.forEachEntry((name, value) -> {
      if (value.isObject() && target.get(name) instanceof ObjectNode nestedTarget) {
        mergeObject(nestedTarget, value);
      } else {
        target.set(name, value);
      }
    });
  }
}
