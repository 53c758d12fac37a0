package dev.carryover.cli.hook;

import dev.carryover.ContextRequest;
import dev.carryover.InjectedContext;
import dev.carryover.Item;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.capture.SessionMarkerStore;
import dev.carryover.cli.capture.SessionMarkerStore.SessionFlag;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.ConfigKey;
import dev.carryover.text.SwitchPhrase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Responds to a prompt with its context, and reports what was learned since the previous prompt.
final class PromptResponder {
  private PromptResponder() {}

  static HookResponse buildResponse(
      CarryoverHome home,
      HookRequest request,
      ProjectMemory project,
      ContextRequest contextRequest) {
    SessionMarkerStore markers = new SessionMarkerStore(home);
    String session = request.getSession();
    String prompt = request.event().text();
    Optional<SwitchPhrase> phrase = SwitchPhrase.parse(prompt);
    if (phrase.isPresent()) {
      project.contextFor(contextRequest, prompt);
      markers.clearFlag(session, SessionFlag.UNRESOLVED_FORK);
      return HookResponse.ofMessage(describeSessionState(project, session, phrase.get()));
    }
    if (markers.hasFlag(session, SessionFlag.UNRESOLVED_FORK)) {
      return HookResponse.EMPTY;
    }
    HookResponse response = reportLearnedMemories(project, markers.consumeLearnedIds(session));
    if (markers.clearFlag(session, SessionFlag.BRIEF_PENDING)) {
      InjectedContext brief = project.buildCompactionBrief(contextRequest);
      response =
          response.append(new HookResponse(brief.markdown(), UserMessages.describeBrief(brief)));
    }
    if (isAutomation(home, request)) {
      return response;
    }
    return response
        .append(HookResponse.ofInjection(project.contextFor(contextRequest, prompt)))
        .append(new HookResponse(project.buildSaveReminder(contextRequest, prompt), ""));
  }

  private static boolean isAutomation(CarryoverHome home, HookRequest request) {
    return request.agent().isHeadless(home, request.payload(), () -> request.readHeader(home))
        && !Config.load(home).getBoolean(ConfigKey.TRUST_HEADLESS);
  }

  private static HookResponse reportLearnedMemories(ProjectMemory project, List<String> ids) {
    List<Item> memories = new ArrayList<>();
    for (String id : ids) {
      Optional<Item> memory = project.findItem(id);
      if (memory.isPresent()) {
        memories.add(memory.get());
      }
    }
    return HookResponse.ofMessage(UserMessages.describeLearnedMemories(memories));
  }

  /// Reports the state that is in effect, which is not always the requested one.
  private static String describeSessionState(
      ProjectMemory project, String session, SwitchPhrase phrase) {
    if (project.isEnabled(session)) {
      return phrase.enabled()
          ? "Carryover is on for this conversation."
          : UserMessages.formatWarning(
              "Carryover could not record the switch", "it applies once this turn ends");
    }
    if (!phrase.enabled()) {
      return UserMessages.SESSION_OFF;
    }
    return project.isEnabled()
        ? UserMessages.formatWarning("Carryover could not record the switch", "it is still off")
        : "Carryover stays off, because it is off for this project.";
  }
}
