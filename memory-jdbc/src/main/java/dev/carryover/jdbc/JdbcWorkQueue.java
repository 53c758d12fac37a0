package dev.carryover.jdbc;

import dev.carryover.store.WorkQueue;
import java.time.Instant;
import java.util.List;

/// The `work` rows of one project.
record JdbcWorkQueue(SqlConnection connection, long projectNumber) implements WorkQueue {
  @Override
  public void putItem(WorkItem item) {
    ProjectNumbers.requireKnown(projectNumber);
    deleteItem(item);
    connection.execute(
        "INSERT INTO work VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        projectNumber,
        item.extractor(),
        item.firstDoc(),
        item.lastDoc(),
        item.session(),
        item.splitDepth(),
        item.retryAt().toEpochMilli(),
        item.failedAttempts());
  }

  @Override
  public void deleteItem(WorkItem item) {
    connection.execute(
        "DELETE FROM work WHERE project = ? AND extractor = ? AND first_doc = ?",
        projectNumber,
        item.extractor(),
        item.firstDoc());
  }

  @Override
  public List<WorkItem> listItems(String extractor, long firstDoc, long lastDoc) {
    return connection.queryList(
        """
        SELECT first_doc, last_doc, session, split_depth, retry_at, attempts FROM work
        WHERE project = ? AND extractor = ? AND first_doc BETWEEN ? AND ? ORDER BY first_doc
        """,
        row ->
            new WorkItem(
                extractor,
                row.getLong(1),
                row.getLong(2),
                row.getString(3),
                row.getInt(4),
                Instant.ofEpochMilli(row.getLong(5)),
                row.getInt(6)),
        projectNumber,
        extractor,
        firstDoc,
        lastDoc);
  }
}
