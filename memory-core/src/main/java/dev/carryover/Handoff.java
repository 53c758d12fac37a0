package dev.carryover;

import java.util.List;

/// The state of a session's work. Each component is updated as the session continues.
///
/// @param task the user's first request
/// @param latest the user's most recent request, if it differs from `task`
/// @param stopped the agent's last reply; empty if the latest request has none
/// @param todos the agent's open to-dos
/// @param files the files that the agent changed, most recent last
/// @param nextStep what remains to be done according to the agent's last reply; otherwise empty
/// @param commands the distinct commands that succeeded, most recent last
/// @param title an extractor's title of the session; empty once the session continues
/// @param summary an extractor's description of the unfinished work; empty once the session
///   continues. A `title` without a `summary` means that the work is finished
public record Handoff(
    String task,
    String latest,
    String stopped,
    List<String> todos,
    List<String> files,
    String nextStep,
    List<String> commands,
    String title,
    String summary) {
  /// The handoff of a session without turns.
  public static final Handoff NONE = new Handoff("", "", "", List.of(), List.of());

  /// Copies the lists.
  public Handoff {
    todos = List.copyOf(todos);
    files = List.copyOf(files);
    commands = List.copyOf(commands);
  }

  /// Creates a handoff whose other components are empty.
  public Handoff(
      String task, String latest, String stopped, List<String> todos, List<String> files) {
    this(task, latest, stopped, todos, files, "", List.of(), "", "");
  }

  /// Returns a copy with `title` and `summary`.
  public Handoff withSummary(String title, String summary) {
    return new Handoff(task, latest, stopped, todos, files, nextStep, commands, title, summary);
  }

  /// Returns `title`, or `task` if there is none.
  public String getTitleOrTask() {
    return title.isEmpty() ? task : title;
  }
}
