package dev.carryover.eval;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import java.util.List;

/// Replays the prompts of a project's journal under two configurations, and reports where their
/// injections differ.
///
/// The project is only read. Each configuration gets a temporary copy, in which a session sees the
/// sessions that started before it, and those of today's live memories that were stated before it.
/// No extractor runs.
///
/// @param sessionLimit the number of most recent sessions to replay
/// @param queries the queries for [RetrievalMetrics], which may be none
/// @param k the number of hits to examine for each query
public record ConfigurationComparer(int sessionLimit, List<LabelledQuery> queries, int k) {
  /// Replays the last 100 sessions, without labelled queries.
  public static final ConfigurationComparer DEFAULT = new ConfigurationComparer(100, List.of(), 10);

  /// Rejects a negative `sessionLimit` and a `k` below 1.
  public ConfigurationComparer {
    queries = List.copyOf(queries);
    if (sessionLimit < 0) {
      throw new IllegalArgumentException(
          "sessionLimit must be >= 0, but was " + sessionLimit + ".");
    }
    if (k < 1) {
      throw new IllegalArgumentException("k must be >= 1, but was " + k + ".");
    }
  }

  /// Returns a copy that also measures the search results for `queries`.
  public ConfigurationComparer withQueries(List<LabelledQuery> queries) {
    return new ConfigurationComparer(sessionLimit, queries, k);
  }

  /// Compares `baseline` and `candidate` on `project`. Their store and clock are replaced.
  ///
  /// @throws dev.carryover.MemoryNotFoundException if a query refers to an unknown id
  public Comparison compareConfigurations(
      ProjectMemory project, Carryover.Builder baseline, Carryover.Builder candidate) {
    try (ProjectReplica baselineReplica = new ProjectReplica(baseline, project.getProject());
        ProjectReplica candidateReplica = new ProjectReplica(candidate, project.getProject())) {
      return new JournalReplay(project, baselineReplica, candidateReplica, queries)
          .compareReplicas(sessionLimit, k);
    }
  }
}
