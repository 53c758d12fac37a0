package dev.carryover.internal.storage;

import dev.carryover.AllProjects;
import dev.carryover.Filter;
import dev.carryover.Memory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

/// Iterates over the memories of several scopes, newest first. It loads one page of a scope at a
/// time.
public final class MergedMemoryIterator implements Iterator<AllProjects.Result<Memory>> {
  private static final int PAGE_SIZE = 100;

  private final PriorityQueue<ScopeCursor> cursors =
      new PriorityQueue<>(
          Comparator.comparing((ScopeCursor cursor) -> cursor.page.getFirst().time())
              .reversed()
              .thenComparing(cursor -> cursor.scope.getProjectId()));

  /// Reads the memories that match `filter` from `scopes`.
  public MergedMemoryIterator(List<ProjectTransaction> scopes, Filter filter) {
    for (ProjectTransaction scope : scopes) {

      enqueueUnlessEmpty(
          new ScopeCursor(scope, scope.getMemories().findDocs(scope.getProjectId(), filter)));
    }
  }

  @Override
  public boolean hasNext() {
    return !cursors.isEmpty();
  }

  @Override
  public AllProjects.Result<Memory> next() {
    ScopeCursor cursor = cursors.remove();
    Memory memory = cursor.page.removeFirst();
    enqueueUnlessEmpty(cursor);
    return ProjectListing.createResult(cursor.scope.project(), memory);
  }

  private void enqueueUnlessEmpty(ScopeCursor cursor) {
    if (cursor.page.isEmpty()) {
      cursor.loadNextPage();
    }
    if (!cursor.page.isEmpty()) {
      cursors.add(cursor);
    }
  }

  private static final class ScopeCursor {
    private final ProjectTransaction scope;
    private final long[] docs;
    private final Deque<Memory> page = new ArrayDeque<>();
    private int loadedCount;

    ScopeCursor(ProjectTransaction scope, long[] docs) {
      this.scope = scope;
      this.docs = docs;
    }

    /// Pages start at one memory and double, since most scopes contribute little to a first screen.
    void loadNextPage() {
      int end = Math.min(docs.length, loadedCount + Math.clamp(loadedCount, 1, PAGE_SIZE));
      scope
          .getMemories()
          .forEachPage(
              scope.getProjectId(), Arrays.copyOfRange(docs, loadedCount, end), page::addAll);
      loadedCount = end;
    }
  }
}
