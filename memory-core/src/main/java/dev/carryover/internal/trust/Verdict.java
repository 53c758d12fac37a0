package dev.carryover.internal.trust;

/// The authority that the journal gives to a proposal.
public enum Verdict {
  /// The user stated it.
  USER_STATED,
  /// The agent proposed it, and the user approved it.
  USER_APPROVED,
  /// It is the agent's, and may be active.
  AGENT_VERIFIED,
  /// It is the agent's, and is a candidate until the user confirms it.
  UNVERIFIED;

  /// Returns true if the memory rests on the user's words.
  public boolean isUserAuthored() {
    return this == USER_STATED || this == USER_APPROVED;
  }
}
