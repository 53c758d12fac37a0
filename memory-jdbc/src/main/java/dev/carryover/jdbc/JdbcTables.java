package dev.carryover.jdbc;

import dev.carryover.Project;
import dev.carryover.spi.Partition;
import dev.carryover.store.DerivedTable;
import dev.carryover.store.JournalTable;
import dev.carryover.store.MemoryTable;
import dev.carryover.store.StateTable;
import dev.carryover.store.Tables;
import dev.carryover.store.TermIndex;
import dev.carryover.store.WorkQueue;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The tables of one owner, within a transaction that the store has begun.
public final class JdbcTables implements Tables {
  private final SqlConnection connection;
  private final String owner;
  private final Map<String, Long> projectNumbers = new HashMap<>();
  private final Map<String, TermIndex> indexes = new HashMap<>();

  /// Creates the view of the data of `owner` for the current transaction of `connection`.
  public JdbcTables(SqlConnection connection, String owner) {
    this.connection = connection;
    this.owner = owner;
  }

  /// Returns the ids of all owners that have a project.
  public static List<String> listOwners(SqlConnection connection) {
    return connection.queryList("SELECT DISTINCT owner FROM project", row -> row.getString(1));
  }

  @Override
  public List<Project> listProjects() {
    return connection.queryList(
        "SELECT id, name, root FROM project WHERE owner = ?", JdbcTables::mapProject, owner);
  }

  @Override
  public Optional<Project> findProject(String id) {
    List<Project> matches =
        connection.queryList(
            "SELECT id, name, root FROM project WHERE owner = ? AND id = ?",
            JdbcTables::mapProject,
            owner,
            id);
    return matches.isEmpty() ? Optional.empty() : Optional.of(matches.getFirst());
  }

  private static Project mapProject(ResultSet row) throws SQLException {
    String root = row.getString(3);
    return new Project(
        row.getString(1),
        row.getString(2),
        root.isEmpty() ? Optional.empty() : Optional.of(Path.of(root)));
  }

  @Override
  public void putProject(Project project) {
    connection.execute(
        "INSERT INTO project (owner, id, name, root) VALUES (?, ?, ?, ?) ON CONFLICT (owner, id) DO UPDATE SET name = excluded.name, root = excluded.root",
        owner,
        project.id(),
        project.name(),
        project.root().map(Path::toString).orElse(""));
    projectNumbers.remove(project.id());
  }

  @Override
  public void deleteProject(String id) {
    for (String table : Schema.PROJECT_TABLES) {
      connection.execute("DELETE FROM " + table + " WHERE project = ?", resolveProjectNumber(id));
    }
    connection.execute("DELETE FROM project WHERE number = ?", resolveProjectNumber(id));
    projectNumbers.remove(id);
  }

  @Override
  public MemoryTable getMemoryTable(String projectId) {
    return new JdbcMemoryTable(connection, resolveProjectNumber(projectId));
  }

  @Override
  public JournalTable getJournalTable(String projectId) {
    return new JdbcJournalTable(connection, resolveProjectNumber(projectId));
  }

  @Override
  public TermIndex getTermIndex(String projectId, Partition partition) {
    long projectNumber = resolveProjectNumber(projectId);
    return indexes.computeIfAbsent(
        projectNumber + partition.name(),
        _ -> new SegmentIndex(connection, projectNumber, partition));
  }

  @Override
  public DerivedTable getDerivedTable(String projectId, Partition partition) {
    return new JdbcDerivedTable(connection, resolveProjectNumber(projectId), partition.name());
  }

  @Override
  public WorkQueue getWorkQueue(String projectId) {
    return new JdbcWorkQueue(connection, resolveProjectNumber(projectId));
  }

  @Override
  public StateTable getStateTable(String projectId) {
    return new JdbcStateTable(connection, resolveProjectNumber(projectId));
  }

  private long resolveProjectNumber(String projectId) {
    Long projectNumber = projectNumbers.get(projectId);
    if (projectNumber == null) {
      long[] matches =
          connection.queryLongs(
              "SELECT number FROM project WHERE owner = ? AND id = ?", owner, projectId);
      projectNumber = matches.length == 0 ? ProjectNumbers.UNKNOWN : matches[0];
      projectNumbers.put(projectId, projectNumber);
    }
    return projectNumber;
  }
}
