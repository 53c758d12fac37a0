package dev.carryover.team;

import dev.carryover.MemoryException;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import dev.carryover.io.Sha256;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/// The team's memories as files in a repository. There is one file per memory and no index, so that
/// changes to different memories merge. Symbolic links are never followed, since a commit can point
/// them anywhere.
final class TeamDirectory implements TeamRemote {
  /// The README also keeps the directory in git, so that the deletion of the last memory is
  /// detected.
  private static final String README_TEXT =
      """
      Each file here is one memory that this team shares with its coding agents through Carryover.
      Edit or delete it like any other file. `carryover team` shows what waits for you, and nothing
      reaches your agent before `carryover team accept`.
      """;

  private static final int ID_LENGTH = 8;
  private static final String ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

  private final Path teamDirectory;
  private final Map<String, Path> filesById = new HashMap<>();

  TeamDirectory(Path projectRoot) {
    teamDirectory = projectRoot.resolve(TeamExchange.DIRECTORY);
  }

  boolean exists() {
    return Files.exists(teamDirectory, LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public String getKey() {
    return "files";
  }

  @Override
  public String getLabel() {
    return TeamExchange.DIRECTORY;
  }

  @Override
  public String getLabel(String id) {
    return getFile(id).toString();
  }

  @Override
  public RemoteSnapshot readSnapshot() {
    rejectSymbolicLink(Objects.requireNonNull(teamDirectory.getParent()));
    rejectSymbolicLink(teamDirectory);
    RemoteSnapshot snapshot = new RemoteSnapshot(new TreeMap<>(), new TreeMap<>());
    filesById.clear();
    if (exists()) {
      readDirectory(teamDirectory, "", snapshot);
    }
    return snapshot;
  }

  /// `prefix` is the lower-case path of `directory` within the team directory.
  private void readDirectory(Path directory, String prefix, RemoteSnapshot snapshot) {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path file : entries) {
        String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
        if (name.startsWith(".") || name.equals("readme.md")) {
          continue;
        }
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
          readDirectory(file, prefix + name + "/", snapshot);
        } else if (name.endsWith(".md")) {
          readFile(
              deriveId(prefix + name.substring(0, name.length() - ".md".length())), file, snapshot);
        } else if (Files.isDirectory(file)) {
          readFile(deriveId(prefix + name + "/"), file, snapshot); // Reports the symbolic link.
        }
      }
    } catch (IOException e) {
      throw FileErrors.createException("read", directory, e);
    }
  }

  @Override
  public Optional<SharedMemory> readMemory(String id) {
    rejectSymbolicLink(getFile(id));
    return Files.exists(getFile(id))
        ? Optional.of(TeamFile.readMemory(getFile(id)))
        : Optional.empty();
  }

  private void readFile(String id, Path file, RemoteSnapshot snapshot) {
    try {
      rejectSymbolicLink(file);
      if (filesById.put(id, file) != null) {
        throw new MemoryException(
            file + " differs from another file name only in letter case. Rename one of them.");
      }
      if (!Files.isRegularFile(file)) {
        throw new MemoryException(file + " is not a regular file. Remove it.");
      }
      snapshot.memories().put(id, TeamFile.readMemory(file));
    } catch (MemoryException e) {
      snapshot.memories().remove(id);
      snapshot.errors().put(id, String.valueOf(e.getMessage()));
    }
  }

  /// Returns `stem` if it is a valid id. A file that a user named gets an id from its relative
  /// path, which is the same in every clone.
  private static String deriveId(String stem) {
    boolean isId = stem.length() == ID_LENGTH;
    for (int i = 0; i < stem.length(); i++) {
      isId &= ID_ALPHABET.indexOf(stem.charAt(i)) >= 0;
    }
    return isId ? stem : Sha256.hashToHex(stem).substring(0, ID_LENGTH);
  }

  /// Returns the file of memory `id`, as of the last [#readSnapshot()].
  Path getFile(String id) {
    return filesById.getOrDefault(id, teamDirectory.resolve(id + ".md"));
  }

  @Override
  public void putMemory(String id, SharedMemory memory) {
    Path readme = teamDirectory.resolve("README.md");
    if (!Files.exists(readme, LinkOption.NOFOLLOW_LINKS)) {
      AtomicFiles.writeWithDefaultPermissions(readme, README_TEXT);
    }
    rejectSymbolicLink(getFile(id));
    AtomicFiles.writeWithDefaultPermissions(getFile(id), TeamFile.formatMemory(memory));
  }

  @Override
  public void removeMemory(String id, boolean erase) {
    try {
      Files.deleteIfExists(getFile(id));
    } catch (IOException e) {
      throw FileErrors.createException("delete", getFile(id), e);
    }
  }

  private static void rejectSymbolicLink(Path path) {
    if (Files.isSymbolicLink(path)) {
      throw new MemoryException(
          path + " is a symbolic link, which team memory does not follow. Replace or remove it.");
    }
  }
}
