package dev.carryover.rules.lexicon;

import dev.carryover.Entry;

/// Decides whether two turns are separate occurrences of something.
public final class Recurrences {
  private Recurrences() {}

  /// Returns true if the entries are from different sessions, and neither is a fork's copy of the
  /// other. A copy has the original's time and text, but not always its id.
  public static boolean areIndependent(Entry first, Entry second) {
    return !first.turn().session().equals(second.turn().session())
        && !(first.time().equals(second.time()) && first.text().equals(second.text()));
  }
}
