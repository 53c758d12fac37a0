package dev.carryover.transcripts.format;

import java.time.Instant;
import java.util.Optional;

/// The session metadata in the first records of a transcript.
///
/// @param startDirectory the directory in which the agent was launched
/// @param fork the session's parent, if the transcript names one
/// @param headless true if the transcript shows that a script started the session
/// @param remoteUrl the URL of the repository's git remote; empty if the transcript names none
public record SessionHeader(
    String startDirectory, Optional<Fork> fork, boolean headless, String remoteUrl) {
  /// The origin of a forked session.
  ///
  /// @param parentSession the id of the session that was forked
  /// @param time when it was forked
  public record Fork(String parentSession, Instant time) {}
}
