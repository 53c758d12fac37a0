package dev.carryover.transcripts.internal.capture;

import dev.carryover.Carryover;
import dev.carryover.Journal;
import dev.carryover.ProjectMemory;
import dev.carryover.TranscriptCursor;
import dev.carryover.Turn;
import dev.carryover.transcripts.format.SessionHeader.Fork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Turns that are not yet stored, and the cursors to save after them. A session's turns are stored
/// in order even across projects, since any turn may disable the session.
public final class TurnBatch {
  private static final int MAX_TURNS = 8_000;
  private static final int MAX_CHARS = 4 << 20;

  /// The turns of one transaction.
  private record Segment(ProjectMemory project, boolean enabled, List<Turn> turns) {}

  private final List<Segment> segments = new ArrayList<>();
  private final Map<ProjectMemory, Integer> lastIndexByProject = new HashMap<>();
  private final Map<String, Integer> lastIndexBySession = new HashMap<>();
  private final Map<String, Fork> forks = new HashMap<>();
  private final List<TranscriptCursor> cursors = new ArrayList<>();
  private int maxSegmentSize;
  private long charCount;

  void addTurn(ProjectMemory project, boolean enabled, Turn turn) {
    int index = lastIndexByProject.getOrDefault(project, -1);
    if (index < lastIndexBySession.getOrDefault(turn.session(), 0)) {
      index = segments.size();
      segments.add(new Segment(project, enabled, new ArrayList<>()));
      lastIndexByProject.put(project, index);
    }
    lastIndexBySession.put(turn.session(), index);
    List<Turn> turns = segments.get(index).turns();
    turns.add(turn);
    maxSegmentSize = Math.max(maxSegmentSize, turns.size());
    charCount += turn.text().length() + turn.detail().length();
  }

  void addCursor(TranscriptCursor cursor) {
    cursors.add(cursor);
  }

  void addBatch(TurnBatch laterBatch) {
    for (Segment segment : laterBatch.segments) {
      segment.turns().forEach(turn -> addTurn(segment.project(), segment.enabled(), turn));
    }
    forks.putAll(laterBatch.forks);
    cursors.addAll(laterBatch.cursors);
  }

  void addFork(String session, Fork fork) {
    forks.put(session, fork);
  }

  /// Returns true if more turns would make a transaction hold the write lock for too long.
  boolean isFull() {
    return maxSegmentSize >= MAX_TURNS || cursors.size() >= MAX_TURNS || charCount >= MAX_CHARS;
  }

  /// Returns true if this batch must not be merged with others: in a disabled project the journal
  /// determines whether the cursor advances, and a fork depends on the turns stored before it.
  boolean requiresIsolation() {
    return !forks.isEmpty() || findDisabledSegment().isPresent();
  }

  private Optional<Segment> findDisabledSegment() {
    return segments.stream().filter(segment -> !segment.enabled()).findFirst();
  }

  /// Stores the turns and cursors, and returns the number of new turns. A single cursor is
  /// committed with the last segment, or with the segment of a disabled project.
  int writeToJournals(Carryover engine, SessionRegistry sessions) {
    int addedCount = 0;
    Set<String> seenSessions = new HashSet<>();
    Optional<Segment> disabledSegment = findDisabledSegment();
    for (int index = 0; index < segments.size(); index++) {
      Segment segment = segments.get(index);
      Journal journal = segment.project().journal();
      for (Turn turn : segment.turns()) {
        if (seenSessions.add(turn.session())) {
          applyForkAndOffFlag(journal, turn.session(), sessions);
        }
      }
      if (index == segments.size() - 1
          && cursors.size() == 1
          && disabledSegment.orElse(segment).equals(segment)) {
        return addedCount + journal.append(segment.turns(), cursors.getFirst());
      }
      addedCount += journal.append(segment.turns());
    }
    if (cursors.size() == 1 && disabledSegment.isPresent()) {
      disabledSegment
          .get()
          .project()
          .journal()
          .append(disabledSegment.get().turns(), cursors.getFirst());
    } else if (!cursors.isEmpty()) {
      engine.saveCursors(cursors);
    }
    return addedCount;
  }

  private void applyForkAndOffFlag(Journal journal, String session, SessionRegistry sessions) {
    Fork fork = forks.get(session);
    if (fork != null) {
      journal.recordFork(session, fork.parentSession(), fork.time());
    }
    if (sessions.isDisabled(session)) {
      journal.disableSession(session);
    }
  }
}
