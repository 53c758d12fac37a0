package dev.carryover.cli.viewer;

import dev.carryover.MemoryNotFoundException;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;

/// The results of the latest actions, for the pages that report and undo them. They contain stored
/// text, so they stay in this process, and a URL has only their id.
final class ActionHistory {
  private static final int MAX_RESULT_COUNT = 50;

  private final SequencedMap<String, ActionResult> resultsById = new LinkedHashMap<>();
  private long lastId;

  /// Adds `result`, and returns its id.
  synchronized String addResult(ActionResult result) {
    String id = Long.toString(++lastId);
    resultsById.put(id, result);
    if (resultsById.size() > MAX_RESULT_COUNT) {
      resultsById.pollFirstEntry();
    }
    return id;
  }

  synchronized Optional<ActionResult> findResult(String id) {
    return Optional.ofNullable(resultsById.get(id));
  }

  /// Reverts the action with the result `id`.
  ActionResult undoAction(String id) {
    return findResult(id)
        .flatMap(ActionResult::undo)
        .orElseThrow(
            () -> new MemoryNotFoundException("The action '" + id + "' can no longer be undone."))
        .get();
  }

  synchronized void clearResults() {
    resultsById.clear();
  }
}
