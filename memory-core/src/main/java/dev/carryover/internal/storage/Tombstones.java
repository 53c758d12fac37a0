package dev.carryover.internal.storage;

import dev.carryover.Memory;
import dev.carryover.store.StateTable;
import dev.carryover.store.Tables;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Hashes of the items that were erased or occurred while memory was disabled, which prevent them
/// from being stored again.
public final class Tombstones {
  /// The text that replaces erased words in the journal.
  public static final String ERASED_TEXT_PLACEHOLDER = "[forgotten]";

  /// The key of the time at which the entire project was erased.
  public static final String FULL_ERASURE_KEY = "everything";

  /// The key of the time of the last erasure.
  public static final String LAST_ERASURE_KEY = "latest";

  private final Tables tables;
  private final String projectId;
  private final Clock clock;

  Tombstones(Tables tables, String projectId, Clock clock) {
    this.tables = tables;
    this.projectId = projectId;
    this.clock = clock;
  }

  public static String getTurnKey(long turnKey) {
    return "turn:" + Long.toHexString(turnKey);
  }

  public static String getSessionKey(String session) {
    return "session:" + Long.toHexString(Ids.computeHash(session));
  }

  public static String getTextKey(String text) {
    return "text:" + Long.toHexString(Ids.computeTextKey(text));
  }

  public static String getIdKey(String id) {
    return "id:" + id;
  }

  /// Returns the ids of the memories that were erased from `scopeId`, as a mutable set.
  public static Set<String> listErasedIds(Tables tables, String scopeId) {
    String prefix = getIdKey("");
    Set<String> ids = new HashSet<>();
    for (String key :
        tables.getStateTable(scopeId).getAllValues(StateNamespaces.TOMBSTONE).keySet()) {
      if (key.startsWith(prefix)) {
        ids.add(key.substring(prefix.length()));
      }
    }
    return ids;
  }

  public void addTombstone(String key) {
    tables.getStateTable(projectId).putValue(StateNamespaces.TOMBSTONE, key, formatCurrentMillis());
  }

  /// Returns the key that activates the rule stored under `ruleKey` for `session`.
  public static String getSessionRuleKey(String ruleKey, String session) {
    return "repeat:" + Long.toHexString(Ids.computeHash(ruleKey, session));
  }

  /// Adds the tombstones of `memory` to its scope, so that one of user scope applies to every
  /// project.
  ///
  /// @param includeText true to exclude other memories with the same text too
  public void addMemoryTombstones(Memory memory, boolean includeText) {
    SyncCheckpoint.invalidate(tables);
    StateTable state = tables.getStateTable(UserScope.getScopeId(memory, projectId));
    state.putValue(StateNamespaces.TOMBSTONE, getIdKey(memory.id()), formatCurrentMillis());
    if (includeText) {
      state.putValue(StateNamespaces.TOMBSTONE, getTextKey(memory.text()), formatCurrentMillis());
    }
  }

  /// Records in `scopeId` that the erasure rule `ruleKey` was applied to `session`.
  public void addErasureRule(String scopeId, String session, String ruleKey) {
    StateTable state = tables.getStateTable(scopeId);
    state.putValue(StateNamespaces.ERASED_PHRASE, ruleKey, formatCurrentMillis());
    state.putValue(
        StateNamespaces.TOMBSTONE, getSessionRuleKey(ruleKey, session), formatCurrentMillis());
  }

  /// Allows `text` as a memory again, because the user has restated it.
  public void removeTextTombstone(String text) {
    for (String scopeId : UserScope.listScopeIds(projectId)) {
      tables.getStateTable(scopeId).deleteValue(StateNamespaces.TOMBSTONE, getTextKey(text));
    }
  }

  /// Returns the creation time, in epoch milliseconds, of each of `keys` that has a tombstone.
  public Map<String, Long> findTimes(Collection<String> keys) {
    Map<String, Long> timesByKey = new HashMap<>();
    for (String scopeId : UserScope.listScopeIds(projectId)) {
      tables
          .getStateTable(scopeId)
          .getValues(StateNamespaces.TOMBSTONE, keys)
          .forEach((key, time) -> timesByKey.put(key, Long.parseLong(time)));
    }
    return timesByKey;
  }

  public Optional<Long> findTime(String key) {
    return Optional.ofNullable(findTimes(List.of(key)).get(key));
  }

  private String formatCurrentMillis() {
    return Long.toString(clock.millis());
  }
}
