package dev.carryover.cli.agent;

import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.TurnEmitter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// The adapter for one coding agent. To add an agent, implement this interface in a new package and
/// register it in `Agents`. Every hook instantiates every adapter, so a constructor must not load
/// other classes.
public interface Agent {
  /// Returns the name used on the command line and in the journal, such as `claude-code`.
  String getName();

  /// Returns the product name, such as "Claude Code".
  String getDisplayName();

  /// Converts a hook's `payload` to an agent-independent event.
  default HookEvent parseEvent(JsonObject payload) {
    return HookEvent.of(payload);
  }

  /// Returns `context` with any change that the agent's treatment of injected text requires.
  default String adaptContext(String context) {
    return context;
  }

  /// Returns true if a script sent the prompt of `payload`. `header` reads the transcript's header.
  default boolean isHeadless(
      CarryoverHome home, JsonObject payload, Supplier<Optional<SessionHeader>> header) {
    Optional<SessionHeader> sessionHeader = header.get();
    return sessionHeader.isPresent() && sessionHeader.get().headless();
  }

  /// Returns the context that replaces an empty brief.
  default String getEmptyBrief() {
    return "";
  }

  /// Emits the turns that `payload` contains and that the transcript may lack.
  default void readPayloadTurns(JsonObject payload, TurnEmitter emitter) {}

  /// Returns the directory in which the agent was launched, if the hook's environment names it.
  default Optional<Path> findLaunchDirectory(CarryoverHome home) {
    return Optional.empty();
  }

  /// Returns true if the agent calls the start hook again after a compaction.
  default boolean hasStartHookAfterCompaction() {
    return true;
  }

  /// Adds to `collector` the instruction files that the agent loads when it runs in `cwd`.
  void collectInstructions(
      CarryoverHome home, Path cwd, Path projectRoot, InstructionCollector collector);

  /// Returns the location and the format of the agent's transcripts.
  AgentTranscripts getTranscripts(CarryoverHome home);

  /// Lists the sessions that may be the parent of a fork, if its transcript's header names no
  /// parent.
  default List<String> listPossibleForkParents(CarryoverHome home) {
    return List.of();
  }

  /// Returns the file that defines the agent's hooks for `target`.
  Path getHookFile(InstallTarget target);

  /// Returns the directories from which the agent loads hooks of `scope` when it runs in `cwd`.
  default List<Path> listHookDirectories(CarryoverHome home, InstallScope scope, Path cwd) {
    return AgentFiles.listAncestorsInRepository(cwd);
  }

  /// Creates the object that edits and checks the agent's settings.
  AgentSetup createSetup();
}
