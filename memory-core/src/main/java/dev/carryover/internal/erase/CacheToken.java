package dev.carryover.internal.erase;

import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import java.util.Optional;
import java.util.UUID;

/// A random value of an owner that each erasure deletes, so that a cache can detect one.
public final class CacheToken {
  private static final String STATE_KEY = "cache-token";

  private CacheToken() {}

  /// Returns the owner's value, followed by the id of the project of `store`.
  public static String getOrCreateToken(ProjectStore store) {
    return store
        .readInTransaction(CacheToken::findToken)
        .orElseGet(() -> store.writeWithoutRegistering(CacheToken::createToken));
  }

  private static Optional<String> findToken(ProjectTransaction transaction) {
    return transaction
        .getUserState()
        .findValue(StateNamespaces.LOCAL, STATE_KEY)
        .map(value -> value + "/" + transaction.getProjectId());
  }

  private static String createToken(ProjectTransaction transaction) {
    if (findToken(transaction).isEmpty()) {
      transaction
          .getUserState()
          .putValue(StateNamespaces.LOCAL, STATE_KEY, UUID.randomUUID().toString());
    }
    return findToken(transaction).orElseThrow();
  }

  static void invalidateToken(ProjectTransaction transaction) {
    transaction.getUserState().deleteValue(StateNamespaces.LOCAL, STATE_KEY);
  }
}
