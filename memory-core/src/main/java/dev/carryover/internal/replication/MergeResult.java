package dev.carryover.internal.replication;

import dev.carryover.Memory;
import dev.carryover.replication.SyncReport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Accumulates what the transactions of one synchronization change.
public final class MergeResult {
  private final Set<String> sentIds = new HashSet<>();
  private final Set<String> receivedIds = new HashSet<>();
  private final Set<String> erasedIds = new HashSet<>();
  private final List<String> conflictIds = new ArrayList<>();

  void addSent(String id) {
    sentIds.add(id);
  }

  void addReceived(Memory memory) {
    if (SharedContent.findParentId(memory).isEmpty()) {
      receivedIds.add(memory.id());
    }
  }

  void addErased(Memory memory) {
    if (SharedContent.findParentId(memory).isEmpty()) {
      erasedIds.add(memory.id());
    }
  }

  void addConflict(Memory copy) {
    conflictIds.add(copy.id());
  }

  public SyncReport toReport(List<String> localProjects) {
    return new SyncReport(
        sentIds.size(), receivedIds.size(), erasedIds.size(), conflictIds, localProjects);
  }
}
