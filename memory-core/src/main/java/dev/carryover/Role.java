package dev.carryover;

/// The author of a turn.
public enum Role {
  /// The user. Text that a program generated on the user's behalf never has this role.
  USER,
  /// The agent.
  ASSISTANT,
  /// A tool that the agent ran.
  TOOL,
  /// A script or the agent's client, or a turn that was undone. Its text is only recorded in the
  /// journal, and is never the source of a memory or a handoff.
  AUTOMATION
}
