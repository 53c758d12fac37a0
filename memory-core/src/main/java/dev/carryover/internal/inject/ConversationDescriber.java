package dev.carryover.internal.inject;

import dev.carryover.Digest;
import dev.carryover.Handoff;
import dev.carryover.Session;
import dev.carryover.Turn;
import dev.carryover.internal.project.Checkout;
import dev.carryover.internal.storage.HandoffExcerpts;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.store.JournalTable;
import dev.carryover.text.Texts;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Selects the title and the outcome of a session for a digest.
record ConversationDescriber(JournalRepository journal) {
  private static final int MAX_TITLE_LENGTH = 100;
  private static final int MAX_OUTCOME_LENGTH = 160;
  private static final int MAX_SCANNED_TURNS = 20;
  private static final int MAX_TITLE_FILES = 3;

  /// A session that is resumed after this interval is titled by its new request.
  private static final Duration MIN_RESUME_INTERVAL = Duration.ofHours(12);

  /// Describes the session of `row` for the day on which its first turn is `firstDoc`.
  Digest.Conversation describeSession(JournalTable.SessionRow row, long firstDoc) {
    Session session = row.session();
    return new Digest.Conversation(
        session,
        Texts.truncate(Texts.collapseWhitespace(selectTitle(session, firstDoc)), MAX_TITLE_LENGTH),
        session.branch().equals(Checkout.NO_BRANCH) ? "" : session.branch(),
        Texts.truncate(Texts.collapseWhitespace(selectOutcome(row)), MAX_OUTCOME_LENGTH));
  }

  private String selectTitle(Session session, long firstDoc) {
    Handoff handoff = session.handoff();
    if (!handoff.title().isEmpty()) {
      return handoff.title();
    }
    List<Turn> turns = listTurns(firstDoc, 0, MAX_SCANNED_TURNS);
    boolean isResumed =
        !turns.isEmpty()
            && turns.getFirst().time().isAfter(session.started().plus(MIN_RESUME_INTERVAL));
    Stream<String> requests = turns.stream().map(HandoffExcerpts::extractRequest);
    return Stream.concat(isResumed ? requests : Stream.empty(), Stream.of(handoff.task()))
        .filter(request -> !request.isEmpty())
        .findFirst()
        .orElseGet(() -> formatFallbackTitle(handoff.files()));
  }

  private static String formatFallbackTitle(List<String> files) {
    return files.isEmpty()
        ? "Untitled"
        : files.stream()
            .limit(MAX_TITLE_FILES)
            .collect(Collectors.joining(", ", "Changes to ", ""));
  }

  private String selectOutcome(JournalTable.SessionRow row) {
    Handoff handoff = row.session().handoff();
    if (!handoff.summary().isEmpty()) {
      return "Unfinished: " + handoff.summary();
    }
    if (!handoff.title().isEmpty()) {
      String result = extractLastResult(row);
      return result.isEmpty() ? "Finished" : "Finished: " + result;
    }
    if (!handoff.todos().isEmpty()) {
      return "Open: " + String.join("; ", handoff.todos());
    }
    if (!handoff.nextStep().isEmpty()) {
      return "Next: " + handoff.nextStep();
    }
    if (HandoffExcerpts.announcesAction(handoff.stopped())) {
      return "Stopped at: " + HandoffExcerpts.extractLastSentence(handoff.stopped());
    }
    return handoff.stopped().isEmpty() ? "No reply to the last request" : extractLastResult(row);
  }

  /// Reads the last reply from the journal, since the handoff's copy has no line breaks.
  private String extractLastResult(JournalTable.SessionRow row) {
    long lastDoc = JournalRepository.toDoc(row.number(), row.length() - 1);
    return HandoffExcerpts.extractResult(
        listTurns(lastDoc, MAX_SCANNED_TURNS, 0).reversed().stream()
            .filter(turn -> turn.act() == Turn.Act.REPLY)
            .map(Turn::text)
            .findFirst()
            .orElse(row.session().handoff().stopped()));
  }

  private List<Turn> listTurns(long doc, int countBefore, int countAfter) {
    return journal.listAdjacentEntries(doc, countBefore, countAfter).stream()
        .map(entry -> entry.item().turn())
        .toList();
  }
}
