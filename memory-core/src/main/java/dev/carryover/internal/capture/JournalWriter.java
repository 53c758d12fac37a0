package dev.carryover.internal.capture;

import dev.carryover.Entry;
import dev.carryover.Project;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.internal.erase.ForgottenTextFilter;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.internal.storage.WorkingDays;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.store.StoredItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Writes one batch of sanitized turns to the journal, within one transaction.
public final class JournalWriter {

  /// The number of stored turns that are searched for a duplicate of a provisional reply.
  private static final int PROVISIONAL_LOOKBACK_TURNS = 12;

  private final ProjectTransaction transaction;
  private final JournalRepository journal;
  private final Tombstones tombstones;
  private final ForgottenTextFilter forgottenText;
  private final Set<String> extractorNames;

  /// The other projects whose tombstones apply too.
  private final Set<Project> restrictingProjects;

  /// True if the turns come from an export, so that they are stored unchanged.
  private final boolean imported;

  private final Map<String, SessionAccumulator> sessions = new LinkedHashMap<>();
  private final List<StoredItem<Entry>> addedEntries = new ArrayList<>();
  private final Set<Long> storedKeys = new HashSet<>();
  private Map<String, Long> tombstoneTimes = Map.of();

  private JournalWriter(
      ProjectTransaction transaction,
      Set<Project> restrictingProjects,
      Set<String> extractorNames,
      boolean imported) {
    this.transaction = transaction;
    this.restrictingProjects = restrictingProjects;
    this.extractorNames = extractorNames;
    this.imported = imported;
    journal = transaction.getJournal();
    tombstones = transaction.getTombstones();
    forgottenText = new ForgottenTextFilter(transaction);
  }

  /// Returns a writer that queues the new turns for each of `extractorNames`.
  static JournalWriter forCapture(
      ProjectTransaction transaction,
      Set<Project> restrictingProjects,
      Set<String> extractorNames) {
    return new JournalWriter(transaction, restrictingProjects, extractorNames, false);
  }

  /// Returns a writer for turns from an export, which no extractor reads.
  public static JournalWriter forImport(
      ProjectTransaction transaction, Set<Project> restrictingProjects) {
    return new JournalWriter(transaction, restrictingProjects, Set.of(), true);
  }

  /// Stores those of `turns` that are new and not erased, and returns their number.
  public int writeTurns(List<Turn> turns) {
    long[] keys = turns.stream().mapToLong(Ids::computeTurnKey).toArray();
    journal.getTable().findByKeys(keys).forEach(entry -> storedKeys.add(entry.key()));
    loadTombstoneTimes(turns, keys);
    for (int i = 0; i < keys.length; i++) {
      Turn turn = turns.get(i);
      addTurn(
          sessions.computeIfAbsent(turn.session(), id -> new SessionAccumulator(transaction, id)),
          turn,
          keys[i]);
    }
    journal.addEntries(addedEntries);
    saveSessions();
    return addedEntries.size();
  }

  private void loadTombstoneTimes(List<Turn> turns, long[] keys) {
    boolean hasErasures = tombstones.findTime(Tombstones.LAST_ERASURE_KEY).isPresent();
    Set<String> tombstoneKeys =
        new HashSet<>(List.of(Tombstones.FULL_ERASURE_KEY, Tombstones.LAST_ERASURE_KEY));
    for (int i = 0; i < keys.length; i++) {
      tombstoneKeys.add(Tombstones.getTurnKey(keys[i]));
      if (hasErasures && turns.get(i).act() == Turn.Act.REPLY) {
        tombstoneKeys.add(Tombstones.getTurnKey(Ids.computeProvisionalKey(turns.get(i))));
      }
      tombstoneKeys.add(Tombstones.getSessionKey(turns.get(i).session()));
    }
    tombstoneTimes = new HashMap<>(tombstones.findTimes(tombstoneKeys));
    // A turn that was erased from the project of its working directory is not stored again.
    tombstoneKeys.removeAll(List.of(Tombstones.FULL_ERASURE_KEY, Tombstones.LAST_ERASURE_KEY));
    for (Project project : restrictingProjects) {
      transaction
          .forProject(project)
          .getTombstones()
          .findTimes(tombstoneKeys)
          .forEach(tombstoneTimes::putIfAbsent);
    }
  }

