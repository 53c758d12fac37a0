package dev.carryover.cli.agent.claude;

import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.DirectoryListings;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.claude.ClaudeTranscripts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/// Locates Claude Code's built-in memory, whose index the agent loads in every session.
public final class ClaudeAutoMemory {
  private static final int MAX_SLUG_LENGTH = 200;

  private ClaudeAutoMemory() {}

  /// Returns empty if the built-in memory is disabled, as is common after the user has imported it.
  static Optional<Path> findDirectory(CarryoverHome home, Path projectRoot) {
    if (!List.of("0", "false")
        .contains(home.findVariable("CLAUDE_CODE_DISABLE_AUTO_MEMORY").orElse("0"))) {
      return Optional.empty();
    }
    boolean enabled = true;
    String directory = "";
    for (InstallScope scope : ClaudeCode.SCOPES_BY_PRECEDENCE.reversed()) {
      JsonObject settings =
          AgentFiles.readSettings(
              ClaudeCode.getSettingsFile(new InstallTarget(home, scope, projectRoot)));
      if (settings.hasValue("autoMemoryEnabled")) {
        enabled = settings.isTrue("autoMemoryEnabled");
      }
      if (settings.hasValue("autoMemoryDirectory")) {
        directory = settings.getString("autoMemoryDirectory");
      }
    }
    if (!enabled) {
      return Optional.empty();
    }
    if (directory.startsWith("~/") || directory.startsWith("/")) {
      return Optional.of(
          home.getUserHome()
              .resolve(directory.startsWith("~/") ? directory.substring(2) : directory));
    }
    return Optional.of(
        ClaudeTranscripts.getProjectsDirectory(home)
            .resolve(toProjectSlug(ClaudeCode.findMainCheckout(projectRoot)))
            .resolve("memory"));
  }

  /// Lists the non-empty memory directories of all projects, in the default location.
  public static List<Path> listDirectories(CarryoverHome home) {
    return DirectoryListings.listEntries(ClaudeTranscripts.getProjectsDirectory(home)).stream()
        .map(projectDirectory -> projectDirectory.resolve("memory"))
        .filter(directory ->
            DirectoryListings.listFiles(directory, 1, ".md").stream()
                .anyMatch(file -> file.toFile().length() > 0))
        .toList();
  }

  /// Returns the existing directory whose memory is in `memoryDirectory`, unless several paths have
  /// the same slug.
  public static Optional<Path> findProjectRoot(Path memoryDirectory) {
    String slug = String.valueOf(Objects.requireNonNull(memoryDirectory.getParent()).getFileName());
    List<Path> roots = findBySlug(Objects.requireNonNull(memoryDirectory.getRoot()), slug).toList();
    return roots.size() == 1 ? Optional.of(roots.getFirst()) : Optional.empty();
  }

  /// Descends only into the directories whose slug is a prefix of `slug`.
  private static Stream<Path> findBySlug(Path directory, String slug) {
    String[] names = directory.toFile().list();
    return Stream.of(names == null ? new String[0] : names)
        .map(directory::resolve)
        .filter(child ->
            (slug + "-").startsWith(toProjectSlug(child) + "-") && Files.isDirectory(child))
        .flatMap(child ->
            toProjectSlug(child).equals(slug) ? Stream.of(child) : findBySlug(child, slug));
  }

  /// Returns the name of the directory in which the agent stores the data of `projectDirectory`.
  private static String toProjectSlug(Path projectDirectory) {
    String path = projectDirectory.toString();
    char[] slug = path.toCharArray();
    for (int i = 0; i < slug.length; i++) {
      slug[i] = slug[i] < 0x80 && Character.isLetterOrDigit(slug[i]) ? slug[i] : '-';
    }
    return slug.length <= MAX_SLUG_LENGTH
        ? new String(slug)
        : new String(slug, 0, MAX_SLUG_LENGTH)
            + "-"
            + Long.toString(Math.abs((long) path.hashCode()), Character.MAX_RADIX);
  }
}
