package dev.carryover.internal.inject;

import dev.carryover.Digest;
import dev.carryover.internal.capture.StoredExtractorState;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.storage.PluginHealth;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Extractor;
import java.util.Map;
import java.util.Optional;

/// Replaces a digest's outline, except for its conversations, with a model's summary, which is
/// cached for that exact outline.
public record DigestSummarizer(
    ProjectContext context,
    ProjectStore store,
    Map<String, Lazy<Extractor>> extractors,
    TextSanitizer sanitizer) {
  /// Returns `outline` with its cached summary or, if `useModel`, a new one. Without a summary, it
  /// is returned unchanged.
  public Digest summarizeDigest(Digest outline, boolean useModel) {
    Optional<String> summary = findCachedSummary(outline);
    if (summary.isEmpty() && useModel && store.readInTransaction(context::isEnabled)) {
      summary = generateSummary(outline);
    }
    if (summary.isEmpty()) {
      return outline;
    }
    String text =
        summary.get() + "\n" + DigestGenerator.formatConversations(outline.conversations());
    return new Digest(
        outline.day(),
        text.strip(),
        outline.sessions(),
        outline.learned(),
        outline.conversations());
  }

  private Optional<String> findCachedSummary(Digest outline) {
    String outlineHash = computeOutlineHash(outline);
    Optional<String> stored =
        store.readInTransaction(transaction ->
            transaction
                .getProjectState()
                .findValue(StateNamespaces.DIGEST, outline.day().toString()));
    return stored
        .filter(value -> value.startsWith(outlineHash))
        .map(value -> value.substring(outlineHash.length()));
  }

  /// Returns the summary of the first extractor that provides one, and caches it.
  private Optional<String> generateSummary(Digest outline) {
    for (Map.Entry<String, Lazy<Extractor>> extractor : extractors.entrySet()) {
      try {
        Optional<Long> lastErasureTime =
            store.readInTransaction(DigestSummarizer::findLastErasureTime);
        Extractor.ExtractorState state = new StoredExtractorState(store, extractor.getKey());
        Optional<String> summary =
            extractor
                .getValue()
                .get()
                .summarizeOutline(outline.summary(), state)
                .map(sanitizer::redactText);
        if (summary.isPresent()) {
          cacheSummary(outline, summary.get(), lastErasureTime);
          return summary;
        }
      } catch (RuntimeException | LinkageError e) {
        Diagnostics.logFailure("The " + PluginHealth.getExtractorKey(extractor.getKey()), e);
      }
    }
    return Optional.empty();
  }

  private void cacheSummary(Digest outline, String summary, Optional<Long> lastErasureTime) {
    store.updateInTransaction(transaction -> {
      // Part of the outline may have been erased while the model ran.
      if (findLastErasureTime(transaction).equals(lastErasureTime)) {
        transaction
            .getProjectState()
            .putValue(
                StateNamespaces.DIGEST,
                outline.day().toString(),
                computeOutlineHash(outline) + summary);
      }
    });
  }

  private static Optional<Long> findLastErasureTime(ProjectTransaction transaction) {
    return transaction.getTombstones().findTime(Tombstones.LAST_ERASURE_KEY);
  }

  private static String computeOutlineHash(Digest outline) {
    return Ids.formatShortId(Ids.computeHash(outline.summary()));
  }
}
