package dev.carryover;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/// Reads and edits a project's memories, including its owner's memories of user scope. A method
/// that takes an id throws [MemoryNotFoundException] if no memory has that id.
public interface Memories {
  /// Returns the memory with `id`.
  Memory get(String id);

  /// Returns one page of the memories that match `filter`, newest first. A memory that has expired
  /// since the last maintenance run retains its position, and is returned as archived.
  List<Memory> list(Filter filter, int offset, int limit);

  /// Calls `action` for each memory that matches `filter`, newest first. The memories are loaded in
  /// small batches.
  void forEach(Filter filter, Consumer<Memory> action);

  /// Returns the number of memories that match `filter`.
  long count(Filter filter);

  /// Returns the previous versions of memory `id` and the memories that it superseded, newest
  /// first.
  List<Memory> listHistory(String id);

  /// Returns the injections of memory `id`, newest first.
  List<Injection> listInjections(String id);

  /// Returns an opaque token under which to cache text that was read from this project. It is
  /// unique to the store, the owner and the project, and changes when any data of the owner is
  /// erased or redacted, by any process.
  String getCacheToken();

  /// Applies `change` to memory `id`, for example to its text, kind, scope, tags or pin. The id is
  /// unchanged, and the previous text is added to the memory's history.
  ///
  /// @throws IllegalArgumentException if `change` modifies a mark other than [Mark#PROMOTED] or
  ///   [Mark#SIGNATURE]
  Memory edit(String id, UnaryOperator<Memory.Builder> change);

  /// Activates memory `id` as confirmed by the user, and removes its [Mark#RESEMBLES] mark. A
  /// superseded memory is [restored][#restore] first.
  Memory confirm(String id);

  /// Archives memory `id`. It is no longer injected, but is not erased.
  Memory archive(String id);

  /// Restores the previous status, active or candidate, of the archived or superseded memory `id`.
  /// This does not count as a confirmation. An expiry time in the past is removed.
  ///
  /// The live memory that replaced `id` is superseded in turn. If `id` is a previous version of a
  /// memory, that memory gets its text again, and is the result.
  Memory restore(String id);

  /// Runs `changes` in one transaction: either all of them are stored, or none.
  ///
  /// @param expectedVersions the [version][#computeVersion] that each memory must have, by id
  /// @param changes must access the store only through its argument
  /// @throws ConflictException if a memory of `expectedVersions` has changed or has been erased
  ChangeSet applyChanges(Map<String, String> expectedVersions, Consumer<Editor> changes);

  /// Returns an opaque value that changes with the content and the status of `memory`, but not when
  /// it is used or injected.
  static String computeVersion(Memory memory) {
    List<Object> values =
        List.of(
            memory.text(),
            memory.kind(),
            memory.scope(),
            memory.status(),
            memory.pinned(),
            memory.tags(),
            memory.paths(),
            memory.alwaysApply(),
            memory.keywords(),
            memory.commands(),
            memory.until(),
            Stream.of(Mark.SAVED, Mark.RESEMBLES, Mark.SUPERSEDED_BY, Mark.PROMOTED)
                .map(memory::mark)
                .toList());
    return UUID.nameUUIDFromBytes(values.toString().getBytes(UTF_8)).toString();
  }

  /// The operations of [Memories] within the transaction of [#applyChanges].
  interface Editor {
    /// Like [Memories#get].
    Memory get(String id);

    /// Like [Memories#edit].
    Memory edit(String id, UnaryOperator<Memory.Builder> change);

    /// Like [Memories#confirm].
    Memory confirm(String id);

    /// Like [Memories#archive].
    Memory archive(String id);

    /// Like [Memories#restore].
    Memory restore(String id);
  }

  /// The change of one memory.
  ///
  /// @param before the memory at the start of the transaction
  /// @param after the memory at its end
  record Change(Memory before, Memory after) {}

  /// The result of [#applyChanges].
  interface ChangeSet {
    /// Returns a change for each affected memory, including those that were superseded.
    List<Change> listChanges();

    /// Reverts all changes in one transaction, and returns the changes that this made.
    ///
    /// @throws ConflictException if one of the memories has changed again or has been erased
    ChangeSet revert();
  }

  /// Thrown when a memory does not have the expected version. Nothing was changed.
  final class ConflictException extends MemoryException {
    private static final long serialVersionUID = 1;

    private final String memoryId;

    /// Creates the exception for the memory with `memoryId`.
    public ConflictException(String memoryId) {
      super("Memory '" + memoryId + "' has changed since it was read. Nothing was changed.");
      this.memoryId = memoryId;
    }

    /// Returns the id of the memory that has changed.
    public String getMemoryId() {
      return memoryId;
    }
  }
}
