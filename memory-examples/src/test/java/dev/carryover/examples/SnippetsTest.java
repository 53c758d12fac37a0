package dev.carryover.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.TestInstallation;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/// Verifies that each Java sample in the manual occurs in a source file that the build compiles.
class SnippetsTest {
  private static final Pattern SNIPPET = Pattern.compile("(?ms)^ *```java$(.*?)^ *```$");

  @Test
  void everySnippetOccursInCompiledSource() throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path file :
        findFiles("(memory-(examples|review|team|transcripts)|extras/[^/]+)/src/.*\\.java")) {
      sources.add(removeWhitespace(Files.readString(file)));
    }
    Map<String, Path> snippets = new LinkedHashMap<>();
    for (Path page : findFiles("(README|docs/(embedding|library-modules|plugins|postgres))\\.md")) {
      SNIPPET
          .matcher(Files.readString(page))
          .results()
          .forEach(match -> snippets.put(match.group(1), page));
    }

    assertThat(snippets)
        .isNotEmpty()
        .allSatisfy((snippet, page) ->
            assertThat(
                    sources.stream().anyMatch(source -> source.contains(removeWhitespace(snippet))))
                .as("whether this snippet of %s is in a source file:%s", page, snippet)
                .isTrue());
  }

  /// Removes all whitespace, because a page may indent and wrap `code` differently from the
  /// formatter.
  private static String removeWhitespace(String code) {
    return code.replaceAll("\\s+", "");
  }

  private static List<Path> findFiles(String pattern) throws IOException {
    Path root = TestInstallation.getSourceRoot();
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return directory.endsWith("target") || directory.endsWith(".git")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (root.relativize(file).toString().matches(pattern)) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return files;
  }
}
