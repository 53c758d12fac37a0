package dev.carryover.cli.agent.settings;

import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import dev.carryover.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Pending changes to one agent's settings files. No file is written until all have been read and
/// parsed.
public final class SettingsEdits {
  private static final String BACKUP_SUFFIX = ".carryover-backup";

  private final Map<Path, String> originalTexts = new HashMap<>();
  private final Map<Path, JsonEditor> documents = new LinkedHashMap<>();
  private final Map<Path, String> newTexts = new LinkedHashMap<>();

  /// Creates an empty set of changes.
  public SettingsEdits() {}

  /// Returns the text of `file` on disk; empty if the file does not exist.
  public String getOriginalText(Path file) {
    return originalTexts.computeIfAbsent(file, SettingsEdits::readFileOrEmpty);
  }

  /// Schedules `file` to be overwritten with `text`, or deleted if `text` is empty.
  public void replaceText(Path file, String text) {
    if (!getOriginalText(file).equals(text)) {
      newTexts.put(file, text);
    }
  }

  /// Returns an editor for the JSON in `file`. A missing file is an empty object.
  public JsonEditor openJson(Path file) {
    return documents.computeIfAbsent(
        file, path -> new JsonEditor(path, getOriginalText(path), false));
  }

  /// Like [#openJson], but allows comments in `file`.
  public JsonEditor openJsonWithComments(Path file) {
    return documents.computeIfAbsent(
        file, path -> new JsonEditor(path, getOriginalText(path), true));
  }

  /// Backs up and writes each changed file, and returns the changed files.
  public List<Path> writeChanges(InstallTarget target) {
    documents.forEach((file, document) -> {
      if (document.isChanged()) {
        replaceText(
            file,
            document.getNode("").isEmpty()
                    && isProjectFile(target, file)
                    && !document.getText().contains("/")
                ? ""
                : document.getText());
      }
    });
    newTexts.forEach((file, text) -> {
      if (!getOriginalText(file).isEmpty()) {
        AtomicFiles.writePrivateFile(getBackupFile(target, file), getOriginalText(file));
      }
      if (text.isEmpty() && !Files.isSymbolicLink(file)) {
        deleteFile(file);
      } else if (isProjectFile(target, file)) {
        AtomicFiles.writeWithDefaultPermissions(file, text);
      } else {
        AtomicFiles.writePrivateFile(file, text);
      }
    });
    return List.copyOf(newTexts.keySet());
  }

  /// Returns a path outside the repository, where a backup could be committed with secrets in the
  /// settings.
  private static Path getBackupFile(InstallTarget target, Path file) {
    return isProjectFile(target, file)
        ? target
            .home()
            .getDataDirectory()
            .resolve("settings-backups")
            .resolve(Sha256.hashToHex(file.toString()).substring(0, 8) + "-" + file.getFileName())
        : file.resolveSibling(file.getFileName() + BACKUP_SUFFIX);
  }

  private static boolean isProjectFile(InstallTarget target, Path file) {
    return target.scope() != InstallTarget.InstallScope.USER
        && file.startsWith(target.projectDirectory());
  }

  private static String readFileOrEmpty(Path file) {
    try {
      return Files.readString(file);
    } catch (NoSuchFileException _) {
      return "";
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
  }

  private static void deleteFile(Path file) {
    try {
      Files.delete(file);
    } catch (IOException e) {
      throw FileErrors.createException("delete", file, e);
    }
  }
}
