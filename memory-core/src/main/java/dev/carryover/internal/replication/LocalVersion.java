package dev.carryover.internal.replication;

import dev.carryover.Memory;
import dev.carryover.replication.MemoryKey;
import dev.carryover.replication.MemoryVersion;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/// The version of a memory that this store last created or received. It contains only hashes.
///
/// @param hash see [MemoryVersion#hash]
/// @param contentHash see [MemoryVersion#contentHash]
/// @param storedHash the hash of the content as it was stored; another value means a local change
/// @param textHash the hash of the stored text
/// @param editHash the hash of the last edit
/// @param replaced see [MemoryVersion#replaced]
record LocalVersion(
    String hash,
    String contentHash,
    String storedHash,
    String textHash,
    String editHash,
    Set<String> replaced) {
  private static final int FIXED_FIELD_COUNT = 5;

  /// Returns the version with the content `shared` that replaces the versions `parentHashes`. Equal
  /// changes on two replicas yield the same version.
  static LocalVersion createChild(
      Optional<Memory> shared, Collection<String> parentHashes, Set<String> replaced) {
    String contentHash = shared.map(SharedContent::hashContent).orElse(SharedContent.MOVED_HASH);
    Set<String> allReplaced = new TreeSet<>(replaced);
    allReplaced.addAll(parentHashes);
    String hash =
        SharedContent.hashStrings(contentHash, String.join(" ", new TreeSet<>(parentHashes)));
    return of(hash, contentHash, shared, allReplaced);
  }

  /// Returns the version `hash`, of which the store has the content `shared`.
  static LocalVersion of(
      String hash, String contentHash, Optional<Memory> shared, Set<String> replaced) {
    return new LocalVersion(
        hash,
        contentHash,
        shared.map(SharedContent::hashContent).orElse(SharedContent.MOVED_HASH),
        shared.map(SharedContent::hashText).orElse(SharedContent.MOVED_HASH),
        shared.map(SharedContent::hashLastEdit).orElse(SharedContent.MOVED_HASH),
        replaced);
  }

  static LocalVersion parse(String value) {
    List<String> fields = List.of(value.split(" ", -1));
    return new LocalVersion(
        fields.get(0),
        fields.get(1),
        fields.get(2),
        fields.get(3),
        fields.get(4),
        Set.copyOf(fields.subList(FIXED_FIELD_COUNT, fields.size())));
  }

  String format() {
    String fixedFields = String.join(" ", hash, contentHash, storedHash, textHash, editHash);
    return replaced.isEmpty()
        ? fixedFields
        : fixedFields + " " + String.join(" ", new TreeSet<>(replaced));
  }

  boolean isMoved() {
    return contentHash.equals(SharedContent.MOVED_HASH);
  }

  MemoryVersion toMemoryVersion(MemoryKey key, Optional<Memory> shared) {
    return new MemoryVersion(key, hash, replaced, contentHash, shared);
  }
}
