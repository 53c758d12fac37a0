package dev.carryover.bench.quality;

import dev.carryover.Carryover;
import dev.carryover.ContextRequest;
import dev.carryover.EnumLabels;
import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.Turn;
import dev.carryover.eval.LabelledQuery;
import dev.carryover.eval.RetrievalMetrics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.ObjectMapper;

/// Prints the quality metrics of the default plugins for each data set directory on the command
/// line.
///
/// A directory contains `corpus.jsonl` and `queries.jsonl`. A query has a `text`, a `group`, and
/// the ids of its `evidence`. A corpus of turns (`id`, `group`, `session`, `time`, `speaker`,
/// `text`) measures recall; one of memories (`id`, `kind`, `text`, `keywords`) measures injection.
public final class Quality {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Quality() {}

  /// Runs the benchmark on each of `directories`.
  public static void main(String[] directories) throws IOException {
    for (String directory : directories) {
      System.out.println(
          directory + " " + JSON.writeValueAsString(measureQuality(Path.of(directory))));
    }
  }

  static Map<String, Double> measureQuality(Path directory) throws IOException {
    List<JsonNode> corpus = readJsonLines(directory.resolve("corpus.jsonl"));
    List<JsonNode> queries = readJsonLines(directory.resolve("queries.jsonl"));
    try (Carryover memory =
        Carryover.builder().store("sqlite", Map.of("path", ":memory:")).build()) {
      return corpus.getFirst().has("kind")
          ? measureInjection(memory.project("project"), corpus, queries)
          : measureRecall(memory, corpus, queries);
    }
  }

  private static Map<String, Double> measureRecall(
      Carryover memory, List<JsonNode> corpus, List<JsonNode> queries) {
    corpus.stream()
        .collect(Collectors.groupingBy(row -> row.path("group").asString("")))
        .forEach((group, rows) ->
            memory.project(group).journal().append(rows.stream().map(Quality::parseTurn).toList()));
    Map<String, List<LabelledQuery>> queriesByGroup =
        queries.stream()
            .collect(
                Collectors.groupingBy(
                    query -> query.path("group").asString(""),
                    Collectors.mapping(Quality::parseQuery, Collectors.toList())));
    Map<String, Double> percentages = new TreeMap<>();
    for (int k : List.of(5, 10)) {
      double recallSum = 0;
      for (Map.Entry<String, List<LabelledQuery>> group : queriesByGroup.entrySet()) {
        RetrievalMetrics metrics =
            RetrievalMetrics.measure(
                memory.project(group.getKey()), group.getValue(), Query.In.JOURNAL, k);
        recallSum += metrics.recall() * group.getValue().size();
      }
      percentages.put("recall@" + k, toPercent(recallSum, queries.size()));
    }
    return percentages;
  }

  private static LabelledQuery parseQuery(JsonNode query) {
    return new LabelledQuery(query.path("text").asString(""), getEvidenceIds(query));
  }

  private static Turn parseTurn(JsonNode row) {
    String speaker = row.path("speaker").asString("");
    return Turn.of(
            row.path("session").asString(""),
            row.path("id").asString(""),
            Instant.parse(row.path("time").asString("")),
            speaker.equals("assistant") ? Turn.Act.REPLY : Turn.Act.PROMPT,
            row.path("text").asString(""))
        .withSpeaker(Set.of("user", "assistant").contains(speaker) ? "" : speaker);
  }

  private static Map<String, Double> measureInjection(
      ProjectMemory project, List<JsonNode> corpus, List<JsonNode> prompts) {
    Instant now = Instant.now();
    project
        .getDataTransfer()
        .importMemories(
            corpus.stream()
                .map(row ->
                    Memory.builder(row.path("text").asString(""), now)
                        .kind(EnumLabels.parse(Kind.class, row.path("kind").asString("")))
                        .keywords(
                            row.path("keywords").valueStream().map(JsonNode::asString).toList())
                        .build())
                .toList(),
            false);
    int positiveCount = 0;
    int hitCount = 0;
    int trueNegativeCount = 0;
    long injectedCount = 0;
    long relevantCount = 0;
    for (JsonNode prompt : prompts) {
      String context =
          project.contextFor(ContextRequest.PREVIEW, prompt.path("text").asString("")).markdown();
      List<String> injectedIds =
          corpus.stream()
              .filter(row -> context.contains(row.path("text").asString("")))
              .map(row -> row.path("id").asString(""))
              .toList();
      Set<String> evidenceIds = getEvidenceIds(prompt);
      long matchCount = injectedIds.stream().filter(evidenceIds::contains).count();
      positiveCount += evidenceIds.isEmpty() ? 0 : 1;
      hitCount += matchCount > 0 ? 1 : 0;
      trueNegativeCount += evidenceIds.isEmpty() && context.isEmpty() ? 1 : 0;
      injectedCount += injectedIds.size();
      relevantCount += matchCount;
    }
    return new TreeMap<>(
        Map.of(
            "hit",
            toPercent(hitCount, positiveCount),
            "silent",
            toPercent(trueNegativeCount, prompts.size() - positiveCount),
            "precision",
            toPercent((double) relevantCount, injectedCount)));
  }

  private static Set<String> getEvidenceIds(JsonNode query) {
    return query
        .path("evidence")
        .valueStream()
        .map(node -> node.asString(""))
        .collect(Collectors.toSet());
  }

  private static double toPercent(double part, long total) {
    return total == 0 ? 0 : Math.round(1_000 * part / total) / 10.0;
  }

  private static List<JsonNode> readJsonLines(Path file) throws IOException {
    try (MappingIterator<JsonNode> rows =
        JSON.readerFor(JsonNode.class).readValues(file.toFile())) {
      return rows.readAll();
    }
  }
}
