package dev.carryover.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
  @TempDir Path directory;

  private static String getPermissions(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  @Test
  void writePrivateCreatesOwnerOnlyFileAndDirectories() throws IOException {
    Path file = directory.resolve("a/b/config.json");
    AtomicFiles.writePrivateFile(file, "é");
    assertThat(Files.readString(file)).isEqualTo("é");
    assertThat(getPermissions(file)).isEqualTo("rw-------");
    assertThat(getPermissions(directory.resolve("a"))).isEqualTo("rwx------");
  }

  @Test
  void writePrivatePreservesSymlinkAndTargetPermissions() throws IOException {
    Path target = Files.writeString(directory.resolve("dotfile"), "old");
    Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(directory.resolve("settings"), Path.of("dotfile"));
    AtomicFiles.writePrivateFile(link, "new");
    assertThat(link).isSymbolicLink();
    assertThat(target).hasContent("new");
    assertThat(getPermissions(target)).isEqualTo("rw-r-----");
  }

  @Test
  void writePrivatePreservesFileAndDeletesTemporaryFileWhenWriteFails() throws IOException {
    Path file = Files.writeString(directory.resolve("export"), "old");
    assertThatThrownBy(() ->
            AtomicFiles.writePrivateFile(
                file,
                out -> {
                  out.write(new byte[100_000]);
                  throw new IOException("No space left on device");
                }))
        .hasMessage("Cannot write " + file + ": No space left on device.");
    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("export");
  }
}
