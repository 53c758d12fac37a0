package dev.carryover.cli.agent;

import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.Json;
import dev.carryover.transcripts.internal.JsonObject;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/// File system lookups that the agent adapters share.
public final class AgentFiles {
  private AgentFiles() {}

  /// Returns `cwd` and its ancestors up to the repository root, or only `cwd` outside a repository.
  public static List<Path> listAncestorsInRepository(Path cwd) {
    List<Path> ancestors = new ArrayList<>();
    for (Path directory = cwd; directory != null; directory = directory.getParent()) {
      ancestors.add(directory);
      if (Files.exists(directory.resolve(".git"))) {
        return List.copyOf(ancestors);
      }
    }
    return List.of(cwd);
  }

  /// Reads an agent's JSON settings, which may have comments. A missing or invalid `file` has no
  /// fields, since the agent ignores it too.
  public static JsonObject readSettings(Path file) {
    if (!file.toFile().isFile()) {
      return new JsonObject(Map.of());
    }
    JsonFactory factory = JsonFactory.builder().enable(JsonReadFeature.ALLOW_JAVA_COMMENTS).build();
    try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), file.toFile())) {
      parser.nextToken();
      return new JsonObject(Json.parseObject(parser));
    } catch (JacksonException _) {
      return new JsonObject(Map.of());
    }
  }

  /// Returns every executable called `name` on the PATH.
  public static List<Path> findExecutables(CarryoverHome home, String name) {
    List<Path> executables = new ArrayList<>();
    for (String directory : home.findVariable("PATH").orElse("").split(File.pathSeparator, -1)) {
      Path executable = Path.of(directory, name);
      if (executable.isAbsolute()
          && Files.isRegularFile(executable)
          && Files.isExecutable(executable)) {
        executables.add(executable);
      }
    }
    return executables;
  }
}
