package dev.carryover.cli.agent.opencode;

import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.HookEvent;
import dev.carryover.cli.agent.InstructionCollector;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.opencode.OpenCodeMessageReader;
import dev.carryover.transcripts.internal.opencode.OpenCodeTranscripts;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// The adapter for OpenCode. OpenCode has plugins instead of hooks, so Carryover's plugin builds
/// payloads in Claude Code's schema. There is no transcript file: the payload at the end of a turn
/// contains the messages.
public final class OpenCode implements Agent {
  static final String NAME = OpenCodeTranscripts.AGENT_NAME;
  static final String DISPLAY_NAME = "OpenCode";

  /// Creates the adapter.
  public OpenCode() {}

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public String getDisplayName() {
    return DISPLAY_NAME;
  }

  /// The plugin can add context only after a tool has run, so one event reports the call and its
  /// failure.
  @Override
  public HookEvent parseEvent(JsonObject payload) {
    return payload.hasStringValue("hook_event_name", "PostToolUse")
        ? HookEvent.parseToolCall(payload, payload.getString("error"))
        : HookEvent.of(payload);
  }

  @Override
  public void readPayloadTurns(JsonObject payload, TurnEmitter emitter) {
    OpenCodeMessageReader.readPayload(payload, emitter);
  }

  @Override
  public boolean isHeadless(
      CarryoverHome home, JsonObject payload, Supplier<Optional<SessionHeader>> header) {
    return OpenCodeMessageReader.isHeadless(payload.getObject("session"));
  }

  @Override
  public void collectInstructions(
      CarryoverHome home, Path cwd, Path projectRoot, InstructionCollector collector) {
    for (String fileName : List.of("AGENTS.md", "CLAUDE.md")) {
      boolean anyAdded = false;
      for (Path directory : AgentFiles.listAncestorsInRepository(cwd)) {
        anyAdded |= collector.addFile(directory.resolve(fileName));
      }
      if (anyAdded) {
        break;
      }
    }
    collector.addFile(getConfigDirectory(home).resolve("AGENTS.md"));
  }

  @Override
  public AgentTranscripts getTranscripts(CarryoverHome home) {
    return new OpenCodeTranscripts(home);
  }

  @Override
  public Path getHookFile(InstallTarget target) {
    return target
        .resolveConfigDirectory(getConfigDirectory(target.home()), ".opencode")
        .resolve("plugins/carryover.js");
  }

  @Override
  public AgentSetup createSetup() {
    return new OpenCodeSetup(this);
  }

  static Path getConfigDirectory(CarryoverHome home) {
    return home.findVariable("OPENCODE_CONFIG_DIR")
        .map(home.getWorkingDirectory()::resolve)
        .orElse(home.resolveDirectory("XDG_CONFIG_HOME", ".config").resolve(NAME));
  }
}
