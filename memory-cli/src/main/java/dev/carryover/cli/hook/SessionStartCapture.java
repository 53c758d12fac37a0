package dev.carryover.cli.hook;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.StoreBusyException;
import dev.carryover.cli.capture.CaptureBacklog;
import dev.carryover.cli.capture.CaptureRunFactory;
import dev.carryover.cli.capture.SessionMarker;
import dev.carryover.cli.capture.SessionMarkerStore;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.internal.capture.CaptureRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// Captures a project's pending sessions before its brief is built, within a time limit. A worker
/// captures the remainder.
final class SessionStartCapture {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration READ_TIME_LIMIT = Duration.ofSeconds(1);
  private static final int MAX_SESSIONS = 16;

  private SessionStartCapture() {}

  /// Never throws, so that a capture failure does not prevent the brief.
  static void capturePendingSessions(
      CarryoverHome home, HookRuntime runtime, HookRequest request, ProjectMemory project) {
    try {
      List<SessionMarker> pendingMarkers = new ArrayList<>();
      for (SessionMarker marker : new SessionMarkerStore(home).listNewestMarkers(MAX_SESSIONS)) {
        if (marker.hasUncapturedData()) {
          pendingMarkers.add(marker);
        }
      }
      if (!pendingMarkers.isEmpty()
          && !captureProjectSessions(home, runtime.getEngine(), pendingMarkers, project)) {
        runtime.startWorker(request);
      }
    } catch (RuntimeException e) {
      LastHookFailure.recordFailure(home, "capturing pending sessions", e);
    }
  }

  /// Captures the sessions of `project`, and returns true if no session of any project remains
  /// pending.
  private static boolean captureProjectSessions(
      CarryoverHome home,
      Carryover engine,
      List<SessionMarker> pendingMarkers,
      ProjectMemory project) {
    CaptureRun capture = CaptureRunFactory.createRun(home, engine);
    pendingMarkers.removeIf(
        marker -> capture.resolveProject(marker.session(), marker.startDirectory()).isEmpty());
    int pendingCount = pendingMarkers.size();
    String projectId = project.getProject().id();
    pendingMarkers.removeIf(marker ->
        !projectId.equals(
            capture
                .resolveProject(marker.session(), marker.startDirectory())
                .orElseThrow()
                .getProject()
                .id()));
    if (pendingMarkers.isEmpty()) {
      return pendingCount == 0;
    }
    try (CaptureBacklog backlog = new CaptureBacklog(home, capture)) {
      if (!backlog.acquireLock(LOCK_TIMEOUT)) {
        return false;
      }
      capture.setTimeLimit(READ_TIME_LIMIT);
      for (SessionMarker marker : pendingMarkers) {
        if (!backlog.captureSession(marker)) {
          return false;
        }
      }
      return pendingMarkers.size() == pendingCount;
    } catch (StoreBusyException _) {
      return false;
    }
  }
}
