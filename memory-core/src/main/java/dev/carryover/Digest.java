package dev.carryover;

import java.time.LocalDate;
import java.util.List;

/// A summary of one day of work on one project.
///
/// @param day the date, in the time zone of the engine's clock
/// @param summary a few lines of Markdown
/// @param sessions the sessions that were active on `day`
/// @param learned the live memories that were created on `day`
/// @param conversations the titles and outcomes of `sessions`, in the same order
public record Digest(
    LocalDate day,
    String summary,
    List<Session> sessions,
    List<Memory> learned,
    List<Conversation> conversations) {
  /// Creates a digest without `conversations`.
  public Digest(LocalDate day, String summary, List<Session> sessions, List<Memory> learned) {
    this(day, summary, sessions, learned, List.of());
  }

  /// A session of the user, as one line.
  ///
  /// @param session the session
  /// @param title an extractor's title, or else the user's request without pasted text
  /// @param branch the session's git branch; empty if it has none
  /// @param outcome the remaining work, or else the result that the agent last reported; empty if
  ///   unknown
  public record Conversation(Session session, String title, String branch, String outcome) {
    /// Returns `title [branch] → outcome`, without the empty parts.
    public String formatLine() {
      return title
          + (branch.isEmpty() ? "" : " [" + branch + "]")
          + (outcome.isEmpty() ? "" : " → " + outcome);
    }
  }
}
