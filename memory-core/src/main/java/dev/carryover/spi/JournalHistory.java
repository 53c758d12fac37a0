package dev.carryover.spi;

import dev.carryover.Entry;
import dev.carryover.Role;
import java.util.List;
import java.util.Set;

/// Reads the project's journal, so that an [Extractor] can detect what recurs across sessions
/// without any state of its own. The journal has each turn once, and no erased text.
public interface JournalHistory {
  /// A history without entries.
  JournalHistory EMPTY =
      new JournalHistory() {
        @Override
        public List<Entry> findEntries(Role role, Set<String> terms, int minMatchCount) {
          return List.of();
        }

        @Override
        public List<Entry> listFollowingEntries(Entry entry, int maxCount) {
          return List.of();
        }
      };

  /// Returns entries of `role` that contain at least `minMatchCount` of `terms`, oldest first. Only
  /// the 200 shortest matches are read, and a term that is in thousands of entries is not matched.
  ///
  /// @param terms terms of [dev.carryover.text.Analyzer]
  List<Entry> findEntries(Role role, Set<String> terms, int minMatchCount);

  /// Returns up to `maxCount` entries that follow `entry` in its session, in order.
  List<Entry> listFollowingEntries(Entry entry, int maxCount);
}
