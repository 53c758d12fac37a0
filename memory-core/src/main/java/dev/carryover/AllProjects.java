package dev.carryover;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// A read-only view of all projects of an [Owner], except those that are off or
/// [isolated][Settings#isolated()]. A memory of user scope occurs once. Each call reads the current
/// projects and settings.
public interface AllProjects {
  /// A value with the project that stores it.
  ///
  /// @param project empty for a memory of user scope
  /// @param value the value
  record Result<T>(Optional<Project> project, T value) {
    /// Returns the result of a `value` that `project` stores.
    public static <T> Result<T> of(Project project, T value) {
      return new Result<>(Optional.of(project), value);
    }
  }

  /// Returns the projects that this view includes, sorted by name.
  List<Project> listProjects();

  /// Like [ProjectMemory#recall]. The projects are ranked as one corpus, so scores are comparable.
  List<Result<Hit>> recall(Query query);

  /// Returns one page of the memories that match `filter`, newest first.
  List<Result<Memory>> listMemories(Filter filter, int offset, int limit);

  /// Calls `action` for each memory that matches `filter`, newest first. The memories are loaded in
  /// small batches.
  void forEachMemory(Filter filter, Consumer<Result<Memory>> action);

  /// Calls `action` for each entry that matches `filter`, grouped by project and then by session.
  void forEachEntry(Filter filter, Consumer<Result<Entry>> action);

  /// Returns one page of the sessions, most recently active first.
  List<Result<Session>> listSessions(int offset, int limit);

  /// Like [Journal#listDigests], with one digest for each project and day.
  List<Result<Digest>> listDigests(LocalDate from, LocalDate to, boolean useModel);

  /// Like [Journal#listConversations].
  List<Result<Digest.Conversation>> listConversations(LocalDate from, LocalDate to);

  /// Returns the sum of the projects' statistics.
  Stats getStats();
}
