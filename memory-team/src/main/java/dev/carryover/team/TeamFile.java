package dev.carryover.team;

import dev.carryover.EnumLabels;
import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Triggers;
import dev.carryover.io.Json;
import dev.carryover.io.TextFiles;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Reads and formats the file of a shared memory: [TeamFrontMatter], followed by the text.
final class TeamFile {
  private TeamFile() {}

  /// Returns the file content for `memory`, which is the same on any machine and in any time zone.
  static String formatMemory(SharedMemory memory) {
    StringBuilder text = new StringBuilder(TeamFrontMatter.DELIMITER);
    text.append("\nkind: ").append(EnumLabels.of(memory.kind()));
    text.append("\ndate: ").append(LocalDate.ofInstant(memory.time(), ZoneOffset.UTC));
    memory
        .until()
        .ifPresent(
            expiry -> text.append("\nuntil: ").append(expiry.truncatedTo(ChronoUnit.SECONDS)));
    appendList(text, "tags", memory.tags());
    appendList(text, "paths", memory.paths());
    appendList(text, "keywords", memory.keywords());
    appendList(text, "commands", memory.commands());
    if (memory.alwaysApply()) {
      text.append("\nalways_apply: true");
    }
    return text + "\n" + TeamFrontMatter.DELIMITER + "\n\n" + memory.text() + "\n";
  }

  private static void appendList(StringBuilder text, String name, List<String> values) {
    if (!values.isEmpty()) {
      text.append('\n').append(name).append(": ").append(Json.serialize(values));
    }
  }

  /// Reads the memory in `file`. A file without front matter is a fact.
  ///
  /// @throws MemoryException with the file, the line, the cause and the fix
  static SharedMemory readMemory(Path file) {
    List<String> lines = List.of(TextFiles.readText(file).split("\n", -1));
    rejectMergeConflict(file, lines);
    TeamFrontMatter frontMatter = new TeamFrontMatter(file, lines);
    int bodyLineIndex = frontMatter.getBodyLineIndex();
    String text = String.join("\n", lines.subList(bodyLineIndex, lines.size())).strip();
    if (text.isEmpty() || text.length() > Memory.MAX_LENGTH) {
      throw TeamFrontMatter.createError(
          file,
          bodyLineIndex,
          "The text must have 1 to %s characters, but has %s. Edit or delete the file."
              .formatted(Memory.MAX_LENGTH, text.length()));
    }
    return new SharedMemory(
        text,
        parseKind(frontMatter),
        frontMatter.getList("tags"),
        frontMatter.getList("paths"),
        parseTriggers(frontMatter, "keywords"),
        parseTriggers(frontMatter, "commands"),
        parseAlwaysApply(frontMatter),
        parseInstant(frontMatter, "date", 0).orElse(Instant.now()),
        parseInstant(frontMatter, "until", 1));
  }

  private static void rejectMergeConflict(Path file, List<String> lines) {
    for (int index = 0; index < lines.size(); index++) {
      if (lines.get(index).startsWith("<<<<<<< ")) {
        throw TeamFrontMatter.createError(
            file, index, "The file contains a merge conflict. Resolve it.");
      }
    }
  }

  private static List<String> parseTriggers(TeamFrontMatter frontMatter, String name) {
    try {
      return Triggers.requireValid(name, frontMatter.getList(name));
    } catch (IllegalArgumentException e) {
      throw frontMatter.createFieldError(name, String.valueOf(e.getMessage()));
    }
  }

  private static boolean parseAlwaysApply(TeamFrontMatter frontMatter) {
    String value = frontMatter.getString("always_apply");
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "yes" -> true;
      case "false", "no", "" -> false;
      default ->
          throw frontMatter.createFieldError(
              "always_apply", "'always_apply' must be true or false, but is '" + value + "'.");
    };
  }

  private static Kind parseKind(TeamFrontMatter frontMatter) {
    String label = frontMatter.getString("kind");
    try {
      return label.isEmpty() ? Kind.FACT : EnumLabels.parse(Kind.class, label);
    } catch (MemoryException e) {
      throw frontMatter.createFieldError("kind", String.valueOf(e.getMessage()));
    }
  }

  /// Parses field `name` as an instant. A date without a time means midnight UTC, `dayOffset` days
  /// later.
  private static Optional<Instant> parseInstant(
      TeamFrontMatter frontMatter, String name, int dayOffset) {
    String text = frontMatter.getString(name);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    try {
      String[] dateParts = text.split("-", -1);
      if (text.length() > 10 || dateParts.length != 3 || dateParts[0].length() != 4) {
        return Optional.of(Instant.parse(text));
      }
      LocalDate date =
          LocalDate.of(
              Integer.parseInt(dateParts[0]),
              Integer.parseInt(dateParts[1]),
              Integer.parseInt(dateParts[2]));
      return Optional.of(date.plusDays(dayOffset).atStartOfDay().toInstant(ZoneOffset.UTC));
    } catch (DateTimeException | NumberFormatException _) {
      throw frontMatter.createFieldError(
          name,
          "'%s' must have the form 2026-03-01 or 2026-03-01T14:05:00Z, but is '%s'."
              .formatted(name, text));
    }
  }
}
