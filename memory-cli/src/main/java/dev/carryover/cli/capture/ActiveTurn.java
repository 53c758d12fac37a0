package dev.carryover.cli.capture;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// A session that has a turn in progress, and therefore may call the MCP tools.
///
/// @param session the session id
/// @param workingDirectory the session's directory when the turn began
/// @param ancestorPids the nearest ancestors of the process that handled the prompt, which include
///   the agent
public record ActiveTurn(String session, Path workingDirectory, List<Long> ancestorPids) {
  /// Enough for the agent and the shells between the agent and the hook.
  private static final int MAX_ANCESTORS = 3;

  /// Returns the turn whose prompt the current process handles, as a hook or as a server.
  public static ActiveTurn detect(String session, Path workingDirectory) {
    List<Long> pids = new ArrayList<>();
    for (Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        ancestor.isPresent() && pids.size() < MAX_ANCESTORS;
        ancestor = ancestor.get().parent()) {
      pids.add(ancestor.get().pid());
    }
    return new ActiveTurn(session, workingDirectory, pids);
  }
}
