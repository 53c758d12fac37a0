package dev.carryover.internal.storage;

import dev.carryover.store.Tables;
import java.util.Optional;

/// The fingerprint of the last synchronization's inputs. Every write of a memory deletes it, so a
/// synchronization that finds it unchanged need not read the memories.
public final class SyncCheckpoint {
  private static final String KEY = "sync-checkpoint";

  private SyncCheckpoint() {}

  public static Optional<String> findValue(Tables tables) {
    return UserScope.getState(tables).findValue(StateNamespaces.LOCAL, KEY);
  }

  public static void putValue(Tables tables, String value) {
    UserScope.getState(tables).putValue(StateNamespaces.LOCAL, KEY, value);
  }

  static void invalidate(Tables tables) {
    UserScope.getState(tables).deleteValue(StateNamespaces.LOCAL, KEY);
  }
}
