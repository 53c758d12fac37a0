package dev.carryover.cli.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/// Installs the distribution archive from the build, as a user without Maven would.
public final class TestInstallation {
  private static final Path BASE_DIRECTORY =
      Path.of(
          System.getProperty("basedir"),
          "target",
          "installed",
          System.getProperty("carryover.fork", ""));
  private static Path launcher;

  private TestInstallation() {}

  /// Returns the launcher, installed once per test run at a path with a space, a quote and an
  /// accent.
  public static synchronized Path getLauncher() {
    if (launcher == null) {
      TestProcesses.runProcess(
              new ProcessBuilder("rm", "-rf", BASE_DIRECTORY.resolve("shared").toString()), "")
          .assertSuccess();
      launcher =
          installArchive(
              BASE_DIRECTORY.resolve("shared").resolve("Zoé's tools"),
              Path.of(System.getProperty("java.home")));
    }
    return launcher;
  }

  /// Installs into `prefix` with the JDK at `javaHome`, and returns the launcher's path.
  public static Path installArchive(Path prefix, Path javaHome) {
    Path tempDirectory = createTempDirectory();
    Map<String, String> environment = new HashMap<>(TestProcesses.createEnvironment(tempDirectory));
    environment.put("JAVA_HOME", javaHome.toString());
    TestProcesses.runProcess(
            TestProcesses.createBuilder(
                tempDirectory, environment, "tar", "-xzf", getArchive(), "--strip-components=1"),
            "")
        .assertSuccess();
    TestProcesses.runProcess(
            TestProcesses.createBuilder(
                tempDirectory, environment, "./install.sh", "--prefix", prefix, "--no-init"),
            "")
        .assertSuccess();
    TestProcesses.runProcess(new ProcessBuilder("rm", "-rf", tempDirectory.toString()), "")
        .assertSuccess();
    return prefix.resolve("bin/carryover");
  }

  /// Returns the root of the source tree.
  public static Path getSourceRoot() {
    Path directory = Path.of(System.getProperty("basedir"));
    while (!Files.isDirectory(directory.resolve(".mvn"))) {
      directory = directory.getParent();
    }
    return directory;
  }

  private static Path getArchive() {
    return Path.of(System.getProperty("carryover.archive"));
  }

  private static Path createTempDirectory() {
    try {
      return Files.createTempDirectory(Files.createDirectories(BASE_DIRECTORY), "run");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
