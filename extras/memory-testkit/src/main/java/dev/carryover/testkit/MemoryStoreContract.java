package dev.carryover.testkit;

import dev.carryover.store.MemoryStore;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/// The contract tests for a [MemoryStore]. Extend this class, and implement [#open].
///
/// A store that passes preserves the data of every table, rolls back failed writes, isolates owners
/// and projects, loses no update to concurrent writers, and blocks neither readers nor the
/// injection log.
public abstract class MemoryStoreContract {
  /// Creates the suite.
  protected MemoryStoreContract() {}

  /// Opens the store. The suite closes it.
  ///
  /// @param directory a new, empty directory for each test. Stores that are opened with the same
  ///   directory must share their data, as two processes would; with a different directory, the
  ///   store must be empty. A server-based store can derive a schema name from it.
  /// @return the store
  protected abstract MemoryStore open(Path directory);

  @Nested
  final class TransactionTests extends TransactionChecks {
    TransactionTests(@TempDir Path directory) {
      super(() -> open(directory));
    }
  }

  @Nested
  final class CloseTests extends CloseChecks {
    CloseTests(@TempDir Path directory) {
      super(() -> open(directory));
    }
  }

  @Nested
  final class ProjectTests extends ProjectChecks {
    ProjectTests(@TempDir Path directory) {
      super(() -> open(directory));
    }
  }

  @Nested
  final class MemoryTableTests extends MemoryTableChecks {
    MemoryTableTests(@TempDir Path directory) {
      super(() -> open(directory));
    }
  }

  @Nested
  final class JournalTableTests extends JournalTableChecks {
    JournalTableTests(@TempDir Path directory) {
      super(() -> open(directory));
    }
  }

  @Nested
  final class TermIndexTests extends TermIndexChecks {
    TermIndexTests(@TempDir Path directory) {
      super(() -> open(directory));
    }
  }

  @Nested
  final class AuxiliaryTableTests extends AuxiliaryTableChecks {
    AuxiliaryTableTests(@TempDir Path directory) {
      super(() -> open(directory));
    }
  }
}