  private void addTurn(SessionAccumulator session, Turn original, long key) {
    if (isTombstoned(original, key)) {
      return;
    }
    Turn turn = forgottenText.filterTurn(original);
    boolean isDuplicate = storedKeys.contains(key);
    if (turn.text().isBlank() && turn.act() != Turn.Act.TODOS) {
      return;
    }
    if (!isDuplicate
        && turn.act() == Turn.Act.REPLY
        && !imported
        && mergeProvisionalReply(session, turn, key)) {
      return;
    }
    // Most edits and to-dos are not stored, so they reappear whenever a transcript is read again.
    // They must not restore text that was erased from the handoff.
    if (turn.role() == Role.TOOL
        ? !forgottenText.predatesLegacyErasure(turn.time())
        : !isDuplicate) {
      session.updateHandoff(turn);
    }
    if (!isDuplicate && (imported ? turn.act() != Turn.Act.TODOS : session.acceptTurn(turn))) {
      storedKeys.add(key);
      addedEntries.add(
          new StoredItem<>(session.assignDoc(turn), key, new Entry(Ids.formatTurnId(key), turn)));
    }
  }

  private boolean isTombstoned(Turn turn, long key) {
    return tombstoneTimes.containsKey(Tombstones.getTurnKey(key))
        || (turn.act() == Turn.Act.REPLY
            && tombstoneTimes.containsKey(Tombstones.LAST_ERASURE_KEY)
            && tombstoneTimes.containsKey(Tombstones.getTurnKey(Ids.computeProvisionalKey(turn))))
        // A full erasure of this project does not exclude another project's imported turns.
        || (!imported && predatesTombstone(turn, Tombstones.FULL_ERASURE_KEY))
        || predatesTombstone(turn, Tombstones.getSessionKey(turn.session()));
  }

  private boolean predatesTombstone(Turn turn, String tombstoneKey) {
    return Timestamps.isDefinitelyBefore(
        turn.time(), tombstoneTimes.getOrDefault(tombstoneKey, Long.MIN_VALUE));
  }

  /// Returns true if a hook and the transcript both reported `reply`, so that it is already stored.
  /// The transcript's version replaces the provisional one.
  private boolean mergeProvisionalReply(SessionAccumulator session, Turn reply, long key) {
    if (reply.idScope() == Turn.IdScope.PROVISIONAL) {
      return Stream.concat(
              journal
                  .listAdjacentEntries(session.getNextDoc(), PROVISIONAL_LOOKBACK_TURNS, 0)
                  .stream(),
              addedEntries.stream())
          .map(entry -> entry.item().turn())
          .anyMatch(turn -> turn.act() == Turn.Act.REPLY && Ids.computeProvisionalKey(turn) == key);
    }
    if (!session.hasProvisionalReply()) {
      return false;
    }
    long provisionalKey = Ids.computeProvisionalKey(reply);
    for (int i = 0; i < addedEntries.size(); i++) {
      if (addedEntries.get(i).key() == provisionalKey) {
        addedEntries.set(i, resolveProvisionalEntry(session, addedEntries.get(i), reply, key));
        return true;
      }
    }
    Optional<StoredItem<Entry>> stored = journal.findByKey(provisionalKey);
    if (stored.isPresent()) {
      // The stored text is retained: it may have been redacted or erased since, and it is what the
      // index contains.
      Turn resolved = reply.withText(stored.get().item().text(), "");
      journal
          .getTable()
          .putAll(List.of(resolveProvisionalEntry(session, stored.get(), resolved, key)));
    }
    return stored.isPresent();
  }

  private StoredItem<Entry> resolveProvisionalEntry(
      SessionAccumulator session, StoredItem<Entry> provisionalEntry, Turn reply, long key) {
    storedKeys.add(key);
    session.resolveProvisionalReply(reply);
    return new StoredItem<>(provisionalEntry.doc(), key, new Entry(Ids.formatTurnId(key), reply));
  }

  private void saveSessions() {
    for (SessionAccumulator session : sessions.values()) {
      session.saveSession(imported);
      for (String extractor : extractorNames) {
        new ExtractionQueue(transaction)
            .enqueueDocs(
                extractor, session.getId(), session.getFirstNewDoc(), session.getNextDoc());
      }
    }
    List<Turn> turns = addedEntries.stream().map(entry -> entry.item().turn()).toList();
    turns.stream()
        .map(Turn::speaker)
        .filter(name -> !name.isEmpty())
        .distinct()
        .forEach(name -> transaction.getProjectState().putValue(StateNamespaces.SPEAKER, name, ""));
    WorkingDays.addDays(
        transaction,
        turns.stream().mapToLong(turn -> WorkingDays.toEpochDay(turn.time())).distinct().toArray());
  }
}
