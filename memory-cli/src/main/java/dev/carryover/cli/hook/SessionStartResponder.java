package dev.carryover.cli.hook;

import dev.carryover.ContextRequest;
import dev.carryover.InjectedContext;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.agent.HookEvent.EventType;
import dev.carryover.cli.capture.SessionMarkerStore;
import dev.carryover.cli.capture.SessionMarkerStore.SessionFlag;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.sync.SyncSetting;
import dev.carryover.cli.team.TeamNotice;
import java.util.Optional;

/// Responds to the start of a session with its brief, and with the warnings for the user.
final class SessionStartResponder {
  private SessionStartResponder() {}

  static HookResponse buildResponse(
      CarryoverHome home,
      HookRuntime runtime,
      HookRequest request,
      ProjectMemory project,
      ContextRequest contextRequest) {
    SessionMarkerStore markers = new SessionMarkerStore(home);
    String session = request.getSession();
    markers.clearFlag(session, SessionFlag.ENDED);
    SessionStartCapture.capturePendingSessions(home, runtime, request, project);
    if (request.payload().hasStringValue("source", "fork")) {
      ForkSwitchInheritance.inheritDisabledState(home, request, project);
    }
    if (markers.hasFlag(session, SessionFlag.UNRESOLVED_FORK)) {
      markers.setFlag(session, SessionFlag.BRIEF_PENDING);
      return HookResponse.ofMessage(UserMessages.UNRESOLVED_FORK);
    }
    Optional<String> teamNotice = TeamNotice.syncAndBuildNotice(home, project);
    InjectedContext brief = buildBrief(request, project, contextRequest);
    HookResponse response;
    if (!brief.isEmpty()) {
      response = new HookResponse(brief.markdown(), UserMessages.describeBrief(brief));
    } else if (project.isEnabled(session)) {
      response = new HookResponse(request.agent().getEmptyBrief(), "");
    } else {
      response = HookResponse.ofMessage(project.isEnabled() ? UserMessages.SESSION_OFF : "");
    }
    HookResponse warnings = buildWarnings(home, project);
    startSyncWorker(home, runtime, request);
    return response.append(HookResponse.ofMessage(teamNotice.orElse(""))).append(warnings);
  }

  private static void startSyncWorker(
      CarryoverHome home, HookRuntime runtime, HookRequest request) {
    try {
      if (new SyncSetting(home).isEnabled()) {
        runtime.startWorker(request);
      }
    } catch (RuntimeException failure) {
      LastHookFailure.recordFailure(home, "syncing", failure);
    }
  }

  private static InjectedContext buildBrief(
      HookRequest request, ProjectMemory project, ContextRequest contextRequest) {
    if (request.event().type() == EventType.SESSION_RESUME) {
      return project.buildResumeBrief(contextRequest);
    }
    return request.payload().hasStringValue("source", "compact")
        ? project.buildCompactionBrief(contextRequest)
        : project.brief(contextRequest);
  }

  private static HookResponse buildWarnings(CarryoverHome home, ProjectMemory project) {
    Optional<String> failure = LastHookFailure.consumeMessage(home);
    HookResponse warnings =
        failure.isPresent()
            ? HookResponse.ofMessage(
                UserMessages.formatWarning("A Carryover hook failed", failure.get()))
            : HookResponse.EMPTY;
    for (String cause : project.warnings()) {
      warnings =
          warnings.append(
              HookResponse.ofMessage(
                  UserMessages.formatWarning("Carryover is not learning", cause)));
    }
    return warnings;
  }
}
