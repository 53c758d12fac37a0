package dev.carryover.internal.capture;

import dev.carryover.Injection;
import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.storage.DisabledIntervals;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.internal.storage.SwitchLog;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.text.SwitchPhrase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Rejects the turns of one batch that occurred while memory was disabled, within one transaction.
/// A rejected turn gets a tombstone in the user scope, which also rejects its copy in a fork.
final class CaptureFilter {
  /// Truncates a text's hash to 12 bits, so that a tombstone cannot verify a candidate text.
  private static final int TEXT_HASH_MASK = 0xFFF;

  /// Replaces the project id in the key of a turn that no project may capture.
  private static final String ANY_PROJECT = "";

  private final ProjectTransaction transaction;
  private final DisabledIntervals disabledIntervals;
  private final boolean projectExcluded;
  private final Map<String, List<Injection>> loggedSwitches;
  private final Map<String, SessionSwitch> sessions = new HashMap<>();
  private final List<Injection> unloggedSwitches = new ArrayList<>();
  private final Set<String> tombstoneKeys = new HashSet<>();

  /// `loggedSwitches` maps a session id to its lines in the [SwitchLog].
  CaptureFilter(
      ProjectTransaction transaction,
      ProjectContext context,
      Map<String, List<Injection>> loggedSwitches) {
    this.transaction = transaction;
    this.loggedSwitches = loggedSwitches;
    disabledIntervals = context.readEffectiveIntervals(transaction.tables());
    projectExcluded = context.isExcluded();
  }

  /// Returns those of `turns` that occurred while memory was enabled, without the switch phrases.
  List<Turn> filterTurns(List<Turn> turns) {
    Set<String> keys = new HashSet<>();
    for (Turn turn : turns) {
      keys.add(getDisabledProjectTombstoneKey(turn));
      keys.add(getDisabledSessionTombstoneKey(turn));
    }
    tombstoneKeys.addAll(
        transaction.getUserState().getValues(StateNamespaces.TOMBSTONE, keys).keySet());
    List<Turn> accepted = new ArrayList<>();
    for (Turn turn : turns) {
      Optional<Turn> remainder = applySessionSwitch(turn);
      if (projectExcluded || disabledIntervals.isDisabledAt(turn.time())) {
        addTombstone(getDisabledProjectTombstoneKey(turn));
      } else if (!tombstoneKeys.contains(getDisabledProjectTombstoneKey(turn))) {
        remainder.ifPresent(accepted::add);
      }
    }
    return accepted;
  }

  /// Returns the switches among the turns that no hook had logged.
  List<Injection> getUnloggedSwitches() {
    return unloggedSwitches;
  }

  private Optional<Turn> applySessionSwitch(Turn turn) {
    SessionSwitch session = sessions.computeIfAbsent(turn.session(), SessionSwitch::new);
    boolean userAuthored = turn.role() == Role.USER;
    Optional<SwitchPhrase> phrase =
        userAuthored || turn.act() == Turn.Act.AUTOMATION
            ? SwitchPhrase.parse(turn.text())
            : Optional.empty();
    if (phrase.isPresent()) {
      if (tryMarkTurnHandled(turn)) {
        session.setEnabled(phrase.get().enabled(), turn.time());
      }
      return phrase
          .filter(SwitchPhrase::enabled)
          .map(enablePhrase -> turn.withText(enablePhrase.remainder(), turn.detail()));
    }
    boolean rejectedBefore = tombstoneKeys.contains(getDisabledSessionTombstoneKey(turn));
    if (session.isDisabledAt(turn.time())) {
      if (!rejectedBefore && !isStored(turn)) {
        addTombstone(getDisabledSessionTombstoneKey(turn));
        if (userAuthored) {
          tryMarkTurnHandled(turn);
        }
      }
      return Optional.empty();
    }
    // A prompt that another session rejected was copied by a fork, which inherits the switch.
    if (rejectedBefore && userAuthored && tryMarkTurnHandled(turn)) {
      session.setEnabled(false, turn.time());
    }
    return rejectedBefore ? Optional.empty() : Optional.of(turn);
  }

  private boolean isStored(Turn turn) {
    return transaction.getJournal().findByKey(Ids.computeTurnKey(turn)).isPresent();
  }

  /// Returns true once for each session that contains `turn`, however often it is read.
  private boolean tryMarkTurnHandled(Turn turn) {
    String key =
        Tombstones.getTurnKey(
            Ids.computeHash(turn.session(), Long.toString(Ids.computeTurnKey(turn))));
    return transaction.getTombstones().findTime(key).isEmpty() && addTombstone(key);
  }

  private boolean addTombstone(String key) {
    boolean added = tombstoneKeys.add(key);
    if (added) {
      transaction
          .getUserState()
          .putValue(
              StateNamespaces.TOMBSTONE,
              key,
              Long.toString(transaction.getCurrentTime().toEpochMilli()));
    }
    return added;
  }

  private String getDisabledSessionTombstoneKey(Turn turn) {
    return Tombstones.getTurnKey(
        Ids.computeHash(StateNamespaces.DISABLED_SESSION, getFingerprint(turn)));
  }

  /// A file whose ids are not an agent's may still be captured into another project.
  private String getDisabledProjectTombstoneKey(Turn turn) {
    String projectId =
        turn.idScope() == Turn.IdScope.AGENT ? ANY_PROJECT : transaction.getProjectId();
    return Tombstones.getTurnKey(
        Ids.computeHash(StateNamespaces.DISABLED_INTERVAL, projectId, getFingerprint(turn)));
  }

  /// Returns the fork-invariant key of `turn`: its id, or else its time and its text.
  private static String getFingerprint(Turn turn) {
    return Long.toString(
        turn.idScope() == Turn.IdScope.AGENT
            ? Ids.computeTurnKey(turn)
            : Ids.computeHash(
                turn.agent(),
                Long.toString(turn.time().toEpochMilli()),
                Long.toString(Ids.computeHash(turn.text()) & TEXT_HASH_MASK)));
  }

  /// The state of one session's switch at the turn that is being filtered.
  private final class SessionSwitch {
    private final String id;
    private final List<Injection> lines;
    private boolean disabled;
    private Instant switchedAt;

    SessionSwitch(String id) {
      this.id = id;
      lines = new ArrayList<>(loggedSwitches.getOrDefault(id, List.of()));
      Optional<Instant> disabledSince = DisabledIntervals.findSessionDisabledTime(transaction, id);
      disabled = disabledSince.isPresent();
      switchedAt = disabledSince.orElse(Timestamps.MIN);
    }

    /// A switch that a hook has logged applies even if its prompt is never captured.
    boolean isDisabledAt(Instant time) {
      for (Injection line : lines.reversed()) {
        if (!Timestamps.isDefinitelyBefore(time, line.time().toEpochMilli())) {
          return line.time().isAfter(switchedAt)
              ? line.trigger() == Injection.Trigger.OFF
              : disabled;
        }
      }
      return disabled;
    }

    void setEnabled(boolean enabled, Instant time) {
      disabled = !enabled;
      switchedAt = time;
      DisabledIntervals.setSessionEnabled(transaction, id, enabled, time);
      Injection line = SwitchLog.createSessionLine(id, enabled, time);
      if (lines.isEmpty()
          ? !enabled
          : lines.getLast().trigger() != line.trigger() && !time.isBefore(lines.getLast().time())) {
        lines.add(line);
        unloggedSwitches.add(line);
      }
    }
  }
}
