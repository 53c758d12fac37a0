package dev.carryover.team;

import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.io.Json;
import dev.carryover.io.Sha256;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/// The fields of a memory that are shared with the team. There is no field for a source, a pin, a
/// scope or a mark, so no personal data is sent and a teammate cannot set any of those.
public record SharedMemory(
    String text,
    Kind kind,
    List<String> tags,
    List<String> paths,
    List<String> keywords,
    List<String> commands,
    boolean alwaysApply,
    Instant time,
    Optional<Instant> until) {

  static SharedMemory of(Memory memory) {
    return new SharedMemory(
        memory.text(),
        memory.kind(),
        memory.tags(),
        memory.paths(),
        memory.keywords(),
        memory.commands(),
        memory.alwaysApply(),
        memory.time(),
        memory.until());
  }

  /// Returns the content hash, which ignores the file's formatting and `time`.
  String computeHash() {
    long expirySeconds = until.isPresent() ? until.get().getEpochSecond() : 0;
    List<Object> fields =
        new ArrayList<>(List.of(text.strip(), kind, new TreeSet<>(tags), paths, expirySeconds));
    // Without these fields, the hash equals the baseline that an earlier release stored.
    if (alwaysApply || !keywords.isEmpty() || !commands.isEmpty()) {
      fields.add(List.of(keywords, commands, alwaysApply));
    }
    return Sha256.hashToHex(Json.serialize(fields));
  }

  /// Returns a new memory with `id` and the origin `TEAMMATE`.
  Memory toMemory(String id) {
    // A memory with a future date would rank above current statements, and none of them could
    // supersede it.
    Instant now = Instant.now();
    return applyTo(Memory.builder(text, time.isAfter(now) ? now : time).id(id)).build();
  }

  /// Sets these fields, team scope and the origin `TEAMMATE` on `builder`.
  Memory.Builder applyTo(Memory.Builder builder) {
    return builder
        .text(text)
        .kind(kind)
        .tags(tags)
        .paths(paths)
        .keywords(keywords)
        .commands(commands)
        .alwaysApply(alwaysApply)
        .until(until)
        .scope(Scope.TEAM)
        .origin(Origin.TEAMMATE);
  }
}
