package dev.carryover.cli.hook;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Journal;
import dev.carryover.ProjectMemory;
import dev.carryover.SessionOrigin;
import dev.carryover.Status;
import dev.carryover.cli.agent.HookEvent.EventType;
import dev.carryover.cli.capture.CaptureBacklog;
import dev.carryover.cli.capture.CaptureRunFactory;
import dev.carryover.cli.capture.SessionMarker;
import dev.carryover.cli.capture.SessionMarkerStore;
import dev.carryover.cli.capture.SessionMarkerStore.SessionFlag;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.sync.SyncSetting;
import dev.carryover.transcripts.format.TranscriptSink.LineProblem;
import dev.carryover.transcripts.internal.capture.CaptureReport;
import dev.carryover.transcripts.internal.capture.CaptureRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/// Runs the background tasks of a hook: capture, extraction, sync and notification.
final class HookWorker {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  private HookWorker() {}

  /// Opens an engine, processes `request` and closes the engine. Never throws.
  static void processWithNewEngine(CarryoverHome home, HookRequest request) {
    try (Carryover engine = EngineFactory.openEngine(home)) {
      processRequest(home, engine, request);
    } catch (Throwable failure) {
      LastHookFailure.recordFailure(home, "capturing", failure);
    }
  }

  /// Never throws. A session that cannot be captured stays pending for the next worker.
  static void processRequest(CarryoverHome home, Carryover engine, HookRequest request) {
    try {
      CaptureRun capture = CaptureRunFactory.createRun(home, engine);
      SessionOrigin origin = request.getOrigin(home);
      Optional<ProjectMemory> resolvedProject = engine.resolveProject(origin, request.cwd());
      if (resolvedProject.isEmpty()) {
        return; // Another repository has been mounted since the hook ran.
      }
      ProjectMemory project = resolvedProject.get();
      EventType eventType = request.event().type();
      if (eventType == EventType.PERMISSION_REQUEST) {
        UserNotifier.notifyPermissionRequest(home, request, project);
        return;
      }
      if (eventType == EventType.SESSION_START || eventType == EventType.SESSION_RESUME) {
        synchronizeMemories(home, project);
      }
      capture.includeProject(project);
      Set<String> knownIds = listActiveMemoryIds(project, request.getSession());
      captureTurns(home, request, origin, capture);
      recordLearnedMemories(home, project, request.getSession(), knownIds);
      if (eventType == EventType.SESSION_END) {
        for (ProjectMemory touchedProject : capture.getAffectedProjects()) {
          touchedProject.journal().end(request.getSession());
        }
        // Some agents send the end event several times.
        if (new SessionMarkerStore(home).setFlag(request.getSession(), SessionFlag.ENDED)) {
          UserNotifier.notifySessionEnd(home, request, project);
        }
        // A slow extractor may outlast the process, so what is known already is sent first.
        synchronizeMemories(home, project);
      }
      capture.runExtractors(Journal.Effort.BACKGROUND);
      recordLearnedMemories(home, project, request.getSession(), knownIds);
      if (eventType == EventType.SESSION_END) {
        synchronizeMemories(home, project);
      }
    } catch (Throwable failure) {
      LastHookFailure.recordFailure(home, "capturing", failure);
    }
  }

  /// Runs `sync` if the user has switched it on. Its failure does not prevent a capture.
  private static void synchronizeMemories(CarryoverHome home, ProjectMemory project) {
    try {
      SyncSetting setting = new SyncSetting(home);
      Optional<Path> directory = setting.findDirectory();
      if (directory.isPresent() && !home.isMemoryDisabled()) {
        setting.createClient(directory.get()).synchronize(project);
      }
    } catch (RuntimeException failure) {
      LastHookFailure.recordFailure(home, "syncing", failure);
    }
  }

  /// Records, for the next prompt hook to report, the active memories of `session` that are not in
  /// `knownIds`, and adds them to that set.
  private static void recordLearnedMemories(
      CarryoverHome home, ProjectMemory project, String session, Set<String> knownIds) {
    Set<String> learnedIds = listActiveMemoryIds(project, session);
    learnedIds.removeAll(knownIds);
    knownIds.addAll(learnedIds);
    new SessionMarkerStore(home).addLearnedIds(session, learnedIds);
  }

  private static Set<String> listActiveMemoryIds(ProjectMemory project, String session) {
    Set<String> ids = new LinkedHashSet<>();
    project
        .getMemories()
        .forEach(
            Filter.ALL.withStatuses(Status.ACTIVE).withSession(session),
            memory -> ids.add(memory.id()));
    return ids;
  }

  private static void captureTurns(
      CarryoverHome home, HookRequest request, SessionOrigin origin, CaptureRun capture) {
    SessionMarkerStore markers = new SessionMarkerStore(home);
    EventType eventType = request.event().type();
    try (CaptureBacklog backlog = new CaptureBacklog(home, capture)) {
      backlog.acquireLock(LOCK_TIMEOUT);
      if (eventType != EventType.SESSION_START && eventType != EventType.SESSION_RESUME) {
        Optional<SessionMarker> marker =
            request.createMarker(origin, SessionMarker.TRANSCRIPT_MISSING);
        if (marker.isEmpty() || backlog.captureSession(marker.get())) {
          capture.capturePayload(
              request.agent().getName(),
              emitter -> request.agent().readPayloadTurns(request.payload(), emitter),
              origin.directory());
          capture.runExtractors(Journal.Effort.FOREGROUND);
        } else if (eventType == EventType.TURN_END) {
          markers.updateMarker(marker.get());
        }
        if (eventType == EventType.SESSION_END) {
          markers.deleteMarker(request.getSession());
        }
      }
      backlog.capturePendingSessions(
          failure -> LastHookFailure.recordFailure(home, "capturing", failure));
    }
    logMalformedLines(home, capture.getReport());
  }

  private static void logMalformedLines(CarryoverHome home, CaptureReport report) {
    long lineCount = report.getLineCount(LineProblem.MALFORMED);
    if (lineCount > 0) {
      ErrorLog.logMessage(
          home,
          "capturing: "
              + Printer.formatCount(lineCount, "malformed line", "malformed lines")
              + ". "
              + String.join(" ", report.getWarnings()));
    }
  }
}
