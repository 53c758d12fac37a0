package dev.carryover.cli.capture;

import dev.carryover.SessionOrigin;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.AtomicFiles;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/// Stores the origin of each session for which a hook has run, one small file per session. A file
/// is retained after its session ends, since the transcript may be resumed or read again.
public final class SessionOriginStore {
  private static final Duration RETENTION = Duration.ofDays(90);
  private static final String SEPARATOR = "\0";
  private static final String EXTENSION = ".origin";

  private final Path directory;

  /// Uses the files in `home`.
  public SessionOriginStore(CarryoverHome home) {
    directory = home.getDataDirectory().resolve("origins");
  }

  /// Returns the recorded origin of `session`.
  public Optional<SessionOrigin> findOrigin(String session) {
    List<String> fields = SessionMarkerStore.readFields(getFile(session).toFile());
    // The last field is empty if the file is complete.
    return fields.size() < 2 || !fields.getLast().isEmpty()
        ? Optional.empty()
        : Optional.of(
            new SessionOrigin(Path.of(fields.getFirst()), fields.subList(1, fields.size() - 1)));
  }

  /// Records the origin of `session`, without syncing the file.
  public void saveOrigin(String session, SessionOrigin origin) {
    StringBuilder text = new StringBuilder().append(origin.directory()).append(SEPARATOR);
    for (String key : origin.repositoryKeys()) {
      text.append(key).append(SEPARATOR);
    }
    AtomicFiles.createPrivateDirectory(directory);
    Path file = getFile(session);
    if (!SessionMarkerStore.createFile(file, text.toString())) {
      AtomicFiles.writePrivateFile(file, text.toString());
    }
  }

  /// Deletes the files older than the retention period, except those of `pendingMarkers`.
  void deleteExpiredOrigins(List<SessionMarker> pendingMarkers) {
    List<Path> retainedFiles =
        pendingMarkers.stream().map(marker -> getFile(marker.session())).toList();
    long cutoffMillis = System.currentTimeMillis() - RETENTION.toMillis();
    File[] files = directory.toFile().listFiles();
    for (File file : files == null ? new File[0] : files) {
      if (file.lastModified() < cutoffMillis && !retainedFiles.contains(file.toPath())) {
        file.delete();
      }
    }
  }

  private Path getFile(String session) {
    return directory.resolve(SessionMarkerStore.toFileName(session) + EXTENSION);
  }
}
