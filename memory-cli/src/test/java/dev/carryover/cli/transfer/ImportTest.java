package dev.carryover.cli.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ImportTest {
  private static final String MEMORIES_JSONL =
      """
      {"text": "Staging listens on 8443", "time": "2026-03-01T10:00:00.123456Z", "id": 7}
      {"text": "缓存 keys expire hourly", "kind": "decision", "tags": ["cache"], "time": "2026-03-02"}
      """;

  private Sandbox sandbox;

  @BeforeEach
  void createSandbox(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInProcess(tempDirectory);
  }

  private List<String> listFieldValues(String field) {
    return sandbox.runCommand("list", "--all", "--json").getFieldValues(field);
  }

  static Stream<String> provideFormatVariants() {
    return Stream.of(
        MEMORIES_JSONL,
        "\uFEFF" + MEMORIES_JSONL.replace("\n", "\r\n\r\n"),
        MEMORIES_JSONL.replace("\"text\"", "\"Text\"").replace("decision", "DECISION").strip(),
        MEMORIES_JSONL.replace("[\"cache\"]", "\"cache\"").replace("2026-03-02", "2 March 2026"),
        "My notes\n\n" + MEMORIES_JSONL,
        "[\n" + MEMORIES_JSONL.replace("}\n{", "},\n{") + "]");
  }

  @ParameterizedTest
  @MethodSource("provideFormatVariants")
  void importReadsSameMemoriesFromEveryFormatVariant(String text) {
    sandbox.runCommand("import", sandbox.writeFile("memories.txt", text)).assertSuccess();
    assertThat(listFieldValues("text"))
        .containsExactly("缓存 keys expire hourly", "Staging listens on 8443");
    assertThat(listFieldValues("kind")).containsExactly("decision", "fact");
    assertThat(listFieldValues("time")).endsWith("2026-03-01T10:00:00.123Z");
    assertThat(sandbox.runCommand("list", "--tag", "cache", "--json").getFieldValues("status"))
        .containsExactly("active");
  }

  @Test
  void repeatedImportSkipsDuplicateAndErasedMemories() {
    Path file = sandbox.writeFile("memories.jsonl", MEMORIES_JSONL);
    assertThat(sandbox.runCommand("import", file, "--dry-run").assertSuccess().stdout())
        .contains("Would import 2 memories");
    assertThat(listFieldValues("id")).isEmpty();
    sandbox.runCommand("import", file).assertSuccess();
    List<String> ids = listFieldValues("id");
    assertThat(sandbox.withStdin(MEMORIES_JSONL).runCommand("import", "-").assertSuccess().stdout())
        .contains("2 already stored");
    sandbox.runCommand("forget", ids.getFirst()).assertSuccess();
    assertThat(sandbox.runCommand("import", file).assertSuccess().stderr())
        .contains("line 2", "erased by `forget`");
    assertThat(listFieldValues("id")).containsExactly(ids.get(1));
  }

  @Test
  void importReportsEachInvalidLineAndStoresValidLines() {
    Path file =
        sandbox.writeFile(
            "memories.jsonl",
            String.join(
                "\n",
                "{\"text\": \"cut off",
                "{\"text\": \"One\", \"kind\": \"rule\"}",
                "{\"text\": \"Two\", \"time\": \"03/04/2026\"}",
                "{\"note\": \"Three\"}",
                "{\"text\": \"hello\", \"role\": \"user\"}",
                "{\"text\": \"Four\", \"x\": " + "[".repeat(100_000) + "}",
                "{\"text\": \"" + "a".repeat(JsonFileReader.MAX_LINE_BYTES) + "\"}",
                "{\"text\": \"" + "long ".repeat(2_000) + "\"}",
                "{\"text\": \"<private>Five</private>\"}",
                "{\"text\": \"The last one is valid\"}"));
    JsonNode reasons = sandbox.runCommand("import", file, "--json").parseJson().get("reasons");
    assertThat(
            reasons
                .valueStream()
                .map(skip -> skip.get("line") + " " + skip.get("reason").asString()))
        .zipSatisfy(
            List.of(
                "1 .*not a JSON object",
                "2 .*preference, fact",
                "3 .*not a date",
                "4 .*\"text\" is missing",
                "5 .*capture",
                "6 .*64 levels",
                "7 .*8 MB",
                "8 .*8,000",
                "9 .*redaction"),
            (reason, pattern) -> assertThat(reason).containsPattern(pattern));
    assertThat(listFieldValues("text")).containsExactly("The last one is valid");
  }

  @Test
  void importReportsCauseWhenFileIsUnreadableOrMemoryIsDisabled() throws IOException {
    assertThat(sandbox.runCommand("import", "absent.md").assertFailure())
        .contains("absent.md", "no such file");
    Path utf16File =
        Files.writeString(
            sandbox.getWorkingDirectory().resolve("wide.md"), "- A note", StandardCharsets.UTF_16);
    assertThat(sandbox.runCommand("import", utf16File).assertFailure())
        .contains("Save it as UTF-8");
    assertThat(
            sandbox
                .runCommand("import", sandbox.writeFile("deep.md", "- ".repeat(50_000) + "x"))
                .assertFailure())
        .contains("nested");
    assertThat(sandbox.runCommand("import", sandbox.writeFile("empty.jsonl", "")).assertFailure())
        .contains("empty.jsonl", "The file is empty");
    sandbox.runCommand("off").assertSuccess();
    assertThat(
            sandbox
                .runCommand("import", sandbox.writeFile("a.jsonl", MEMORIES_JSONL))
                .assertFailure())
        .contains("off for shop");
  }

  @Test
  void importStoresAllMemoriesWhenInputExceedsBatchSize() {
    String lines =
        IntStream.range(0, 4_500)
            .mapToObj(i -> "{\"text\":\"Port " + i + "\"}\n")
            .collect(Collectors.joining());
    assertThat(sandbox.withStdin(lines).runCommand("import", "-").assertSuccess().stdout())
        .contains("4,500 memories");
    assertThat(listFieldValues("id")).hasSize(4_500);
  }

  @Test
  void dryRunCountsTextOnceWhenItRepeatsInLaterBatch() {
    String lines =
        IntStream.range(0, 2_500)
            .mapToObj(i -> "{\"text\":\"Port " + i % 2_100 + "\"}\n")
            .collect(Collectors.joining());
    String expectedSummary = "2,100 memories into shop; 400 already stored";
    assertThat(
            sandbox
                .withStdin(lines)
                .runCommand("import", "-", "--dry-run")
                .assertSuccess()
                .stdout())
        .contains(expectedSummary);
    assertThat(sandbox.withStdin(lines).runCommand("import", "-").assertSuccess().stdout())
        .contains(expectedSummary);
  }

  @Test
  void importPreservesHeadingsAndListIntroductionsOfNotes() {
    sandbox.writeFile(
        "notes.md",
        """
        # Shop

        ## Decisions
        * We keep invoices in PostgreSQL,
          because reports need joins.
          - Not MongoDB.

        ## Deploying
        Never do these:
        1. Deploy on Fridays

        Roll back with:
        ```sh
        make rollback
        ```

        ### Don't
        • Edit the manifest by hand

        ## Later
        -\u00A0[ ] Add retries
        - [x] Add a queue
        """);
    sandbox.runCommand("import", "notes.md").assertSuccess();
    assertThat(listFieldValues("text"))
        .containsExactlyInAnyOrder(
            "We keep invoices in PostgreSQL,\nbecause reports need joins.\n- Not MongoDB.",
            "Never do these: Deploy on Fridays",
            "Roll back with:\n```sh\nmake rollback\n```",
            "Don't: Edit the manifest by hand",
            "Add retries",
            "Add a queue");
    assertThat(sandbox.runCommand("list", "--kind", "decision").stdout()).contains("PostgreSQL");
    assertThat(sandbox.runCommand("list", "--kind", "pending", "--json").getFieldValues("text"))
        .containsExactly("Add retries");
    assertThat(sandbox.runCommand("list", "--tag", "deploying", "--json").parseJson()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "memory", "memory/MEMORY.md"})
  void importReadsClaudeCodeTopicFiles(String path) {
    Path fixture =
        Path.of("src/test/resources/agents/fixtures/claude-code/headless").toAbsolutePath();
    assertThat(sandbox.runCommand("import", fixture.resolve(path)).assertSuccess().stderr())
        .isEmpty();
    assertThat(listFieldValues("text"))
        .singleElement()
        .asString()
        .startsWith("Never commit directly to main")
        .contains("Why:");
    assertThat(listFieldValues("kind")).containsExactly("preference");
    assertThat(listFieldValues("time")).containsExactly("2027-01-02T16:37:02.626Z");
  }

  @Test
  void importSeparatesProjectsWhenDirectoryHasSeveralIndexes() {
    String encodedProjectPath =
        sandbox.getWorkingDirectory().toString().replaceAll("[^A-Za-z0-9]", "-");
    sandbox.writeFile(
        "all/" + encodedProjectPath + "/memory/MEMORY.md",
        "- Prices are cents\n- [Out](../../../x.md)");
    sandbox.writeFile("all/-home-dev-api/memory/MEMORY.md", "- The api speaks gRPC");
    sandbox.writeFile("x.md", "- Outside");
    assertThat(sandbox.runCommand("import", "all").assertFailure())
        .contains("--map home-dev-api=DIR", "not a file in its directory");
    assertThat(listFieldValues("text")).containsExactly("Prices are cents");
  }

  @Test
  void importDoesNotAssignOnlyMemoryDirectoryOfAnotherProjectToCurrentOne() {
    sandbox.writeFile("all/-home-dev-api/memory/MEMORY.md", "- The api speaks gRPC");

    assertThat(sandbox.runCommand("import", "all").assertFailure())
        .contains("--map home-dev-api=DIR");
    assertThat(listFieldValues("text")).isEmpty();
  }
}
