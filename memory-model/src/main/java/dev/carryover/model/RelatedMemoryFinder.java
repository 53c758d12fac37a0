package dev.carryover.model;

import dev.carryover.Memory;
import dev.carryover.spi.Extraction;
import dev.carryover.text.Texts;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Finds the stored memories that a session may repeat, change or complete. Each turn is a query of
/// its own, so that the session's main topic does not displace the others.
final class RelatedMemoryFinder {
  private static final int MAX_QUERY_COUNT = 120;
  private static final int MAX_QUERY_LENGTH = 1_000;
  private static final Set<OutlineLine.Type> QUERY_TYPES =
      EnumSet.of(
          OutlineLine.Type.USER,
          OutlineLine.Type.APPROVAL,
          OutlineLine.Type.PLAN,
          OutlineLine.Type.CONCLUSION,
          OutlineLine.Type.FAILURE);

  private RelatedMemoryFinder() {}

  /// Returns the related memories, the most relevant first. Provisional memories are omitted: the
  /// model would not write again what it is shown, and its result replaces them.
  static List<Memory> findRelatedMemories(Outline outline, Extraction extraction) {
    List<String> queries =
        outline.lines().stream()
            .filter(line -> QUERY_TYPES.contains(line.type()))
            .limit(MAX_QUERY_COUNT)
            .map(line -> Texts.truncateMiddle(line.entry().text(), MAX_QUERY_LENGTH))
            .distinct()
            .toList();
    Map<Memory, Double> scores = new LinkedHashMap<>();
    for (String query : queries) {
      int rank = 1;
      for (Memory memory : extraction.related().apply(query)) {
        if (!extraction.isProvisional(memory)) {
          // The square lets one turn's best match outrank what many turns match weakly.
          scores.merge(memory, 1.0 / (rank * rank), Double::sum);
          rank++;
        }
      }
    }
    return scores.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
