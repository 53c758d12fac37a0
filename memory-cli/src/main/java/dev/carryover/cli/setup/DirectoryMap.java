package dev.carryover.cli.setup;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.cli.home.CarryoverHome;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/// The values of `capture --map`. A mapping never applies to a path in an existing checkout.
final class DirectoryMap {
  private final List<Mapping> mappings = new ArrayList<>();
  private final Map<Path, Path> mappedPaths = new HashMap<>();

  /// Maps a directory that matches `glob`, and everything below it, to `target`.
  record Mapping(String glob, PathMatcher matcher, Path target) {
    /// Returns the topmost of `path` and its ancestors that matches.
    Optional<Path> findMatchingRoot(Path path) {
      Optional<Path> root = Optional.empty();
      for (Path ancestor = path; ancestor != null; ancestor = ancestor.getParent()) {
        root = matcher.matches(ancestor) ? Optional.of(ancestor) : root;
      }
      return root;
    }
  }

  /// Throws if a key of `directoriesByGlob` is not a valid glob, or its value not a directory.
  DirectoryMap(CarryoverHome home, Map<String, String> directoriesByGlob) {
    directoriesByGlob.forEach((glob, directory) -> {
      Path target = resolvePath(home, directory);
      if (directory.isBlank() || !Files.isDirectory(target)) {
        throw new MemoryException(
            "--map %s=%s: DIR must be an existing directory.".formatted(glob, directory));
      }
      if (glob.isBlank()) {
        throw new MemoryException("--map =" + directory + ": GLOB must not be empty.");
      }
      String pattern = glob.startsWith("**") ? glob : resolvePath(home, glob).toString();
      try {
        mappings.add(
            new Mapping(glob, FileSystems.getDefault().getPathMatcher("glob:" + pattern), target));
      } catch (PatternSyntaxException e) {
        throw new MemoryException(
            "--map: '%s' is not a valid glob: %s.".formatted(glob, e.getDescription()), e);
      }
    });
  }

  /// Expands a leading tilde too: no shell does so in a quoted argument.
  private static Path resolvePath(CarryoverHome home, String text) {
    return (text.startsWith("~/")
            ? home.getUserHome().resolve(text.substring(2))
            : home.getWorkingDirectory().resolve(text))
        .normalize();
  }

  List<Mapping> getMappings() {
    return mappings;
  }

  /// Returns the first mapping that applies to `path`.
  Optional<Mapping> findMapping(Path path) {
    return mappings.stream()
        .filter(mapping ->
            mapping.findMatchingRoot(path).isPresent() && !path.startsWith(mapping.target()))
        .findFirst()
        .filter(_ -> Carryover.builder().detectSessionOrigin(path).repositoryKeys().isEmpty());
  }

  /// Returns the path below the target that corresponds to `path`, or else `path`.
  Path mapPath(Path path) {
    return mappedPaths.computeIfAbsent(
        path,
        _ ->
            findMapping(path)
                .map(mapping ->
                    mapping
                        .target()
                        .resolve(mapping.findMatchingRoot(path).orElseThrow().relativize(path)))
                .orElse(path));
  }
}
