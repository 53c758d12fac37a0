package dev.carryover.cli.commands.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.Sandbox;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class EvalCommandTest {
  private Sandbox sandbox;

  @BeforeEach
  void createSandbox(@TempDir Path directory) {
    sandbox = Sandbox.createInProcess(directory);
    sandbox.writeFile(
        "memories.jsonl",
        "{\"text\": \"Deploys run on Fridays\", \"time\": \"%s\"}"
            .formatted(Instant.now().minusSeconds(600)));
    sandbox.runCommand("import", "memories.jsonl").assertSuccess();
    sandbox.writeFile(
        "session.jsonl",
        "{\"id\": \"t1\", \"session\": \"s1\", \"role\": \"user\", \"text\": \"Fix the upload test\", \"time\": \"%s\"}\n"
            .formatted(Instant.now().minusSeconds(60)));
    sandbox.runCommand("capture", "session.jsonl").assertSuccess();
    sandbox.writeFile("lean.json", "{\"brief\": {\"items\": 0}}");
  }

  @Test
  void evalPrintsDifferencesAndTotals() {
    assertThat(sandbox.runCommand("eval", "--config", "lean.json").assertSuccess().stdout())
        .containsPattern("(?m)^  - \\w{8}  Deploys run on Fridays$")
        .contains("Replayed 1 prompt of 1 session: 1 context differs", "Median latency");
  }

  @Test
  void evalReportsRetrievalMetricsForQueries() {
    sandbox.writeFile(
        "queries.jsonl",
        """
        {"text": "upload test", "evidence": ["t1"]}
        {"text": "kubernetes", "evidence": ["t1"]}
        """);

    JsonNode result =
        sandbox
            .runCommand("eval", "--config", "lean.json", "--queries", "queries.jsonl", "--json")
            .parseJson();

    assertThat(result.at("/baseline/recall").asDouble()).isEqualTo(0.5);
    assertThat(result.at("/candidate/mrr").asDouble()).isEqualTo(0.5);
  }

  @Test
  void evalNamesFileAndLineOfInvalidInput() {
    sandbox.writeFile("queries.jsonl", "\n{\"text\": \"upload test\"}\n");

    assertThat(
            sandbox
                .runCommand("eval", "--config", "lean.json", "--queries", "queries.jsonl")
                .assertFailure())
        .contains("queries.jsonl, line 2: \"evidence\"");
    assertThat(sandbox.runCommand("eval", "--config", "missing.json").assertFailure())
        .contains("--config must be an existing file", "missing.json");
  }
}
