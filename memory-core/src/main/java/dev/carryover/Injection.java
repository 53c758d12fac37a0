package dev.carryover;

import java.time.Instant;

/// A record of the injection log, which tracks the items that each session received. It contains no
/// text.
///
/// @param session the session's id
/// @param item the id of the memory or turn; empty if the record only marks the event
/// @param trigger the event that caused the injection
/// @param time the time of the injection
/// @param tokens the estimated token count
/// @param bytes the size in UTF-8
public record Injection(
    String session, String item, Trigger trigger, Instant time, int tokens, int bytes) {
  /// The event that causes an injection. The constants' names are stored.
  public enum Trigger {
    /// A brief was requested. A record without an item marks the start of a new context.
    START,
    /// A session was resumed.
    RESUME,
    /// A prompt matched the item.
    PROMPT,
    /// The agent read or changed a file of the item.
    PATH,
    /// The agent ran a command of the item.
    COMMAND,
    /// A command failed with a known error.
    FAILURE,
    /// A subagent started.
    SUBAGENT,
    /// The agent fetched the item.
    FETCH,
    /// The user entered "carryover off".
    OFF,
    /// The user entered "carryover on".
    ON,
    /// The user rewound the turn in which the item was injected.
    REWIND
  }
}
