package dev.carryover.model;

import dev.carryover.EnumLabels;
import java.util.Optional;
import java.util.stream.Stream;

/// The agents whose CLI can call a model.
enum AgentClient {
  CLAUDE("claude-code"),
  CODEX("codex"),
  GEMINI("gemini"),
  OPENCODE("opencode");

  private final String agentName;

  AgentClient(String agentName) {
    this.agentName = agentName;
  }

  /// Returns the client whose turns have `agentName` as their [dev.carryover.Turn#agent].
  static Optional<AgentClient> findByAgentName(String agentName) {
    return Stream.of(values()).filter(client -> client.agentName.equals(agentName)).findFirst();
  }

  String getExecutableName() {
    return EnumLabels.of(this);
  }
}
