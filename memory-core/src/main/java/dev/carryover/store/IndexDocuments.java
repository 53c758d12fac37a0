package dev.carryover.store;

import dev.carryover.Entry;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.text.Analyzer;
import dev.carryover.text.StemTerms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Converts stored items to their indexed form. A store needs this only to rebuild its index in a
/// migration.
public final class IndexDocuments {
  private IndexDocuments() {}

  /// Returns the documents of `items`. They are created lazily: retaining those of a large batch
  /// costs more in garbage collection than creating them.
  public static Iterable<TermIndex.Document> toDocuments(List<? extends StoredItem<?>> items) {
    return () -> items.stream().map(IndexDocuments::toDocument).iterator();
  }

  /// Returns the document of `stored`.
  public static TermIndex.Document toDocument(StoredItem<?> stored) {
    List<String> terms = Analyzer.extractTerms(stored.item().text());
    if (stored.item() instanceof Memory memory) {
      memory.tags().forEach(tag -> terms.addAll(Analyzer.extractTerms(tag)));
      memory.keywords().forEach(keyword -> terms.addAll(Analyzer.extractTerms(keyword)));
    }
    Map<String, Integer> termCounts = new HashMap<>(2 * Math.min(terms.size(), 256));
    for (String term : terms) {
      termCounts.merge(term, 1, Integer::sum);
    }
    // The following terms do not count toward the length, so they do not affect ranking.
    for (String term : StemTerms.extractTerms(joinIndexedTexts(stored.item()))) {
      termCounts.merge(term, 1, Integer::sum);
    }
    if (stored.item() instanceof Memory memory) {
      TriggerTerms.getTerms(memory).forEach(term -> termCounts.put(term, 1));
    }
    if (stored.item() instanceof Entry entry) {
      termCounts.put(
          TurnRoleTerm.getTerm(stored.doc()), TurnRoleTerm.encodeRole(entry.turn().role()));
    }
    return new TermIndex.Document(stored.doc(), termCounts, terms.size());
  }

  /// Keywords are too short to have a detectable language, so they take that of the text.
  private static String joinIndexedTexts(Item item) {
    return item instanceof Memory memory && !memory.keywords().isEmpty()
        ? memory.text() + "\n" + String.join(", ", memory.keywords())
        : item.text();
  }
}
