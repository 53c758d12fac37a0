package dev.carryover.internal.capture;

import dev.carryover.Handoff;
import dev.carryover.MemoryException;
import dev.carryover.Role;
import dev.carryover.Session;
import dev.carryover.Turn;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.SessionState;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.store.JournalTable;
import java.time.Instant;
import java.util.List;

/// Accumulates a session's counters and handoff while turns are added to it.
public final class SessionAccumulator {
  /// The number of commands and edits that are stored after a failure, as its possible fix.
  private static final int FIX_WINDOW_TURNS = 15;

  private final ProjectTransaction transaction;
  private final String id;
  private final int initialTurnCount;
  private boolean changed;

  private int sessionNumber = JournalRepository.NO_SESSION_NUMBER;
  private int turnCount;
  private String agent = "";
  private String branch = "";
  private Instant startedAt = Timestamps.MAX;
  private Instant lastActivityAt = Timestamps.MIN;
  private int promptCount;

  private boolean ended;
  private int remainingFixTurns;
  private long failedAtMillis;
  private int provisionalReplyCount;

  private HandoffAccumulator handoff =
      new HandoffAccumulator(Handoff.NONE, SessionState.HandoffPositions.NONE);

  public SessionAccumulator(ProjectTransaction transaction, String id) {
    this.transaction = transaction;
    this.id = id;
    transaction.getJournal().findSession(id).ifPresent(this::loadRow);
    initialTurnCount = turnCount;
  }

  private void loadRow(JournalTable.SessionRow row) {
    Session session = row.session();
    sessionNumber = row.number();
    turnCount = row.length();
    agent = session.agent();
    branch = session.branch();
    startedAt = session.started();
    lastActivityAt = session.last();
    promptCount = session.prompts();
    SessionState state = SessionState.parse(row.state());
    ended = state.ended();
    remainingFixTurns = state.remainingFixTurns();
    failedAtMillis = state.failedAtMillis();
    provisionalReplyCount = state.provisionalReplyCount();
    handoff = new HandoffAccumulator(session.handoff(), state.handoffPositions());
  }

  String getId() {
    return id;
  }

  boolean hasProvisionalReply() {
    return provisionalReplyCount > 0;
  }

  long getFirstNewDoc() {
    return JournalRepository.toDoc(sessionNumber, initialTurnCount);
  }

  long getNextDoc() {
    return JournalRepository.toDoc(sessionNumber, turnCount);
  }

  public void markEnded() {
    ended = true;
    changed = true;
  }

  /// Returns true if the journal is to store the new `turn`, and updates the fix window.
  boolean acceptTurn(Turn turn) {
    if (turn.act() == Turn.Act.FAILURE) {
      remainingFixTurns = FIX_WINDOW_TURNS;
      failedAtMillis = turn.time().toEpochMilli();
    } else if (turn.role() == Role.TOOL) {
      // The time check rejects the turns of a reread transcript that preceded the failure.
      if (turn.act() == Turn.Act.TODOS
          || remainingFixTurns == 0
          || turn.time().toEpochMilli() < failedAtMillis) {
        return false;
      }
      remainingFixTurns--;
    }
    return true;
  }

  /// Appends `turn` to the session and returns its doc.
  long assignDoc(Turn turn) {
    if (sessionNumber == JournalRepository.NO_SESSION_NUMBER) {
      sessionNumber = transaction.getJournal().allocateSessionNumber();
      agent = turn.agent();
    }
    if (getNextDoc() == JournalRepository.getLastDoc(sessionNumber)) {
      throw new MemoryException(
          "The session '%s' has the maximum of %s turns. Continue under another session id."
              .formatted(id, turnCount));
    }
    extendTimeRange(turn);
    branch = turn.branch().isEmpty() ? branch : turn.branch();
    promptCount += turn.role() == Role.USER ? 1 : 0;
    provisionalReplyCount += turn.idScope() == Turn.IdScope.PROVISIONAL ? 1 : 0;
    ended = false;
    handoff.clearSummary();
    return JournalRepository.toDoc(sessionNumber, turnCount++);
  }

  /// Records that the transcript's `reply` has replaced a provisional one.
  void resolveProvisionalReply(Turn reply) {
    provisionalReplyCount--;
    extendTimeRange(reply);
  }

  private void extendTimeRange(Turn turn) {
    startedAt = turn.time().isBefore(startedAt) ? turn.time() : startedAt;
    lastActivityAt = Timestamps.max(lastActivityAt, turn.time());
    changed = true;
  }

  void updateHandoff(Turn turn) {
    // A tool call before the first stored turn is ignored, since a batch that ends there has no row
    // to save it in.
    if (turn.role() != Role.TOOL || !turn.time().isBefore(startedAt)) {
      changed = true;
      handoff.addTurn(turn, turnCount);
    }
  }

  /// Removes from the handoff and the counters what happened since the turn `doc`. `turns` are all
  /// turns of the session, with the undone ones already marked.
  void rewindTo(long doc, List<Turn> turns) {
    changed = true;
    remainingFixTurns = 0;
    promptCount = (int) turns.stream().filter(turn -> turn.role() == Role.USER).count();
    handoff.rewindTo((int) (doc - JournalRepository.getFirstDoc(sessionNumber)), turns);
  }

  /// Stores the session. If `imported` and it has new turns, it is flagged to accept the import's
  /// handoff.
  public void saveSession(boolean imported) {
    if (sessionNumber == JournalRepository.NO_SESSION_NUMBER || !changed) {
      return;
    }
    SessionState state =
        new SessionState(
            ended,
            remainingFixTurns,
            failedAtMillis,
            provisionalReplyCount,
            imported && turnCount > initialTurnCount,
            handoff.getPositions());
    Session session =
        new Session(id, agent, startedAt, lastActivityAt, branch, promptCount, handoff.toHandoff());
    transaction
        .getJournal()
        .getTable()
        .putSession(new JournalTable.SessionRow(sessionNumber, turnCount, state.format(), session));
  }
}
