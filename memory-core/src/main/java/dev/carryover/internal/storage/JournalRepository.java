package dev.carryover.internal.storage;

import dev.carryover.Entry;
import dev.carryover.Filter;
import dev.carryover.Handoff;
import dev.carryover.Memory;
import dev.carryover.Session;
import dev.carryover.Source;
import dev.carryover.Turn;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.spi.Partition;
import dev.carryover.store.JournalTable;
import dev.carryover.store.MemoryTable;
import dev.carryover.store.StateTable;
import dev.carryover.store.StoredItem;
import dev.carryover.store.Tables;
import dev.carryover.store.TermIndex;
import dev.carryover.text.Analyzer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/// Reads and writes one project's journal, with its index.
public record JournalRepository(Tables tables, String projectId) {
  /// The number of low bits of a doc that contain the index of a turn in its session.
  private static final int SESSION_SHIFT = 24;

  static final int PAGE_SIZE = 500;

  /// The number of a session that has no stored turn. Allocated numbers start at 1.
  public static final int NO_SESSION_NUMBER = 0;

  /// The key of the user's status line, in [StateNamespaces#PROJECT].
  public static final String STATUS_LINE_KEY = "now";

  /// The key of the highest session number, in [StateNamespaces#LOCAL].
  public static final String LAST_SESSION_NUMBER_KEY = "sessions";

  public static long toDoc(int sessionNumber, int position) {
    return ((long) sessionNumber << SESSION_SHIFT) + position;
  }

  public static int getSessionNumber(long doc) {
    return (int) (doc >>> SESSION_SHIFT);
  }

  public static long getFirstDoc(int sessionNumber) {
    return toDoc(sessionNumber, 0);
  }

  public static long getLastDoc(int sessionNumber) {
    return toDoc(sessionNumber + 1, 0) - 1;
  }

  public JournalTable getTable() {
    return tables.getJournalTable(projectId);
  }

  public TermIndex getIndex() {
    return tables.getTermIndex(projectId, Partition.JOURNAL);
  }

  public Optional<StoredItem<Entry>> findById(String id) {
    OptionalLong key = Ids.parseTurnId(id);
    return key.isEmpty() ? Optional.empty() : findByKey(key.getAsLong());
  }

  public Optional<StoredItem<Entry>> findByKey(long turnKey) {
    return getTable().findByKeys(new long[] {turnKey}).stream().findFirst();
  }

  public Optional<JournalTable.SessionRow> findSession(String sessionId) {
    return getTable().findSession(sessionId);
  }

  public Optional<StoredItem<Entry>> findBySource(Source source) {
    return getTable().findByKeys(Ids.computeTurnKeys(source)).stream().findFirst();
  }

  /// Returns the entry `doc` with up to `countBefore` and `countAfter` neighbours in its session.
  public List<StoredItem<Entry>> listAdjacentEntries(long doc, int countBefore, int countAfter) {
    return getTable()
        .listRange(
            Math.max(getFirstDoc(getSessionNumber(doc)), doc - countBefore),
            Math.min(getLastDoc(getSessionNumber(doc)), doc + countAfter),
            Integer.MAX_VALUE);
  }

  public List<StoredItem<Entry>> getTurns(JournalTable.SessionRow row) {
    return getTable()
        .listRange(getFirstDoc(row.number()), getLastDoc(row.number()), Integer.MAX_VALUE);
  }

  /// Returns the sources in `session` of the memories whose id passes `idFilter`.
  public List<Source> listSources(String session, Predicate<String> idFilter) {
    List<Source> sources = new ArrayList<>();
    for (String scopeId : UserScope.listScopeIds(projectId)) {
      MemoryTable memories = tables.getMemoryTable(scopeId);
      long[] docs =
          memories.selectDocs(
              Filter.ALL.withSession(session), MemoryTable.Order.NEWEST, Integer.MAX_VALUE);
      for (StoredItem<Memory> stored : memories.findByDocs(docs)) {
        if (idFilter.test(stored.item().id())) {
          sources.addAll(stored.item().sources());
        }
      }
    }
    sources.removeIf(source -> !source.session().equals(session));
    return sources;
  }

  public List<StoredItem<Entry>> findNearestEntries(String text, int limit) {
    return getTable()
        .findByDocs(
            Indexer.findNearestDocs(getIndex(), Analyzer.extractDistinctTerms(text), limit));
  }

  /// Returns the docs that match `filter`, in ascending order.
  public long[] findDocs(Filter filter) {
    if (filter.isLimitedToMemories()) {
      return new long[0];
    }
    Instant since = filter.since().orElse(Timestamps.MIN);
    Instant until = filter.until().orElse(Timestamps.MAX);
    if (filter.session().isEmpty()) {
      return getTable().findDocsBetween(since, until);
    }
    Optional<JournalTable.SessionRow> row = getTable().findSession(filter.session().get());
    if (row.isEmpty()) {
      return new long[0];
    }
    int sessionNumber = row.get().number();
    Session session = row.get().session();
    long[] docs =
        getTable()
            .findDocsBetween(
                Timestamps.max(since, session.started()),
                until.isAfter(session.last()) ? session.last().plusMillis(1) : until);
    return LongStream.of(docs).filter(doc -> getSessionNumber(doc) == sessionNumber).toArray();
  }

