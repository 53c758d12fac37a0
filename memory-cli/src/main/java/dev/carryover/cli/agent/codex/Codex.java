package dev.carryover.cli.agent.codex;

import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.HookEvent;
import dev.carryover.cli.agent.InstructionCollector;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.codex.CodexTranscripts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// The adapter for Codex.
public final class Codex implements Agent {
  static final String NAME = CodexTranscripts.AGENT_NAME;
  static final String DISPLAY_NAME = "Codex";

  /// Creates the adapter.
  public Codex() {}

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public String getDisplayName() {
    return DISPLAY_NAME;
  }

  /// Codex does not report whether a command failed, so every output is matched against known
  /// errors.
  @Override
  public HookEvent parseEvent(JsonObject payload) {
    return payload.hasStringValue("hook_event_name", "PostToolUse")
        ? HookEvent.parseCommandFailure(payload, payload.getString("tool_response"))
        : HookEvent.of(payload);
  }

  @Override
  public void collectInstructions(
      CarryoverHome home, Path cwd, Path projectRoot, InstructionCollector collector) {
    List<Path> directories = new ArrayList<>(AgentFiles.listAncestorsInRepository(cwd));
    directories.add(CodexTranscripts.getConfigDirectory(home));
    for (Path directory : directories) {
      if (!collector.addFile(directory.resolve("AGENTS.override.md"))) {
        collector.addFile(directory.resolve("AGENTS.md"));
      }
    }
  }

  @Override
  public AgentTranscripts getTranscripts(CarryoverHome home) {
    return new CodexTranscripts(home);
  }

  @Override
  public Path getHookFile(InstallTarget target) {
    return getConfigDirectory(target).resolve("hooks.json");
  }

  @Override
  public AgentSetup createSetup() {
    return new CodexSetup(this);
  }

  static Path getConfigDirectory(InstallTarget target) {
    return target.resolveConfigDirectory(
        CodexTranscripts.getConfigDirectory(target.home()), ".codex");
  }
}
