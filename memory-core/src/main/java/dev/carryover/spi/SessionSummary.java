package dev.carryover.spi;

import static java.util.Objects.requireNonNull;

import java.util.List;

/// The title and the handoff of a session, as an extractor has written them. Later sessions receive
/// them, so the engine omits each text that an active agent-authored memory could not contain.
///
/// @param title a few words that identify the session; may be empty
/// @param task what the user asked for, and its result; may be empty
/// @param openItems the work that remains
/// @param nextStep what to do first to continue; empty if the work is complete
public record SessionSummary(String title, String task, List<String> openItems, String nextStep) {
  /// Rejects null values, and copies `openItems`.
  public SessionSummary {
    requireNonNull(title, "title");
    requireNonNull(task, "task");
    openItems = List.copyOf(requireNonNull(openItems, "openItems"));
    requireNonNull(nextStep, "nextStep");
  }
}
