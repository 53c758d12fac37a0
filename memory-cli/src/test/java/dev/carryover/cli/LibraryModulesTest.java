package dev.carryover.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.TestInstallation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Verifies that the libraries in the BOM leave logging and the terminal to the host application.
class LibraryModulesTest {
  private static final Path ROOT = TestInstallation.getSourceRoot();
  private static final Pattern LIBRARY = Pattern.compile("<artifactId>(memory-(?!bom<)[\\w-]+)<");

  /// A logger finder, picocli, a class of the command, or a standard stream outside a comment.
  private static final Pattern HOST_FACILITY =
      Pattern.compile(
          "LoggerFinder|picocli|dev\\.carryover\\.cli\\b|(?m:^(?!\\s*//).*System\\.(?:in|out|err|console|exit)\\b)");

  static Stream<String> listLibraries() throws IOException {
    return LIBRARY
        .matcher(Files.readString(ROOT.resolve("extras/memory-bom/pom.xml")))
        .results()
        .map(match -> match.group(1));
  }

  @ParameterizedTest
  @MethodSource("listLibraries")
  void libraryHasNoLoggerFinderAndUsesNoTerminal(String artifactId) throws IOException {
    Path module =
        ROOT.resolve(Files.exists(ROOT.resolve(artifactId)) ? "" : "extras").resolve(artifactId);
    List<Path> files;
    try (Stream<Path> paths = Files.walk(module.resolve("src/main"))) {
      files = paths.filter(Files::isRegularFile).toList();
    }

    assertThat(files).noneMatch(file -> file.endsWith("java.lang.System$LoggerFinder"));
    assertThat(files)
        .filteredOn(file -> file.toString().endsWith(".java"))
        .allSatisfy(file ->
            assertThat(HOST_FACILITY.matcher(Files.readString(file)).find())
                .as("%s", file)
                .isFalse());
  }
}
