package dev.carryover;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/// The redacted log of a project's sessions, and the extraction of memories from it.
public interface Journal {
  /// Selects the work that [#learn] performs.
  enum Effort {
    /// Runs only the fast extractors, for latency-sensitive callers.
    FOREGROUND,
    /// Also runs the slow extractors that are due, updates the rankers' derived data, and archives
    /// stale memories.
    BACKGROUND,
    /// Like [#BACKGROUND], but ignores a slow extractor's batching, cool-down and retry delay.
    IMMEDIATE
  }

  /// Stores `turns` in one transaction, and queues them for the extractors.
  ///
  /// @return the number of turns that were not stored before
  int append(List<Turn> turns);

  /// Like [#append(List)], and saves `cursor` in the same transaction.
  int append(List<Turn> turns, TranscriptCursor cursor);

  /// Processes the queued turns. If an extractor fails, its turns stay queued and the failure is
  /// listed by [ProjectMemory#warnings].
  void learn(Effort effort);

  /// Queues all turns of the journal again for the extractor called `extractor`.
  void requeueAllTurns(String extractor);

  /// Returns the queue of the extractor called `extractor`.
  ///
  /// @throws MemoryConfigException if no such extractor is enabled
  ExtractorQueue getExtractorQueue(String extractor);

  /// Marks `session` as ended, so that extractors stop waiting for further turns.
  void end(String session);

  /// Disables `session`, as if "carryover off" preceded its uncaptured turns.
  void disableSession(String session);

  /// Disables `session` if `parentSession` was disabled at `time`, the time of the fork. It is
  /// needed only if a fork does not repeat its parent's turns.
  void recordFork(String session, String parentSession, Instant time);

  /// Calls `action` for each entry that matches `filter`, grouped by session and in order.
  void forEach(Filter filter, Consumer<Entry> action);

  /// Returns the entry that `source` refers to, or empty if it is not in the journal.
  Optional<Entry> findEntry(Source source);

  /// Returns the entry with `id`, and up to `radius` entries of its session on either side.
  List<Entry> listAdjacentEntries(String id, int radius);

  /// Returns one page of the sessions, most recently active first.
  List<Session> listSessions(int offset, int limit);

  /// Returns up to `limit` recent sessions with work to continue, those of the current branch
  /// first.
  List<Session> listHandoffs(int limit);

  /// Sets the user's one-line status of the work, which begins the brief. An empty `text` clears
  /// it.
  void setStatusLine(String text);

  /// Returns the text set by [#setStatusLine], if any.
  Optional<String> getStatusLine();

  /// Returns a digest for each day with activity between `from` and `to` inclusive, newest first.
  ///
  /// @param useModel true to let a model-backed extractor write the summaries that it has not yet
  ///   written
  List<Digest> listDigests(LocalDate from, LocalDate to, boolean useModel);

  /// Returns the user's conversations that have a turn between `from` and `to` inclusive, each
  /// once, most recently active first. It calls no model.
  default List<Digest.Conversation> listConversations(LocalDate from, LocalDate to) {
    Map<String, Digest.Conversation> conversationsById = new LinkedHashMap<>();
    for (Digest digest : listDigests(from, to, false)) {
      digest
          .conversations()
          .forEach(
              conversation -> conversationsById.put(conversation.session().id(), conversation));
    }
    return conversationsById.values().stream()
        .sorted(
            Comparator.comparing(
                conversation -> conversation.session().last(), Comparator.reverseOrder()))
        .toList();
  }
}