  /// Passes the entries of `docs` to `action` in that order, one page at a time.
  public void forEachPage(long[] docs, Consumer<List<StoredItem<Entry>>> action) {
    for (int start = 0; start < docs.length; start += PAGE_SIZE) {
      List<StoredItem<Entry>> page =
          new ArrayList<>(
              getTable()
                  .findByDocs(
                      Arrays.copyOfRange(docs, start, Math.min(docs.length, start + PAGE_SIZE))));
      page.sort(Comparator.comparingLong(StoredItem::doc));
      action.accept(page);
    }
  }

  /// Passes each entry that matches `filter` to `action`, in the order of the docs.
  public void forEachEntry(Filter filter, Consumer<Entry> action) {
    forEachPage(findDocs(filter), page -> page.forEach(entry -> action.accept(entry.item())));
  }

  public List<JournalTable.SessionRow> listSessions() {
    return getTable().listSessions(0, Integer.MAX_VALUE);
  }

  public void addEntries(List<StoredItem<Entry>> entries) {
    getTable().putAll(entries);
    Indexer.addItems(tables, projectId, Partition.JOURNAL, entries);
  }

  public void deleteEntries(List<StoredItem<Entry>> entries) {
    Indexer.removeItems(tables, projectId, Partition.JOURNAL, entries);
    getTable().deleteByDocs(Indexer.getDocs(entries));
  }

  /// Replaces each of `entries` that `mapper` changes, and returns the originals of those.
  public List<StoredItem<Entry>> rewriteEntries(
      List<StoredItem<Entry>> entries, Function<StoredItem<Entry>, Turn> mapper) {
    List<StoredItem<Entry>> originals = new ArrayList<>();
    List<StoredItem<Entry>> rewritten = new ArrayList<>();
    for (StoredItem<Entry> entry : entries) {
      Turn turn = mapper.apply(entry);
      if (!turn.equals(entry.item().turn())) {
        originals.add(entry);
        rewritten.add(
            new StoredItem<>(entry.doc(), entry.key(), new Entry(entry.item().id(), turn)));
      }
    }
    deleteEntries(originals);
    addEntries(rewritten);
    return originals;
  }

  /// Applies `mapper` to each text of the handoff of `row`, dropping blank results.
  public void rewriteHandoff(JournalTable.SessionRow row, UnaryOperator<String> mapper) {
    Handoff handoff = mapHandoffTexts(row.session().handoff(), mapper);
    if (!handoff.equals(row.session().handoff())) {
      setHandoff(row, handoff);
    }
  }

  /// Applies `mapper` to each text of `handoff`, dropping blank list elements.
  public static Handoff mapHandoffTexts(Handoff handoff, UnaryOperator<String> mapper) {
    UnaryOperator<List<String>> listMapper =
        texts -> texts.stream().map(mapper).filter(text -> !text.isBlank()).toList();
    return new Handoff(
        mapper.apply(handoff.task()),
        mapper.apply(handoff.latest()),
        mapper.apply(handoff.stopped()),
        listMapper.apply(handoff.todos()),
        listMapper.apply(handoff.files()),
        mapper.apply(handoff.nextStep()),
        listMapper.apply(handoff.commands()),
        mapper.apply(handoff.title()),
        mapper.apply(handoff.summary()));
  }

  /// Stores an extractor's sanitized `title` and `summary` of `session`, unless the session has a
  /// turn after `lastReadDoc`, which they would not reflect.
  public void saveSessionSummary(String session, long lastReadDoc, String title, String summary) {
    findSession(session)
        .filter(row -> lastReadDoc >= toDoc(row.number(), row.length() - 1))
        .ifPresent(row -> setHandoff(row, row.session().handoff().withSummary(title, summary)));
  }

  public void setHandoff(JournalTable.SessionRow row, Handoff handoff) {
    Session session = row.session();
    getTable()
        .putSession(
            new JournalTable.SessionRow(
                row.number(),
                row.length(),
                SessionState.parse(row.state()).withHandoffSet().format(),
                new Session(
                    session.id(),
                    session.agent(),
                    session.started(),
                    session.last(),
                    session.branch(),
                    session.prompts(),
                    handoff)));
  }

  /// Returns a session number that this project has never used.
  public int allocateSessionNumber() {
    int number =
        Integer.parseInt(
                getState().findValue(StateNamespaces.LOCAL, LAST_SESSION_NUMBER_KEY).orElse("0"))
            + 1;
    getState().putValue(StateNamespaces.LOCAL, LAST_SESSION_NUMBER_KEY, Integer.toString(number));
    return number;
  }

  public Optional<String> findStatusLine() {
    return getState().findValue(StateNamespaces.PROJECT, STATUS_LINE_KEY);
  }

  public void saveStatusLine(String statusLine) {
    getState().putValue(StateNamespaces.PROJECT, STATUS_LINE_KEY, statusLine);
  }

  public void deleteStatusLine() {
    getState().deleteValue(StateNamespaces.PROJECT, STATUS_LINE_KEY);
  }

  private StateTable getState() {
    return tables.getStateTable(projectId);
  }
}
