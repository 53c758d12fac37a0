package dev.carryover.spi;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;

/// The output of an [Extractor] for one [Extraction].
///
/// @param proposals the proposed changes to the memories
/// @param summary the session's title and handoff, if the extractor has written them
/// @param modelWritten true if a language model has read the turns and written the proposals. They
///   then replace the [provisional][Extraction#isProvisional] memories of those turns, and a
///   [sure][Proposal#sure] proposal that the user's words do not support becomes an active
///   agent-authored memory, unless it is unsafe
public record ExtractionResult(
    List<Proposal> proposals, Optional<SessionSummary> summary, boolean modelWritten) {
  /// Rejects null values, and copies `proposals`.
  public ExtractionResult {
    proposals = List.copyOf(requireNonNull(proposals, "proposals"));
    requireNonNull(summary, "summary");
  }

  /// Returns a result that has only `proposals`, which no model has written.
  public static ExtractionResult of(List<Proposal> proposals) {
    return new ExtractionResult(proposals, Optional.empty(), false);
  }
}
