package dev.carryover.internal.erase;

import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.store.StateTable;
import java.util.Optional;
import java.util.function.Function;

/// Commits an erasure, and then purges the deleted data from the store and the rankers.
public record ErasureTransaction(ProjectStore store, DeletedDataPurger purger) {
  /// Set with the erasure and cleared after the purge, so that a crash only delays the purge.
  private static final String PURGE_DUE_KEY = "scrub-due";

  /// Runs `erasure` in a transaction, then the purge.
  public <T> T executeErasure(Function<ProjectTransaction, T> erasure) {
    return executeErasure(erasure, () -> {});
  }

  /// Runs `erasure` in a transaction, then `afterCommit`, then the purge.
  <T> T executeErasure(Function<ProjectTransaction, T> erasure, Runnable afterCommit) {
    T result =
        store.writeInTransaction(transaction -> {
          T erasureResult = erasure.apply(transaction);
          transaction.getTombstones().addTombstone(Tombstones.LAST_ERASURE_KEY);
          CacheToken.invalidateToken(transaction);
          deleteDigests(transaction.getProjectState());
          transaction
              .getUserState()
              .putValue(StateNamespaces.LOCAL, PURGE_DUE_KEY, Long.toString(System.nanoTime()));
          return erasureResult;
        });
    afterCommit.run();
    purgeIfDue();
    return result;
  }

  /// Completes an erasure whose purge has not finished.
  public void purgeIfDue() {
    Optional<String> dueStamp =
        store.readInTransaction(transaction ->
            transaction.getUserState().findValue(StateNamespaces.LOCAL, PURGE_DUE_KEY));
    if (dueStamp.isPresent()) {
      purger.purgeDeletedData();
      store.updateWithoutRegistering(transaction -> {
        if (transaction
            .getUserState()
            .findValue(StateNamespaces.LOCAL, PURGE_DUE_KEY)
            .equals(dueStamp)) {
          transaction.getUserState().deleteValue(StateNamespaces.LOCAL, PURGE_DUE_KEY);
        }
      });
    }
  }

  /// Deletes a project's cached summaries, which can paraphrase erased text.
  static void deleteDigests(StateTable state) {
    state
        .getAllValues(StateNamespaces.DIGEST)
        .keySet()
        .forEach(day -> state.deleteValue(StateNamespaces.DIGEST, day));
  }
}
