package dev.carryover.rules.extract;

import dev.carryover.Entry;
import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Role;
import dev.carryover.rules.lexicon.Recurrences;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.JournalHistory;
import dev.carryover.spi.Proposal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Extracts a request about the way of working that the user has made in three sessions, such as
/// "commit and update the changelog".
public final class HabitExtractor {
  private static final String TEXT_PREFIX = "The user often makes requests such as: ";
  private static final int MIN_SESSION_COUNT = 3;

  private record Occurrence(Entry entry, WorkRequest request) {
    Proposal propose(String text) {
      return Proposal.sure(
          Note.of(text).withKind(Kind.PREFERENCE), entry, request.passage().getQuote());
    }
  }

  private HabitExtractor() {}

  /// Returns a proposal for each turn that supports a habit, so that the memory cites all of them
  /// and `forget` erases them.
  public static List<Proposal> extractHabits(Extraction extraction) {
    return extraction.turns().stream()
        .flatMap(HabitExtractor::streamOccurrences)
        .filter(occurrence ->
            occurrence.request().isCompound() || !occurrence.request().actionTerms().isEmpty())
        .flatMap(occurrence ->
            findStoredHabit(occurrence.request(), extraction)
                .map(text -> Stream.of(occurrence.propose(text)))
                .orElseGet(() -> proposeHabit(occurrence, extraction.history()).stream()))
        .toList();
  }

  private static Optional<String> findStoredHabit(WorkRequest request, Extraction extraction) {
    return extraction.related().apply(TEXT_PREFIX + request.passage().getText()).stream()
        .map(Memory::text)
        .filter(text ->
            text.startsWith(TEXT_PREFIX)
                && WorkRequest.parseAll(text.substring(TEXT_PREFIX.length())).stream()
                    .anyMatch(stored -> stored.isRepeatedBy(request)))
        .findFirst();
  }

  /// The oldest wording that recurs is the habit's text, so that a backfill creates one memory.
  private static List<Proposal> proposeHabit(Occurrence latest, JournalHistory history) {
    List<Occurrence> occurrences = listSimilarOccurrences(latest, history);
    for (Occurrence occurrence : occurrences) {
      WorkRequest wording = occurrence.request();
      if (wording.isGeneral() && wording.isRepeatedBy(latest.request())) {
        List<Occurrence> repetitions = selectRepetitions(wording, occurrences);
        if (repetitions.size() >= MIN_SESSION_COUNT) {
          String text = TEXT_PREFIX + wording.passage().getText();
          return repetitions.stream().map(repetition -> repetition.propose(text)).toList();
        }
      }
    }
    return List.of();
  }

  /// Returns the requests up to `latest` that share its action or several terms, oldest first.
  private static List<Occurrence> listSimilarOccurrences(
      Occurrence latest, JournalHistory history) {
    WorkRequest request = latest.request();
    List<Entry> entries = new ArrayList<>(history.findEntries(Role.USER, request.actionTerms(), 2));
    if (request.isCompound()) {
      entries.addAll(history.findEntries(Role.USER, request.terms(), WorkRequest.MIN_TERM_COUNT));
    }
    return entries.stream()
        .filter(entry -> !entry.time().isAfter(latest.entry().time()))
        .distinct()
        .sorted(Comparator.comparing(Entry::time))
        .flatMap(HabitExtractor::streamOccurrences)
        .toList();
  }

  private static List<Occurrence> selectRepetitions(
      WorkRequest wording, List<Occurrence> occurrences) {
    List<Occurrence> repetitions = new ArrayList<>();
    for (Occurrence occurrence : occurrences) {
      if (wording.isRepeatedBy(occurrence.request())
          && repetitions.stream()
              .allMatch(other -> Recurrences.areIndependent(other.entry(), occurrence.entry()))) {
        repetitions.add(occurrence);
      }
    }
    return repetitions;
  }

  private static Stream<Occurrence> streamOccurrences(Entry entry) {
    return MessageExtractor.isTypedByUser(entry)
        ? WorkRequest.parseAll(entry.text()).stream().map(request -> new Occurrence(entry, request))
        : Stream.empty();
  }
}
