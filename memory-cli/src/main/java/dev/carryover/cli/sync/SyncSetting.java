package dev.carryover.cli.sync;

import dev.carryover.MemoryException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import dev.carryover.io.Json;
import dev.carryover.sync.DirectorySync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/// The directory with which this machine synchronizes. It is stored in the data directory and not
/// in the configuration, which users copy between machines, and which a repository can extend.
public final class SyncSetting {
  private final CarryoverHome home;

  /// Creates the setting of the data directory of `home`.
  public SyncSetting(CarryoverHome home) {
    this.home = home;
  }

  /// Returns true if synchronization is on. It reads no file, so a hook may call it.
  public boolean isEnabled() {
    return getFile().toFile().isFile();
  }

  /// Returns the question that confirms the erasure of `description`, which propagates if
  /// synchronization is on.
  public String buildErasurePrompt(String description) {
    return "Erase "
        + description
        + (isEnabled() ? ", here and on every machine that syncs it?" : "?");
  }

  /// Returns the directory, or empty if synchronization is off.
  public Optional<Path> findDirectory() {
    if (!isEnabled()) {
      return Optional.empty();
    }
    if (Json.readObject(getFile()).get("directory") instanceof String directory) {
      return Optional.of(Path.of(directory));
    }
    throw new MemoryException(
        getFile()
            + " has no \"directory\". Run `carryover sync --off`, then `carryover sync DIRECTORY`.");
  }

  /// Returns this machine's client of `directory`.
  public DirectorySync createClient(Path directory) {
    return new DirectorySync(directory, loadMachineId());
  }

  void saveDirectory(Path directory) {
    AtomicFiles.writePrivateFile(
        getFile(), Json.serializeIndented(Map.of("directory", directory.toString())));
  }

  void deleteSetting() {
    try {
      Files.deleteIfExists(getFile());
    } catch (IOException e) {
      throw FileErrors.createException("delete", getFile(), e);
    }
  }

  /// Returns a stored random number combined with the inode of its file, so that a copy of the data
  /// directory has another id.
  private String loadMachineId() {
    Path file = home.getDataDirectory().resolve("machine-id");
    if (!Files.exists(file)) {
      AtomicFiles.writePrivateFile(file, Long.toHexString(ThreadLocalRandom.current().nextLong()));
    }
    try {
      return HexFormat.of().toHexDigits(Files.readString(file).hashCode())
          + HexFormat.of().toHexDigits(Files.getAttribute(file, "unix:ino").hashCode());
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
  }

  private Path getFile() {
    return home.getDataDirectory().resolve("sync.json");
  }
}
