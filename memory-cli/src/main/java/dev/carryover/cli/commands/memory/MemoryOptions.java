package dev.carryover.cli.commands.memory;

import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Note;
import dev.carryover.Scope;
import dev.carryover.io.Dates;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that set a memory's attributes. An absent option leaves its attribute unchanged, and
/// an empty value clears a list.
final class MemoryOptions {
  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "preference, fact, decision, lesson, pending or reference.")
  private @Nullable Kind kind;

  @Option(
      names = "--scope",
      paramLabel = "SCOPE",
      description = "project, user (all your projects) or team.")
  private @Nullable Scope scope;

  @Option(names = "--pin", negatable = true, description = "Include the memory in every brief.")
  private @Nullable Boolean pinned;

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      split = ",",
      description = "A tag for filtering. Repeatable.")
  private @Nullable List<String> tags;

  @Option(
      names = "--path",
      paramLabel = "GLOB",
      description =
          "The files that the memory applies to, relative to the project root. Repeatable.")
  private @Nullable List<String> paths;

  @Option(
      names = "--command",
      paramLabel = "PREFIX",
      description = "The commands that the memory applies to, such as 'git commit'. Repeatable.")
  private @Nullable List<String> commands;

  @Option(
      names = "--keyword",
      paramLabel = "TEXT",
      description = "A word or phrase that also finds the memory. Repeatable.")
  private @Nullable List<String> keywords;

  @Option(
      names = "--always-apply",
      negatable = true,
      description = "The memory is relevant in nearly every session.")
  private @Nullable Boolean alwaysApply;

  @Option(
      names = "--until",
      paramLabel = "DATE",
      description = "The last day on which the memory is valid: 2026-03-01, 2w, never.")
  private @Nullable String until;

  boolean isAnyOptionSpecified() {
    return Stream.of(kind, scope, pinned, tags, paths, commands, keywords, alwaysApply, until)
        .anyMatch(Objects::nonNull);
  }

  Note toNote(String text, Optional<String> replacedId) {
    return Note.builder(text)
        .kind(Optional.ofNullable(kind))
        .scope(scope == null ? Scope.PROJECT : scope)
        .pinned(pinned != null && pinned)
        .tags(normalizeValues(tags))
        .paths(normalizeValues(paths))
        .commands(normalizeValues(commands))
        .keywords(normalizeValues(keywords))
        .alwaysApply(alwaysApply != null && alwaysApply)
        .until(parseExpiry())
        .replaces(replacedId)
        .build();
  }

  Memory.Builder applyTo(Memory.Builder builder) {
    if (kind != null) {
      builder.kind(kind);
    }
    if (scope != null) {
      builder.scope(scope);
    }
    if (pinned != null) {
      builder.pinned(pinned);
    }
    if (tags != null) {
      builder.tags(normalizeValues(tags));
    }
    if (paths != null) {
      builder.paths(normalizeValues(paths));
    }
    if (commands != null) {
      builder.commands(normalizeValues(commands));
    }
    if (keywords != null) {
      builder.keywords(normalizeValues(keywords));
    }
    if (alwaysApply != null) {
      builder.alwaysApply(alwaysApply);
    }
    return until == null ? builder : builder.until(parseExpiry());
  }

  private Optional<Instant> parseExpiry() {
    if (until == null || until.equalsIgnoreCase("never")) {
      return Optional.empty();
    }
    Clock clock = Dates.getSystemClock();
    Instant expiry = Dates.parseDeadline(until, clock);
    if (expiry.isBefore(clock.instant())) {
      throw new MemoryException("--until " + until + " is in the past. Specify a later date.");
    }
    return Optional.of(expiry);
  }

  private static List<String> normalizeValues(@Nullable List<String> values) {
    return values == null
        ? List.of()
        : values.stream().map(String::strip).filter(value -> !value.isEmpty()).toList();
  }
}
