package dev.carryover.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/// Writes files atomically. A symbolic link is preserved and its target is replaced, and an
/// existing file keeps its permissions. A failure is reported as a [MemoryException] that names the
/// file.
public final class AtomicFiles {
  /// Produces the content of a file.
  @FunctionalInterface
  public interface ContentWriter {
    /// Writes the content to `out`. A wrapper around `out` must be flushed and not closed.
    void writeTo(OutputStream out) throws IOException;
  }

  private static final int MAX_SYMLINK_DEPTH = 40;

  private AtomicFiles() {}

  /// Creates `directory` and its missing parents with mode 0700.
  public static Path createPrivateDirectory(Path directory) {
    try {
      return Files.isDirectory(directory)
          ? directory
          : Files.createDirectories(directory, toPermissionsAttribute("rwx------"));
    } catch (IOException e) {
      throw FileErrors.createException("create", directory, e);
    }
  }

  /// Writes `text` in UTF-8. New directories get mode 0700, and a new file gets 0600.
  public static void writePrivateFile(Path file, String text) {
    writePrivateFile(file, out -> out.write(text.getBytes(UTF_8)));
  }

  /// Streams `content` to `file`. New directories get mode 0700, and a new file gets 0600.
  public static void writePrivateFile(Path file, ContentWriter content) {
    writeAtomically(file, content, true);
  }

  /// Writes `text` in UTF-8. New files and directories get the umask's permissions, as is
  /// appropriate in a repository.
  public static void writeWithDefaultPermissions(Path file, String text) {
    writeAtomically(file, out -> out.write(text.getBytes(UTF_8)), false);
  }

  /// Converts `permissions`, such as `rw-------`, to a file creation attribute.
  public static FileAttribute<Set<PosixFilePermission>> toPermissionsAttribute(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  private static void writeAtomically(Path file, ContentWriter content, boolean ownerOnly) {
    try {
      Path target = resolveSymlinks(file.toAbsolutePath());
      Path directory = Objects.requireNonNull(target.getParent());
      if (ownerOnly) {
        createPrivateDirectory(directory);
      } else if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
      boolean exists = Files.exists(target);
      if (exists && !Files.isRegularFile(target)) {
        throw new MemoryException("Cannot write " + file + ": it is not a regular file.");
      }
      Path temporaryFile =
          directory.resolve(
              ".carryover-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
      try {
        writeAndSync(temporaryFile, content, ownerOnly || exists ? "rw-------" : "rw-rw-rw-");
        if (exists) {
          Files.setPosixFilePermissions(temporaryFile, Files.getPosixFilePermissions(target));
        }
        Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporaryFile);
      }
    } catch (IOException e) {
      throw FileErrors.createException("write", file, e);
    }
  }

  private static void writeAndSync(Path temporaryFile, ContentWriter content, String permissions)
      throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            temporaryFile,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            toPermissionsAttribute(permissions))) {
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
      content.writeTo(out);
      out.flush();
      channel.force(false);
    }
  }

  /// Unlike `toRealPath`, this follows a link whose target does not exist yet.
  private static Path resolveSymlinks(Path file) throws IOException {
    Path target = file;
    for (int depth = 0; Files.isSymbolicLink(target); depth++) {
      if (depth == MAX_SYMLINK_DEPTH) {
        throw new IOException("its symbolic links form a loop");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return target;
  }
}
