package dev.carryover.cli.capture;

import dev.carryover.Journal;
import dev.carryover.MemoryException;
import dev.carryover.StoreBusyException;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.registry.Agents;
import dev.carryover.cli.capture.SessionMarkerStore.SessionFlag;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import dev.carryover.transcripts.internal.capture.CaptureRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/// Captures the sessions that have a marker. A file lock serializes captures, so that a start after
/// `/clear` waits for the worker that is extracting the last correction. Nothing else depends on
/// the lock: concurrent captures still store each turn once.
public final class CaptureBacklog implements AutoCloseable {
  private static final long LOCK_POLL_MILLIS = 15;

  private final CarryoverHome home;
  private final SessionMarkerStore markers;
  private final CaptureRun capture;
  private final FileChannel lockChannel;

  /// Opens the backlog in `home`. Transcripts are read through `capture`.
  public CaptureBacklog(CarryoverHome home, CaptureRun capture) {
    this.home = home;
    this.capture = capture;
    markers = new SessionMarkerStore(home);
    Path file = markers.getLockFile();
    try {
      lockChannel =
          FileChannel.open(
              file,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              AtomicFiles.toPermissionsAttribute("rw-------"));
    } catch (IOException e) {
      throw FileErrors.createException("write", file, e);
    }
  }

  /// Waits at most `timeout` for the capture lock, and returns true if it was acquired.
  public boolean acquireLock(Duration timeout) {
    long deadlineNanos = System.nanoTime() + timeout.toNanos();
    try {
      while (!tryLock()) {
        if (System.nanoTime() - deadlineNanos > 0) {
          return false;
        }
        Thread.sleep(LOCK_POLL_MILLIS);
      }
      return true;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private boolean tryLock() {
    try {
      return lockChannel.tryLock() != null;
    } catch (OverlappingFileLockException _) {
      return false;
    } catch (IOException _) {
      return true; // The file system does not support locks.
    }
  }

  /// Captures the session of `marker` and runs the foreground extractors. Returns true if the
  /// transcript was read completely. If it is missing or the time limit expires, the session stays
  /// pending.
  public boolean captureSession(SessionMarker marker) {
    Agent agent = Agents.getByName(marker.agentName());
    Path recordedPath = home.getWorkingDirectory().resolve(marker.transcriptPath());
    Optional<Path> transcript =
        Files.isRegularFile(recordedPath)
            ? Optional.of(recordedPath)
            : agent.getTranscripts(home).findFile(marker.session());
    if (transcript.isEmpty()) {
      return false;
    }
    Path file = transcript.get();
    long size = file.toFile().length();
    capture
        .resolveProject(marker.session(), marker.startDirectory())
        .ifPresent(capture::includeProject);
    boolean complete =
        capture.captureTranscript(
            file,
            agent.getTranscripts(home).getFormat(),
            Optional.of(Path.of(marker.startDirectory())));
    capture.runExtractors(Journal.Effort.FOREGROUND);
    if (complete) {
      markers.clearFlag(marker.session(), SessionFlag.UNRESOLVED_FORK);
      markers.updateMarker(
          new SessionMarker(
              marker.agentName(),
              marker.session(),
              marker.startDirectory(),
              file.toString(),
              size));
    }
    return complete;
  }

  /// Captures every marked session whose transcript has changed or is missing. A failure is passed
  /// to `failureHandler` and does not stop the other sessions.
  public void capturePendingSessions(Consumer<MemoryException> failureHandler) {
    for (SessionMarker marker : markers.listNewestMarkers(Integer.MAX_VALUE)) {
      try {
        if (marker.hasUncapturedData()
            || marker.capturedSize() == SessionMarker.TRANSCRIPT_MISSING) {
          captureSession(marker);
        }
      } catch (StoreBusyException e) {
        throw e;
      } catch (MemoryException e) {
        failureHandler.accept(e);
      }
    }
    markers.deleteExpiredFiles();
    new SessionOriginStore(home).deleteExpiredOrigins(markers.listNewestMarkers(Integer.MAX_VALUE));
  }

  @Override
  public void close() {
    try {
      lockChannel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
