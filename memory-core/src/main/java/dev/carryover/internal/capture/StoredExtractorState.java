package dev.carryover.internal.capture;

import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.spi.Extractor;
import dev.carryover.store.StateTable;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// The state of one extractor, stored in the user scope.
public record StoredExtractorState(ProjectStore store, String extractorName)
    implements Extractor.ExtractorState {
  @Override
  public Clock clock() {
    return store.getClock();
  }

  @Override
  public Optional<String> get(String key) {
    return store.readInTransaction(
        transaction -> transaction.getUserState().findValue(getNamespace(extractorName), key));
  }

  @Override
  public String update(String key, UnaryOperator<String> updater) {
    return store.writeWithoutRegistering(
        transaction -> updateValue(transaction, extractorName, key, updater));
  }

  /// Returns the entire state of `extractorName`, including the engine's counters.
  public static Map<String, String> readAllValues(
      ProjectTransaction transaction, String extractorName) {
    return transaction.getUserState().getAllValues(getNamespace(extractorName));
  }

  /// Increments the counter `key`, and returns its new value.
  static long incrementCounter(ProjectTransaction transaction, String extractorName, String key) {
    return Long.parseLong(
        updateValue(
            transaction,
            extractorName,
            key,
            count -> Long.toString(count.matches("\\d{1,18}") ? Long.parseLong(count) + 1 : 1)));
  }

  static void deleteValue(ProjectTransaction transaction, String extractorName, String key) {
    transaction.getUserState().deleteValue(getNamespace(extractorName), key);
  }

  /// Applies `updater` to the value of `key`, or to an empty string if there is none.
  private static String updateValue(
      ProjectTransaction transaction,
      String extractorName,
      String key,
      UnaryOperator<String> updater) {
    StateTable state = transaction.getUserState();
    String value = updater.apply(state.findValue(getNamespace(extractorName), key).orElse(""));
    state.putValue(getNamespace(extractorName), key, value);
    return value;
  }

  private static String getNamespace(String extractorName) {
    return StateNamespaces.EXTRACTOR_STATE_PREFIX + extractorName;
  }
}
