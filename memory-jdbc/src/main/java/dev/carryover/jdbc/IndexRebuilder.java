package dev.carryover.jdbc;

import dev.carryover.Filter;
import dev.carryover.Status;
import dev.carryover.spi.Partition;
import dev.carryover.store.IndexDocuments;
import dev.carryover.store.MemoryTable;
import dev.carryover.store.StoredItem;
import dev.carryover.store.TermIndex;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/// Rebuilds the term indexes of all projects from the stored items.
public final class IndexRebuilder {
  /// The latest format version that changed the terms of an item.
  private static final int TERMS_VERSION = 2;

  private static final int PAGE_SIZE = 5_000;
  private static final Filter HISTORY_FILTER =
      Filter.ALL.withStatuses(
          Arrays.stream(Status.values()).filter(status -> !status.isLive()).toArray(Status[]::new));

  private IndexRebuilder() {}

  /// Rebuilds the indexes if they were written in `previousVersion` with other terms. A store calls
  /// this after the statements of its migrations, in the same transaction.
  public static void rebuildIfOutdated(SqlConnection connection, int previousVersion) {
    if (previousVersion == 0 || previousVersion >= TERMS_VERSION) {
      return;
    }
    connection.execute("DELETE FROM posting");
    connection.execute("DELETE FROM shelf");
    for (long projectNumber : connection.queryLongs("SELECT number FROM project")) {
      indexMemories(connection, projectNumber, Partition.MEMORIES, Filter.LIVE);
      indexMemories(connection, projectNumber, Partition.HISTORY, HISTORY_FILTER);
      indexItems(
          new SegmentIndex(connection, projectNumber, Partition.JOURNAL),
          connection.queryLongs(
              "SELECT doc FROM turn WHERE project = ? ORDER BY doc", projectNumber),
          new JdbcJournalTable(connection, projectNumber)::findByDocs);
    }
  }

  private static void indexMemories(
      SqlConnection connection, long projectNumber, Partition partition, Filter filter) {
    MemoryTable table = new JdbcMemoryTable(connection, projectNumber);
    indexItems(
        new SegmentIndex(connection, projectNumber, partition),
        table.selectDocs(filter, MemoryTable.Order.NEWEST, Integer.MAX_VALUE),
        table::findByDocs);
  }

  private static void indexItems(
      TermIndex index, long[] docs, Function<long[], List<? extends StoredItem<?>>> loader) {
    for (int start = 0; start < docs.length; start += PAGE_SIZE) {
      long[] page = Arrays.copyOfRange(docs, start, Math.min(docs.length, start + PAGE_SIZE));
      index.addDocuments(IndexDocuments.toDocuments(loader.apply(page)));
    }
  }
}
