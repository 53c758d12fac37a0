package dev.carryover.internal.inject;

import dev.carryover.Digest;
import dev.carryover.Filter;
import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.WorkingDays;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.store.JournalTable;
import dev.carryover.store.MemoryTable;
import dev.carryover.text.Texts;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/// Generates daily digests on demand, so that no scheduled job is needed.
public record DigestGenerator(ProjectTransaction transaction) {

  private static final int MAX_LISTED_MEMORIES = 8;
  private static final int MAX_MEMORY_COUNT = 200;
  private static final int MAX_LISTED_FILES = 10;
  private static final int MAX_LINE_LENGTH = 200;

  /// Returns the digest of each day from `firstDay` to `lastDay` that had activity, newest first.
  public List<Digest> generateDigests(LocalDate firstDay, LocalDate lastDay) {
    List<JournalTable.SessionRow> sessions = transaction.getJournal().listSessions();
    return listActiveDays().reversed().stream()
        .filter(day -> !day.isBefore(firstDay) && !day.isAfter(lastDay))
        .flatMap(day -> createDailyDigest(day, sessions).stream())
        .toList();
  }

  /// A working day is a UTC day, so it can overlap two days in the clock's zone.
  private NavigableSet<LocalDate> listActiveDays() {
    NavigableSet<LocalDate> days = new TreeSet<>();
    for (long epochDay : new WorkingDays(transaction.getProjectState()).getEpochDays()) {
      Instant start = LocalDate.ofEpochDay(epochDay).atStartOfDay(ZoneOffset.UTC).toInstant();
      days.add(Timestamps.toLocalDate(start, transaction.clock()));
      days.add(
          Timestamps.toLocalDate(
              start.plus(Duration.ofDays(1)).minusMillis(1), transaction.clock()));
    }
    return days;
  }

  private Optional<Digest> createDailyDigest(
      LocalDate day, List<JournalTable.SessionRow> sessions) {
    Filter filter =
        Filter.LIVE
            .withSince(day.atStartOfDay(transaction.clock().getZone()).toInstant())
            .withUntil(day.plusDays(1).atStartOfDay(transaction.clock().getZone()).toInstant());
    Map<Integer, Long> firstDocs = new HashMap<>();
    for (long doc : transaction.getJournal().findDocs(filter)) {
      firstDocs.putIfAbsent(JournalRepository.getSessionNumber(doc), doc);
    }
    List<JournalTable.SessionRow> rows =
        sessions.stream()
            .filter(row -> firstDocs.containsKey(row.number()) && row.session().prompts() > 0)
            .sorted(Comparator.comparing(row -> row.session().started()))
            .toList();
    List<Memory> newMemories =
        transaction
            .getMemories()
            .selectInOrder(
                filter.withScopes(Scope.PROJECT, Scope.TEAM),
                MemoryTable.Order.NEWEST,
                MAX_MEMORY_COUNT);
    if (rows.isEmpty() && newMemories.isEmpty()) {
      return Optional.empty();
    }
    ConversationDescriber describer = new ConversationDescriber(transaction.getJournal());
    List<Digest.Conversation> conversations = new ArrayList<>();
    Set<String> files = new LinkedHashSet<>();
    for (JournalTable.SessionRow row : rows) {
      conversations.add(describer.describeSession(row, firstDocs.getOrDefault(row.number(), 0L)));
      if (Timestamps.toLocalDate(row.session().last(), transaction.clock()).equals(day)) {
        files.addAll(row.session().handoff().files());
      }
    }
    List<String> lines = new ArrayList<>(List.of(formatConversations(conversations)));
    lines.add(
        formatListItem(
            "Changed: ",
            files.stream()
                .filter(file -> !new File(file).isAbsolute())
                .limit(MAX_LISTED_FILES)
                .collect(Collectors.joining(", "))));
    newMemories.stream()
        .filter(memory -> memory.status() == Status.ACTIVE)
        .limit(MAX_LISTED_MEMORIES)
        .forEach(memory -> lines.add(formatListItem("Learned: ", memory.text())));
    return Optional.of(
        new Digest(
            day,
            String.join("", lines).strip(),
            rows.stream().map(JournalTable.SessionRow::session).toList(),
            newMemories,
            List.copyOf(conversations)));
  }

  /// Returns a Markdown list item for each of `conversations`.
  static String formatConversations(List<Digest.Conversation> conversations) {
    return conversations.stream()
        .map(conversation -> "- " + conversation.formatLine() + "\n")
        .collect(Collectors.joining());
  }

  private static String formatListItem(String label, String text) {
    return text.isBlank()
        ? ""
        : "- " + label + Texts.truncate(Texts.collapseWhitespace(text), MAX_LINE_LENGTH) + "\n";
  }
}
