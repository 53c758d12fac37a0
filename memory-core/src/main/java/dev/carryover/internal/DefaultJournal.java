package dev.carryover.internal;

import dev.carryover.Digest;
import dev.carryover.Entry;
import dev.carryover.ExtractorQueue;
import dev.carryover.Filter;
import dev.carryover.Journal;
import dev.carryover.MemoryException;
import dev.carryover.Session;
import dev.carryover.Source;
import dev.carryover.TranscriptCursor;
import dev.carryover.Turn;
import dev.carryover.internal.capture.SessionAccumulator;
import dev.carryover.internal.inject.DigestGenerator;
import dev.carryover.internal.inject.DigestSummarizer;
import dev.carryover.internal.inject.HandoffSelector;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.store.JournalTable;
import dev.carryover.store.StoredItem;
import dev.carryover.text.Texts;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/// The implementation of [Journal].
record DefaultJournal(ProjectComponents components) implements Journal {
  private static final int MAX_STATUS_LINE_LENGTH = 600;

  @Override
  public int append(List<Turn> turns) {
    return appendTurns(turns, Optional.empty());
  }

  @Override
  public int append(List<Turn> turns, TranscriptCursor cursor) {
    return appendTurns(turns, Optional.of(cursor));
  }

  private int appendTurns(List<Turn> turns, Optional<TranscriptCursor> cursor) {
    long startNanos = System.nanoTime();
    int storedTurnCount = components.createTurnAppender().appendTurns(turns, cursor);
    components.getEvents().publishCapture(startNanos, storedTurnCount);
    return storedTurnCount;
  }

  @Override
  public void learn(Effort effort) {
    if (!components.createSwitches().isEnabled()) {
      return;
    }
    boolean isComplete = components.createExtractionRunner().runExtractors(effort);
    if (isComplete && effort != Effort.FOREGROUND) {
      components.createMaintenanceRunner().runMaintenance();
      components.createDerivedDataUpdater().deriveAllMissingData();
    }
  }

  @Override
  public void requeueAllTurns(String extractor) {
    getExtractorQueue(extractor).enqueueTurns(ExtractorQueue.Selection.ALL);
  }

  @Override
  public ExtractorQueue getExtractorQueue(String extractor) {
    return components.createExtractorQueue(extractor);
  }

  @Override
  public void end(String session) {
    getStore()
        .updateWithoutRegistering(transaction -> {
          SessionAccumulator accumulator =
              new SessionAccumulator(transaction, TextSanitizer.sanitizeLabel(session));
          accumulator.markEnded();
          accumulator.saveSession(false);
        });
  }

  @Override
  public void disableSession(String session) {
    components.createSwitches().disableSession(TextSanitizer.sanitizeLabel(session));
  }

  @Override
  public void recordFork(String session, String parentSession, Instant time) {
    components
        .createSwitches()
        .recordFork(
            TextSanitizer.sanitizeLabel(session), TextSanitizer.sanitizeLabel(parentSession), time);
  }

  @Override
  public void forEach(Filter filter, Consumer<Entry> action) {
    getStore()
        .scanInTransaction(transaction -> transaction.getJournal().forEachEntry(filter, action));
  }

  @Override
  public Optional<Entry> findEntry(Source source) {
    return readJournal(journal -> journal.findBySource(source)).map(StoredItem::item);
  }

  @Override
  public List<Entry> listAdjacentEntries(String id, int radius) {
    return readJournal(journal -> listAdjacentEntries(journal, id, radius));
  }

  private static List<Entry> listAdjacentEntries(JournalRepository journal, String id, int radius) {
    return journal.findById(id).stream()
        .flatMap(entry -> journal.listAdjacentEntries(entry.doc(), radius, radius).stream())
        .map(StoredItem::item)
        .toList();
  }

  @Override
  public List<Session> listSessions(int offset, int limit) {
    return readJournal(journal -> journal.getTable().listSessions(offset, limit)).stream()
        .map(JournalTable.SessionRow::session)
        .toList();
  }

  @Override
  public List<Session> listHandoffs(int limit) {
    String branch = components.getContext().readBranch();
    return List.copyOf(
        getStore()
            .readInTransaction(
                transaction -> new HandoffSelector(transaction, branch).selectSessions(limit)));
  }

  @Override
  public void setStatusLine(String text) {
    String line = Texts.collapseWhitespace(components.getSanitizer().redactText(text));
    if (line.length() > MAX_STATUS_LINE_LENGTH) {
      throw new MemoryException(
          "The status line has %s characters, but may have at most %s."
              .formatted(line.length(), MAX_STATUS_LINE_LENGTH));
    }
    getStore()
        .updateInTransaction(transaction -> {
          if (line.isEmpty()) {
            transaction.getJournal().deleteStatusLine();
          } else {
            components.getContext().requireEnabled(transaction);
            transaction.getJournal().saveStatusLine(line);
          }
        });
  }

  @Override
  public Optional<String> getStatusLine() {
    return readJournal(JournalRepository::findStatusLine);
  }

  @Override
  public List<Digest> listDigests(LocalDate firstDay, LocalDate lastDay, boolean useModel) {
    List<Digest> digests =
        getStore()
            .readInTransaction(
                transaction -> new DigestGenerator(transaction).generateDigests(firstDay, lastDay));
    DigestSummarizer summarizer = components.createDigestSummarizer();
    return digests.stream().map(digest -> summarizer.summarizeDigest(digest, useModel)).toList();
  }

  private <T> T readJournal(Function<JournalRepository, T> query) {
    return getStore().readInTransaction(transaction -> query.apply(transaction.getJournal()));
  }

  private ProjectStore getStore() {
    return components.getStore();
  }
}
