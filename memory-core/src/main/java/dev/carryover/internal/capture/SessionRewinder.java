package dev.carryover.internal.capture;

import dev.carryover.Entry;
import dev.carryover.Injection;
import dev.carryover.Source;
import dev.carryover.Turn;
import dev.carryover.internal.reconcile.MemoryRewinder;
import dev.carryover.internal.storage.InjectionLines;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.store.InjectionLog;
import dev.carryover.store.JournalTable;
import dev.carryover.store.StoredItem;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Applies a [Turn.Act#REWIND] to the stored turns of its session. Applying it again has no effect.
record SessionRewinder(ProjectTransaction transaction) {
  /// The period of `session` that is no longer in the agent's context.
  record UndonePeriod(String session, Instant since, Instant until) {
    /// Logs that the items which were injected in this period may be injected again.
    void releaseInjections(InjectionLog log, Instant now) {
      List<Injection> releases =
          log.listBySession(session).stream()
              .filter(this::wasInjectedIntoUndoneTurn)
              .map(line -> new Injection(session, line.item(), Injection.Trigger.REWIND, now, 0, 0))
              .toList();
      if (!releases.isEmpty()) {
        log.addAll(releases);
      }
    }

    private boolean wasInjectedIntoUndoneTurn(Injection line) {
      return InjectionLines.hasItem(line)
          && line.trigger() != Injection.Trigger.START
          && line.trigger() != Injection.Trigger.REWIND
          && !line.time().isBefore(since)
          && !Timestamps.isDefinitelyBefore(until, line.time().toEpochMilli());
    }
  }

  /// Undoes the turns that `rewind` names, and returns their period if there are any.
  Optional<UndonePeriod> applyRewind(Turn rewind) {
    JournalRepository journal = transaction.getJournal();
    Optional<JournalTable.SessionRow> row = journal.findSession(rewind.session());
    Optional<StoredItem<Entry>> target =
        journal.findBySource(new Source(rewind.agent(), rewind.session(), rewind.text(), ""));
    if (row.isEmpty() || target.isEmpty() || isUndone(target.get())) {
      return Optional.empty();
    }
    // A fork that is rewound into the history of its parent loses all of its own turns.
    long firstDoc =
        target.get().item().turn().session().equals(rewind.session()) ? target.get().doc() : 0;
    // If a transcript is read again, the turns that followed the rewind are already stored.
    boolean hasLaterTurns = row.get().session().last().isAfter(rewind.time());
    List<StoredItem<Entry>> entries = journal.getTurns(row.get());
    List<StoredItem<Entry>> undone =
        entries.stream()
            .filter(entry -> entry.doc() >= firstDoc && !isUndone(entry))
            .filter(entry -> !hasLaterTurns || entry.item().time().isBefore(rewind.time()))
            .toList();
    if (undone.isEmpty()) {
      return Optional.empty();
    }
    journal.rewriteEntries(undone, entry -> markUndone(entry.item().turn()));
    new MemoryRewinder(transaction)
        .revertTurns(undone.stream().map(entry -> entry.item().turn()).toList());
    long undoneDoc = undone.getFirst().doc();
    SessionAccumulator session = new SessionAccumulator(transaction, rewind.session());
    session.rewindTo(
        undoneDoc, journal.getTurns(row.get()).stream().map(entry -> entry.item().turn()).toList());
    session.saveSession(false);
    // A hook can run before its prompt is recorded, so the period begins at the preceding turn.
    Instant since =
        entries.stream()
            .filter(entry -> entry.doc() < undoneDoc)
            .map(entry -> entry.item().time())
            .reduce(Timestamps.MIN, Timestamps::max);
    return Optional.of(new UndonePeriod(rewind.session(), since, rewind.time()));
  }

  private static boolean isUndone(StoredItem<Entry> entry) {
    return entry.item().turn().act() == Turn.Act.UNDONE;
  }

  private static Turn markUndone(Turn turn) {
    return turn.toBuilder().act(Turn.Act.UNDONE).detail("").build();
  }
}
