package dev.carryover.internal.transfer;

import dev.carryover.DataTransfer.ImportOutcome;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.internal.reconcile.MemoryEditor;
import dev.carryover.internal.reconcile.MemoryLifecycle;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.internal.storage.WorkingDays;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Determines the outcome of each memory in one imported batch.
public final class MemoryImporter {
  private final ProjectTransaction transaction;
  private final WorkingDays workingDays;
  private final List<ImportOutcome> outcomes = new ArrayList<>();
  private final KnownMemories known;
  private final Map<String, Memory> memoriesById = new HashMap<>();
  private final Map<String, String> liveIdsByText = new HashMap<>();
  private final Map<String, Memory> changedById = new LinkedHashMap<>();
  private final List<Memory> replacedVersions = new ArrayList<>();
  private final Set<String> tombstonedKeys;

  /// Takes `batch` as sanitized: an empty element is a memory whose text was all private.
  public MemoryImporter(
      ProjectTransaction transaction, List<Optional<Memory>> batch, KnownMemories known) {
    this.known = known;
    this.transaction = transaction;
    workingDays = new WorkingDays(transaction.getUserState());
    MemoryRepository repository = transaction.getMemories();
    List<Memory> memories = batch.stream().flatMap(Optional::stream).toList();
    long[] docs =
        memories.stream()
            .map(this::getInitialId)
            .mapToLong(id -> Ids.parseMemoryId(id).orElseThrow())
            .toArray();
    repository.findByDocs(docs).forEach(this::recordExistingMemory);
    repository
        .findByTexts(memories.stream().map(Memory::text).toList())
        .forEach(this::recordExistingMemory);
    List<String> keys =
        memories.stream().flatMap(memory -> getTombstoneKeys(memory).stream()).distinct().toList();
    tombstonedKeys = transaction.getTombstones().findTimes(keys).keySet();
    for (Optional<Memory> memory : batch) {
      outcomes.add(memory.isPresent() ? planImport(memory.get()) : ImportOutcome.PRIVATE);
    }
  }

  /// Returns the outcome for `memory`, and adds it to the memories to save if it is new.
  private ImportOutcome planImport(Memory memory) {
    if (memory.text().length() > Memory.MAX_LENGTH) {
      return ImportOutcome.TOO_LONG;
    }
    if (known.containsDuplicateOf(memory)) {
      return planMerge(memory);
    }
    if (!Collections.disjoint(tombstonedKeys, getTombstoneKeys(memory))) {
      return ImportOutcome.FORGOTTEN;
    }
    planSave(resetAge(memory).id(findUnusedId(memory)).build());
    return ImportOutcome.ADDED;
  }

  private ImportOutcome planMerge(Memory imported) {
    Memory sameId = memoriesById.get(imported.id());
    if (sameId != null) {
      Memory later =
          new ImportedMemoryMerger(sameId, imported, transaction.getCurrentTime())
              .selectLaterVersion();
      if (later.equals(sameId) || tombstonedKeys.contains(Tombstones.getTextKey(later.text()))) {
        return ImportOutcome.DUPLICATE;
      }
      if (!later.text().equals(sameId.text())) {
        replacedVersions.add(sameId);
      }
      planSave(resetAge(later).build());
      return ImportOutcome.UPDATED;
    }
    Memory sameText = memoriesById.get(liveIdsByText.getOrDefault(imported.text(), ""));
    if (sameText != null && imported.status() == Status.ACTIVE) {
      Memory merged =
          new ImportedMemoryMerger(sameText, imported, transaction.getCurrentTime())
              .mergeTriggers();
      if (!merged.equals(sameText)) {
        planSave(merged);
      }
    }
    return ImportOutcome.DUPLICATE;
  }

  private void planSave(Memory memory) {
    changedById.put(memory.id(), memory);
    recordExistingMemory(memory);
  }

  private String findUnusedId(Memory memory) {
    String initialId = getInitialId(memory);
    String id = initialId;
    while (known.containsId(id)
        || (!id.equals(initialId) && transaction.getMemories().findById(id).isPresent())) {
      id = Ids.formatShortId(Ids.computeHash(id));
    }
    return id;
  }

  private void recordExistingMemory(Memory memory) {
    known.addMemory(memory);
    memoriesById.put(memory.id(), memory);
    if (memory.status().isLive()) {
      liveIdsByText.put(memory.text(), memory.id());
    }
  }

  /// Starts a memory's age at the import, so that the working days before it do not archive it. An
  /// export that is restored into a project with no later working days stays identical.
  private Memory.Builder resetAge(Memory memory) {
    boolean hasAged = workingDays.countDaysAfter(MemoryLifecycle.getAgingStartTime(memory)) > 0;
    return memory.status().isLive() && (hasAged || !hasValidId(memory))
        ? memory.toBuilder().mark(Mark.AGES_FROM, transaction.getCurrentTime().toString())
        : memory.toBuilder();
  }

  private static boolean hasValidId(Memory memory) {
    return Ids.parseMemoryId(memory.id()).isPresent();
  }

  private String getInitialId(Memory memory) {
    return hasValidId(memory) ? memory.id() : transaction.getMemories().computeInitialId(memory);
  }

  private static List<String> getTombstoneKeys(Memory memory) {
    return hasValidId(memory)
        ? List.of(Tombstones.getTextKey(memory.text()), Tombstones.getIdKey(memory.id()))
        : List.of(Tombstones.getTextKey(memory.text()));
  }

  public List<ImportOutcome> getOutcomes() {
    return outcomes;
  }

  public List<ImportOutcome> saveMemories() {
    transaction.getMemories().saveMemories(List.copyOf(changedById.values()));
    // The export's history lacks a text that only this store had.
    replacedVersions.forEach(replaced -> MemoryEditor.addToHistory(transaction, replaced));

    return outcomes;
  }
}
