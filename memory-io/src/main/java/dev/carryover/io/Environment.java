package dev.carryover.io;

import dev.carryover.MemoryException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/// The environment variables and the working directory that determine where files are. Paths are
/// based on `$HOME`, which Java's `user.home` ignores.
public class Environment {
  private final Map<String, String> variables;
  private final Path workingDirectory;

  /// Creates the environment of a process with `variables` and `workingDirectory`.
  public Environment(Map<String, String> variables, Path workingDirectory) {
    this.variables = variables;
    this.workingDirectory = workingDirectory.toAbsolutePath();
  }

  /// Returns all environment variables, for a child process. They may contain secrets: never log
  /// them.
  public final Map<String, String> getEnvironment() {
    return variables;
  }

  /// Returns the environment variable `name`, or empty if it is unset or has an empty value.
  public final Optional<String> findVariable(String name) {
    String value = variables.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /// Returns the directory in which the process was started.
  public final Path getWorkingDirectory() {
    return workingDirectory;
  }

  /// Returns the user's home directory.
  public final Path getUserHome() {
    Optional<String> userHome = findVariable("HOME");
    if (userHome.isEmpty()) {
      throw new MemoryException("HOME is not set. Set it to your home directory.");
    }
    return workingDirectory.resolve(userHome.get());
  }

  /// Returns the directory in the environment variable `variableName`, or else `defaultPath`
  /// relative to the user's home directory.
  public final Path resolveDirectory(String variableName, String defaultPath) {
    Optional<String> override = findVariable(variableName);
    return override.isPresent()
        ? workingDirectory.resolve(override.get())
        : getUserHome().resolve(defaultPath);
  }
}
