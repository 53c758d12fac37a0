package dev.carryover.internal.storage;

import dev.carryover.store.JournalTable;
import java.util.ArrayList;
import java.util.List;

/// The engine's state of one session, as stored in [JournalTable.SessionRow#state].
///
/// @param ended true if the agent has reported the end of the session
/// @param remainingFixTurns how many more commands and edits are stored after the last failure
/// @param failedAtMillis the time of the last failure, in epoch milliseconds
/// @param provisionalReplyCount the number of replies that the transcript has not confirmed yet
/// @param awaitsImportedHandoff true if an import added the last turns and may set the handoff
/// @param handoffPositions when the parts of the handoff that are not stored as turns changed
public record SessionState(
    boolean ended,
    int remainingFixTurns,
    long failedAtMillis,
    int provisionalReplyCount,
    boolean awaitsImportedHandoff,
    HandoffPositions handoffPositions) {
  /// The number of turns that the session had stored at the time of a change.
  ///
  /// @param todos the position of the last change of the to-dos
  /// @param files the position of the first change of each file, in the order of the handoff
  public record HandoffPositions(int todos, List<Integer> files) {
    /// The positions of a session without to-dos and changed files.
    public static final HandoffPositions NONE = new HandoffPositions(0, List.of());

    private static HandoffPositions parse(String stored) {
      List<Integer> numbers = new ArrayList<>();
      for (String number : stored.split(" ", -1)) {
        numbers.add(Integer.parseInt(number));
      }
      return new HandoffPositions(numbers.getFirst(), numbers.subList(1, numbers.size()));
    }

    private String format() {
      StringBuilder stored = new StringBuilder().append(todos);
      files.forEach(position -> stored.append(' ').append(position));
      return stored.toString();
    }
  }

  private static final String SEPARATOR = ",";
  private static final String IMPORTED_FLAG = "imported";

  /// Parses `stored`, which is a result of [#format].
  public static SessionState parse(String stored) {
    String[] fields = stored.split(SEPARATOR, -1);
    return new SessionState(
        Boolean.parseBoolean(fields[0]),
        Integer.parseInt(fields[1]),
        Long.parseLong(fields[2]),
        Integer.parseInt(fields[3]),
        fields.length > 4 && fields[4].equals(IMPORTED_FLAG),
        fields.length > 5 ? HandoffPositions.parse(fields[5]) : HandoffPositions.NONE);
  }

  /// Returns the stored form, such as `false,15,1700000000000,0,imported`.
  public String format() {
    String fields =
        String.join(
            SEPARATOR,
            Boolean.toString(ended),
            Integer.toString(remainingFixTurns),
            Long.toString(failedAtMillis),
            Integer.toString(provisionalReplyCount));
    String flag = awaitsImportedHandoff ? IMPORTED_FLAG : "";
    if (!handoffPositions.equals(HandoffPositions.NONE)) {
      return String.join(SEPARATOR, fields, flag, handoffPositions.format());
    }
    return flag.isEmpty() ? fields : fields + SEPARATOR + flag;
  }

  /// Returns this state for a session whose handoff has been set.
  SessionState withHandoffSet() {
    return new SessionState(
        ended, remainingFixTurns, failedAtMillis, provisionalReplyCount, false, handoffPositions);
  }
}
