package dev.carryover.internal.reconcile;

import dev.carryover.Entry;
import dev.carryover.Filter;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.spi.Extraction;
import dev.carryover.store.StoredItem;
import dev.carryover.text.Analyzer;
import dev.carryover.text.TermOverlap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Replaces the memories that rules extracted from some turns with those that a model has written.
record ProvisionalMemories(
    ProjectTransaction transaction, StatementAnalyzer analyzer, Extraction extraction) {
  /// The share of a provisional memory's terms that its successor must have.
  private static final double MIN_SUCCESSOR_COVERAGE = 0.5;

  /// Archives the provisional memories, so that none absorbs a new memory as its duplicate, and
  /// returns them as they were.
  List<Memory> archiveAll() {
    List<Memory> memories =
        listSessionMemories().stream().filter(extraction::isProvisional).toList();
    transaction
        .getMemories()
        .saveMemories(memories.stream().map(MemoryLifecycle::archiveProvisionalMemory).toList());
    return memories;
  }

  /// Makes each of the `archived` memories a previous version of its successor, so that both are
  /// erased together. One without a successor is restored if a model's omission must not remove it.
  void resolveAll(List<Memory> archived) {
    MemoryRepository repository = transaction.getMemories();
    List<Memory> liveMemories = archived.isEmpty() ? List.of() : listSessionMemories();
    for (Memory memory : archived) {
      Optional<Memory> successor =
          liveMemories.stream().filter(live -> isSuccessor(live, memory)).findFirst();
      if (successor.isPresent()) {
        repository.saveMemory(MemoryLifecycle.markPreviousVersion(memory, successor.get().id()));
      } else if (isExplicitlyRequested(memory) || hasSupersededAnother(memory)) {
        repository.saveMemory(memory);
      }
    }
  }

  private List<Memory> listSessionMemories() {
    String session = extraction.turns().getFirst().turn().session();
    return transaction.getMemories().findAll(Filter.LIVE.withSession(session));
  }

  private static boolean isSuccessor(Memory successor, Memory provisional) {
    return successor.hasMark(Mark.MODEL_WRITTEN)
        && successor.status() == Status.ACTIVE
        && (successor.origin() == Origin.PERSON || provisional.origin() == Origin.AGENT)
        && successor.scope() == provisional.scope()
        && provisional.sources().stream()
            .anyMatch(source -> MemoryPredicates.citesTurn(successor, source))
        && TermOverlap.computeCoverage(
                Analyzer.extractDistinctTerms(provisional.text()),
                Analyzer.extractDistinctTerms(successor.text()))
            >= MIN_SUCCESSOR_COVERAGE;
  }

  private boolean isExplicitlyRequested(Memory memory) {
    return memory.origin() == Origin.PERSON
        && memory.sources().stream().anyMatch(this::isExplicitRequest);
  }

  private boolean isExplicitRequest(Source source) {
    String message =
        transaction
            .getJournal()
            .findBySource(source)
            .map(StoredItem::item)
            .map(Entry::text)
            .orElse("");
    String lowerCaseMessage = message.toLowerCase(Locale.ROOT);
    return analyzer.isExplicitRequest(message)
        || extraction.triggerWords().stream()
            .anyMatch(word -> lowerCaseMessage.contains(word.toLowerCase(Locale.ROOT)));
  }

  /// Archiving such a memory would leave neither it nor its predecessor in effect.
  private boolean hasSupersededAnother(Memory memory) {
    return !transaction.getMemories().findByMark(Mark.SUPERSEDED_BY, memory.id()).isEmpty();
  }
}
