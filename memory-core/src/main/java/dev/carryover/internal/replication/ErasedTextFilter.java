package dev.carryover.internal.replication;

import dev.carryover.replication.MemoryVersion;
import dev.carryover.replication.Snapshot;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/// Accepts a replaced version whose text was erased under another id, as an earlier text or as the
/// copy of a conflict. Only a replica that has not synchronized since still has such a version.
public final class ErasedTextFilter implements Predicate<MemoryVersion> {
  private final Set<String> replaced = new HashSet<>();
  private final Set<String> erasedTextHashes = new HashSet<>();

  public ErasedTextFilter(Snapshot merged) {
    merged.versions().forEach(version -> replaced.addAll(version.replaced()));
    merged.erasures().forEach(erasure -> erasedTextHashes.addAll(erasure.textHashes()));
  }

  @Override
  public boolean test(MemoryVersion version) {
    return replaced.contains(version.hash())
        && version
            .memory()
            .map(SharedContent::hashText)
            .filter(erasedTextHashes::contains)
            .isPresent();
  }
}
