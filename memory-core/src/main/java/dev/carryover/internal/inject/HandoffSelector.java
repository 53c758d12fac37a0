package dev.carryover.internal.inject;

import dev.carryover.Handoff;
import dev.carryover.Session;
import dev.carryover.internal.project.Checkout;
import dev.carryover.internal.storage.HandoffExcerpts;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.WorkingDays;
import dev.carryover.store.JournalTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// Selects the handoffs of recent sessions for a new session's brief.
public record HandoffSelector(ProjectTransaction transaction, String currentBranch) {

  private static final int CANDIDATE_SESSION_COUNT = 20;
  private static final int MAX_PAGE_COUNT = 10;
  private static final int MAX_BRIEF_HANDOFFS = 2;
  private static final int MAX_AGE_WORKING_DAYS = 10;

  /// Unfinished work is presumably abandoned once this many later sessions have changed files.
  private static final int MAX_LATER_WORK_SESSIONS = 4;

  private static final int MIN_PROMPT_COUNT = 3;

  /// Returns the sessions that have a task or changes. Those with unfinished work come first, then
  /// those that are not trivial; within these groups, those of the current branch, newest first.
  public List<Session> selectSessions(int limit) {
    List<Session> sessions = listUserSessions(Math.max(limit, CANDIDATE_SESSION_COUNT));
    List<Session> substantialSessions =
        sessions.stream().filter(HandoffSelector::isSubstantial).toList();
    if (substantialSessions.isEmpty()) {
      return sessions.stream().limit(Math.min(limit, 1)).toList();
    }
    return substantialSessions.stream()
        .sorted(
            Comparator.comparing((Session session) -> !hasRemainingWork(session.handoff()))
                .thenComparing(session -> !isOnCurrentBranch(session)))
        .limit(limit)
        .toList();
  }

  /// Adds the handoffs to `renderer`, and returns their changed files. If `compacted`, that is only
  /// the current session's handoff, and otherwise only those of other sessions.
  List<String> renderHandoffs(
      ContextRenderer renderer, String currentSessionId, boolean compacted) {
    Optional<String> statusLine = transaction.getJournal().findStatusLine();
    if (statusLine.isPresent()) {
      renderer.addPreambleSection(
          "Where the work stands, in the person's words", List.of(statusLine.get()));
    }
    List<Session> sessions =
        compacted
            ? transaction.getJournal().findSession(currentSessionId).stream()
                .map(JournalTable.SessionRow::session)
                .toList()
            : selectUnfinishedSessions(currentSessionId);
    List<String> files = new ArrayList<>();
    for (Session session : sessions) {
      String line = new HandoffFormatter(transaction, session).formatLine();
      if (!line.isEmpty()) {
        String heading =
            (compacted ? "Earlier in this conversation, " : "Where a conversation stopped, ")
                + renderer.formatDate(session.last())
                + (session.branch().equals(Checkout.NO_BRANCH) ? "" : ", on " + session.branch());
        renderer.addPreambleSection(heading, List.of(line));
        files.addAll(session.handoff().files());
      }
    }
    return files;
  }

  /// Returns the recent sessions whose remaining work no later session has taken up, and the
  /// interrupted ones that no finished work has followed; those of the current branch first. A
  /// request without a reply or a change is returned only if there is nothing else.
  private List<Session> selectUnfinishedSessions(String currentSessionId) {
    WorkingDays workingDays = new WorkingDays(transaction.getProjectState());
    List<Session> unfinished = new ArrayList<>();
    List<Session> laterWork = new ArrayList<>();
    List<Session> unanswered = new ArrayList<>();
    for (Session session : listUserSessions(CANDIDATE_SESSION_COUNT)) {
      if (laterWork.size() >= MAX_LATER_WORK_SESSIONS
          || workingDays.countDaysAfter(session.last()) > MAX_AGE_WORKING_DAYS) {
        break;
      }
      if (session.id().equals(currentSessionId)) {
        continue;
      }
      Handoff handoff = session.handoff();
      if (hasRemainingWork(handoff)) {
        if (!isContinuedBy(session, laterWork)) {
          unfinished.add(session);
        }
      } else if (isInterrupted(handoff) && laterWork.stream().allMatch(unfinished::contains)) {
        (handoff.files().isEmpty() ? unanswered : unfinished).add(session);
      }
      if (!handoff.files().isEmpty()) {
        laterWork.add(session);
      }
    }
    return unfinished.isEmpty()
        ? unanswered.stream().limit(1).toList()
        : unfinished.stream()
            .sorted(
                Comparator.comparing((Session session) -> !isOnCurrentBranch(session))
                    .thenComparing(session -> !hasRemainingWork(session.handoff())))
            .limit(MAX_BRIEF_HANDOFFS)
            .toList();
  }

  /// Returns up to `count` sessions, newest first, without the runs of scripts.
  private List<Session> listUserSessions(int count) {
    List<Session> sessions = new ArrayList<>();
    JournalTable table = transaction.getJournal().getTable();
    for (int page = 0; page < MAX_PAGE_COUNT && sessions.size() < count; page++) {
      List<JournalTable.SessionRow> rows = table.listSessions(page * count, count);
      for (JournalTable.SessionRow row : rows) {
        Session session = row.session();
        if (session.prompts() > 0
            && (!session.handoff().task().isEmpty() || isSubstantial(session))) {
          sessions.add(session);
        }
      }
      if (rows.size() < count) {
        break;
      }
    }
    return sessions;
  }

  private boolean isOnCurrentBranch(Session session) {
    return session.branch().equals(Checkout.NO_BRANCH) || session.branch().equals(currentBranch);
  }

  private static boolean isSubstantial(Session session) {
    Handoff handoff = session.handoff();
    return !handoff.files().isEmpty()
        || hasRemainingWork(handoff)
        || (session.prompts() >= MIN_PROMPT_COUNT && !handoff.task().isEmpty());
  }

  private static boolean hasRemainingWork(Handoff handoff) {
    return !handoff.summary().isEmpty()
        || (handoff.title().isEmpty()
            && (!handoff.todos().isEmpty() || !handoff.nextStep().isEmpty()));
  }

  /// Returns true if the last request has no reply, or the agent stopped while changing files.
  private static boolean isInterrupted(Handoff handoff) {
    return handoff.title().isEmpty()
        && (handoff.stopped().isEmpty()
            || (!handoff.files().isEmpty() && HandoffExcerpts.isInProgress(handoff.stopped())));
  }

  /// Returns true if one of `laterSessions` changed most of the same files on the same branch.
  private static boolean isContinuedBy(Session session, List<Session> laterSessions) {
    List<String> files = session.handoff().files();
    return laterSessions.stream()
        .filter(later -> later.branch().equals(session.branch()))
        .anyMatch(later ->
            2 * files.stream().filter(later.handoff().files()::contains).count() > files.size());
  }
}
