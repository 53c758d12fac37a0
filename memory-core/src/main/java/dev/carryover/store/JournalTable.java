package dev.carryover.store;

import dev.carryover.Entry;
import dev.carryover.Session;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// The turns and sessions of one project.
public interface JournalTable {
  /// A session, with the state that the engine needs to resume capturing it.
  ///
  /// @param number the session's number within the project, starting at 1
  /// @param length the number of positions allocated to the session's turns
  /// @param state the engine's serialized capture state, opaque to the store
  /// @param session the session
  record SessionRow(int number, int length, String state, Session session) {}

  /// Inserts `entries`, replacing any entry with the same doc.
  void putAll(List<StoredItem<Entry>> entries);

  /// Deletes the entries with the given `docs`.
  void deleteByDocs(long[] docs);

  /// Returns the existing entries with the given `docs`, in any order.
  List<StoredItem<Entry>> findByDocs(long[] docs);

  /// Returns the entries whose key is in `keys`, in any order.
  List<StoredItem<Entry>> findByKeys(long[] keys);

  /// Returns the first `limit` entries with docs from `firstDoc` to `lastDoc`, both inclusive,
  /// ordered by doc.
  List<StoredItem<Entry>> listRange(long firstDoc, long lastDoc, int limit);

  /// Returns the docs of the entries from `since` (inclusive) to `until` (exclusive), in ascending
  /// order.
  long[] findDocsBetween(Instant since, Instant until);

  /// Inserts `row`, replacing any session with the same number.
  void putSession(SessionRow row);

  /// Deletes the row of the session with `number`, but not the session's entries.
  void deleteSession(int number);

  /// Returns the session with `id`, if it exists.
  Optional<SessionRow> findSession(String id);

  /// Returns one page of sessions, the most recently active first.
  List<SessionRow> listSessions(int offset, int limit);

  /// Returns the number of sessions.
  long countSessions();

  /// Returns up to `limit` entries with keys from `firstKey` to `lastKey`, both inclusive.
  List<StoredItem<Entry>> listByKeyRange(long firstKey, long lastKey, int limit);

  /// Returns up to `limit` sessions whose id starts with `prefix`, ordered by id.
  List<SessionRow> findSessionsByPrefix(String prefix, int limit);
}
