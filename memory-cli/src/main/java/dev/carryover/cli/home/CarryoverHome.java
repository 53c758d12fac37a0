package dev.carryover.cli.home;

import dev.carryover.io.Environment;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/// The locations of Carryover's files, and the environment and working directory that determine
/// them. Commands read environment variables only through this class.
public final class CarryoverHome extends Environment {
  /// Creates the locations for a process with `environment` and `workingDirectory`.
  public CarryoverHome(Map<String, String> environment, Path workingDirectory) {
    super(environment, workingDirectory);
  }

  /// Returns Carryover's data directory, which may not exist yet.
  public Path getDataDirectory() {
    return resolveDirectory("CARRYOVER_HOME", ".carryover");
  }

  /// Returns the database file of the default store.
  public Path getDatabaseFile() {
    return getDataDirectory().resolve("memory.db");
  }

  /// Returns the user's configuration file.
  public Path getConfigFile() {
    Optional<String> override = findVariable("CARRYOVER_CONFIG");
    return override.isPresent()
        ? getWorkingDirectory().resolve(override.get())
        : getDataDirectory().resolve("config.json");
  }

  /// Returns the directory of plugin jars.
  public Path getPluginDirectory() {
    return getDataDirectory().resolve("plugins");
  }

  /// Returns the path of the installed launcher, which is stable across upgrades, or empty if the
  /// launcher did not start this process.
  public Optional<Path> findLauncher() {
    return Optional.ofNullable(System.getProperty("carryover.launcher")).map(Path::of);
  }

  /// Returns true if `CARRYOVER_OFF` disables memory for this process.
  public boolean isMemoryDisabled() {
    String value = findVariable("CARRYOVER_OFF").orElse("0");
    return !value.equals("0") && !value.equalsIgnoreCase("false");
  }
}
