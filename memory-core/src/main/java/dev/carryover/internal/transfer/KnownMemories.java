package dev.carryover.internal.transfer;

import dev.carryover.Memory;
import dev.carryover.internal.storage.Ids;
import java.util.HashSet;
import java.util.Set;

/// The memories that an import has found or added, as 64-bit hashes. A dry run stores nothing, so
/// it retains one instance across its batches.
public final class KnownMemories {
  private final Set<Long> idHashes = new HashSet<>();
  private final Set<Long> textHashes = new HashSet<>();
  private final Set<Long> liveTextHashes = new HashSet<>();

  void addMemory(Memory memory) {
    long textHash = Ids.computeHash(memory.text());
    idHashes.add(Ids.computeHash(memory.id()));
    textHashes.add(textHash);
    if (memory.status().isLive()) {
      liveTextHashes.add(textHash);
    }
  }

  boolean containsId(String id) {
    return idHashes.contains(Ids.computeHash(id));
  }

  /// A Carryover export can contain one text twice, as a live memory and in its history.
  boolean containsDuplicateOf(Memory memory) {
    long textHash = Ids.computeHash(memory.text());
    return Ids.parseMemoryId(memory.id()).isPresent()
        ? containsId(memory.id()) || (memory.status().isLive() && liveTextHashes.contains(textHash))
        : textHashes.contains(textHash);
  }
}
