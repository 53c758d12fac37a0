package dev.carryover.eval;

import dev.carryover.Entry;
import dev.carryover.Item;
import java.util.Set;

/// A search query with the items that answer it.
///
/// @param text the words to search for
/// @param relevantIds the ids of the relevant memories and journal entries. An entry may also be
///   identified by its turn's id in the transcript.
public record LabelledQuery(String text, Set<String> relevantIds) {
  /// Rejects a blank `text` and empty `relevantIds`.
  public LabelledQuery {
    relevantIds = Set.copyOf(relevantIds);
    if (text.isBlank() || relevantIds.isEmpty()) {
      throw new IllegalArgumentException(
          "A labelled query needs a text and at least one relevant id, but has '%s' and %s."
              .formatted(text, relevantIds));
    }
  }

  /// Returns the ids by which a query can refer to `item`.
  static Set<String> getIds(Item item) {
    return item instanceof Entry entry && !entry.id().equals(entry.turn().id())
        ? Set.of(entry.id(), entry.turn().id())
        : Set.of(item.id());
  }
}
