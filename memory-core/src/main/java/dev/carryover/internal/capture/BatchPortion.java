package dev.carryover.internal.capture;

import static java.util.Objects.requireNonNull;

import dev.carryover.Entry;
import dev.carryover.Role;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.spi.Extractor;
import dev.carryover.store.StoredItem;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/// The leading turns of a batch, for one call of an extractor.
///
/// @param turns the turns; empty if all turns of `batch` were erased or undone
/// @param endDoc the first doc of `batch` that is left for a later call
/// @param extraction the extractor's input
record BatchPortion(
    WorkBatch batch, List<StoredItem<Entry>> turns, long endDoc, Extraction extraction) {
  boolean isPartial() {
    return endDoc <= batch.getLastDoc();
  }

  ExtractionResult extractWith(Extractor extractor) {
    return turns.isEmpty()
        ? ExtractionResult.of(List.of())
        : requireNonNull(extractor.extractResult(extraction), "result");
  }

  /// Returns the first doc of the second half of at least two turns. It is that of a user turn if
  /// one is near the middle, so that a prompt stays with its reply.
  long selectSplitDoc() {
    int middleIndex = turns.size() / 2;
    int radius = turns.size() / 4;
    int splitIndex =
        IntStream.rangeClosed(middleIndex - radius, middleIndex + radius)
            .filter(index -> turns.get(index).item().turn().role() == Role.USER)
            .boxed()
            .min(Comparator.comparingInt(index -> Math.abs(index - middleIndex)))
            .orElse(middleIndex);
    return turns.get(splitIndex).doc();
  }
}
