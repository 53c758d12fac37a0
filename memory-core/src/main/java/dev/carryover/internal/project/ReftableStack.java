package dev.carryover.internal.project;

import dev.carryover.internal.util.Diagnostics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The refs and reflogs of a git directory in the reftable format: a list of [ReftableFile]s, of
/// which a later one overrides an earlier one.
record ReftableStack(Path gitDirectory) {
  static final String TABLE_LIST = "reftable/tables.list";

  /// A compaction deletes tables that an earlier read of the list named.
  private static final int MAX_ATTEMPTS = 3;

  /// Returns the target of the symbolic ref `name`; empty if it is missing or not symbolic.
  Optional<String> findSymbolicRef(String name) {
    return findFirst(true, table -> table.findRefTarget(name)).filter(target -> !target.isEmpty());
  }

  /// Returns the oldest reflog entry of `name`, as a line of the `files` format.
  Optional<String> findFirstReflogLine(String name) {
    return findFirst(false, table -> table.findFirstReflogLine(name));
  }

  /// Returns the first result of `query`. An unreadable stack is logged, and has no result.
  private Optional<String> findFirst(
      boolean newestFirst, Function<ReftableFile, Optional<String>> query) {
    Path listFile = gitDirectory.resolve(TABLE_LIST);
    for (int attempt = 1; ; attempt++) {
      try {
        List<String> names = Files.readAllLines(listFile);
        for (String name : newestFirst ? names.reversed() : names) {
          Optional<String> result =
              query.apply(ReftableFile.openFile(listFile.resolveSibling(name)));
          if (result.isPresent()) {
            return result;
          }
        }
        return Optional.empty();
      } catch (IOException | RuntimeException e) {
        if (!(e instanceof NoSuchFileException) || attempt == MAX_ATTEMPTS) {
          Diagnostics.logFailure("Reading " + listFile, e);
          return Optional.empty();
        }
      }
    }
  }
}
