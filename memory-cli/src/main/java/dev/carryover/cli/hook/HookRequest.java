package dev.carryover.cli.hook;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.SessionOrigin;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.HookEvent;
import dev.carryover.cli.capture.SessionMarker;
import dev.carryover.cli.capture.SessionOriginStore;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.internal.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/// One invocation of a hook.
///
/// @param agent the calling agent
/// @param payload the JSON that the agent sent
/// @param event the event parsed from `payload`
/// @param cwd the agent's working directory
record HookRequest(Agent agent, JsonObject payload, HookEvent event, Path cwd) {
  /// The payload field that Carryover adds to name the agent.
  static final String AGENT_FIELD = "carryover_agent";

  /// The payload field that Carryover adds to name the hook's scope, or `plugin`. It is absent for
  /// the user scope.
  static final String SCOPE_FIELD = "carryover_scope";

  static HookRequest of(CarryoverHome home, Agent agent, JsonObject payload) {
    return new HookRequest(
        agent,
        payload,
        agent.parseEvent(payload),
        home.getWorkingDirectory().resolve(payload.getString("cwd")));
  }

  String getSession() {
    return payload.getString("session_id");
  }

  /// Returns the recorded origin of this session, or else detects it.
  SessionOrigin getOrigin(CarryoverHome home) {
    Optional<SessionOrigin> recordedOrigin = new SessionOriginStore(home).findOrigin(getSession());
    return recordedOrigin.isPresent()
        ? recordedOrigin.get()
        : Carryover.builder().detectSessionOrigin(resolveStartDirectory(home));
  }

  /// Returns the origin of this running session, and records it. The repository is detected again
  /// each time, since the agent may create or replace it.
  SessionOrigin refreshOrigin(CarryoverHome home) {
    SessionOriginStore origins = new SessionOriginStore(home);
    Optional<SessionOrigin> recordedOrigin = origins.findOrigin(getSession());
    SessionOrigin origin =
        Carryover.builder()
            .detectSessionOrigin(
                recordedOrigin.isPresent()
                    ? recordedOrigin.get().directory()
                    : resolveStartDirectory(home));
    if (recordedOrigin.isPresent() && !origin.directory().toFile().isDirectory()) {
      return recordedOrigin.get();
    }
    try {
      if (recordedOrigin.isEmpty()
          || !recordedOrigin.get().repositoryKeys().equals(origin.repositoryKeys())) {
        origins.saveOrigin(getSession(), origin);
      }
    } catch (MemoryException e) {
      LastHookFailure.recordFailure(home, "hook " + agent.getName(), e);
    }
    return origin;
  }

  private Path resolveStartDirectory(CarryoverHome home) {
    Optional<SessionHeader> header = readHeader(home);
    return header.isPresent()
        ? cwd.resolve(header.get().startDirectory())
        : agent.findLaunchDirectory(home).orElse(cwd);
  }

  /// Returns the header of this session's transcript; empty if there is none yet.
  Optional<SessionHeader> readHeader(CarryoverHome home) {
    Path transcript = cwd.resolve(payload.getString("transcript_path"));
    try {
      return transcript.toFile().isFile()
          ? agent.getTranscripts(home).getFormat().readHeader(transcript)
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty(); // The capture reports an unreadable transcript.
    }
  }

  /// Returns a marker for this session; empty if the payload names no transcript.
  Optional<SessionMarker> createMarker(SessionOrigin origin, long capturedSize) {
    String transcript = payload.getString("transcript_path");
    return transcript.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new SessionMarker(
                agent.getName(),
                getSession(),
                origin.directory().toString(),
                cwd.resolve(transcript).toString(),
                capturedSize));
  }
}
