package dev.carryover.store;

import dev.carryover.Role;
import dev.carryover.spi.Postings;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/// The index term that all turns of one session share, and whose term frequency encodes each turn's
/// [Role]. A ranker thereby reads the structure of a session in one lookup, without its text.
public final class TurnRoleTerm {
  /// The docs of one session differ only in this many low bits.
  private static final int TURN_INDEX_BITS = 24;

  /// The roles by term frequency, starting at 1. The order is part of the stored format.
  private static final List<Role> ROLES =
      List.of(Role.USER, Role.ASSISTANT, Role.TOOL, Role.AUTOMATION);

  private TurnRoleTerm() {}

  /// Returns the term of the session that contains `doc`. The analyzer never produces it.
  public static String getTerm(long doc) {
    return "#roles:" + (doc >>> TURN_INDEX_BITS);
  }

  static int encodeRole(Role role) {
    return ROLES.indexOf(role) + 1;
  }

  /// Returns the role of each doc in `postings`, which are those of a session's term.
  public static SortedMap<Long, Role> decodeRoles(Postings postings) {
    SortedMap<Long, Role> rolesByDoc = new TreeMap<>();
    for (int i = 0; i < postings.size(); i++) {
      rolesByDoc.put(postings.getDoc(i), ROLES.get(postings.getTermFrequency(i) - 1));
    }
    return rolesByDoc;
  }
}
