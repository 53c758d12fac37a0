package dev.carryover.internal.reconcile;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.Source;
import dev.carryover.internal.analysis.CaseSensitiveWords;

/// The conditions on memories that several reconciliation steps share.
final class MemoryPredicates {
  private MemoryPredicates() {}

  /// Returns true if `memory` has the turn of `source` among its sources.
  static boolean citesTurn(Memory memory, Source source) {
    return !source.turn().isEmpty()
        && memory.sources().stream()
            .anyMatch(cited ->
                cited.turn().equals(source.turn())
                    && cited.session().equals(source.session())
                    && cited.agent().equals(source.agent()));
  }

  /// Returns true for a pinned or shared memory, which changes only by id.
  static boolean isProtected(Memory memory) {
    return memory.pinned() || memory.scope() == Scope.TEAM || memory.origin() == Origin.TEAMMATE;
  }

  /// Returns true for an agent-authored memory that the user has not confirmed, edited, pinned or
  /// shared.
  static boolean isAgentOwned(Memory memory) {
    return memory.origin() == Origin.AGENT
        && !memory.hasMark(Mark.SAVED)
        && !memory.hasMark(Mark.EDITED_AT)
        && !isProtected(memory);
  }

  /// Returns true if `draft` applies to one project and `stored` has user scope.
  static boolean hasNarrowerScope(Memory draft, Memory stored) {
    return stored.scope() == Scope.USER && draft.scope() != Scope.USER;
  }

  static boolean hasSameText(Memory first, Memory second) {
    return CaseSensitiveWords.isSameText(first.text(), second.text());
  }
}
