package dev.carryover.cli.setup;

import static dev.carryover.cli.testing.AgentFixtures.appendToFile;
import static dev.carryover.cli.testing.AgentFixtures.createRecord;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CaptureCommandTest {
  private static final String TURN_JSON =
      "{\"id\":\"1\",\"session\":\"s\",\"time\":\"2026-03-01T10:00:00Z\",\"role\":\"user\",\"text\":\"Always use pnpm here, never npm.\"}";

  private Sandbox sandbox;

  @BeforeEach
  void createSandbox(@TempDir Path directory) {
    sandbox = Sandbox.createInProcess(directory);
  }

  private List<String> listJournalTexts(Path project) {
    return sandbox.withDirectory(project).runCommand("journal", "--json").getFieldValues("text");
  }

  static Stream<String> listFormatVariants() {
    return Stream.of(
        TURN_JSON,
        "\uFEFF" + TURN_JSON + "\r\n\r\n",
        "\n  "
            + TURN_JSON.replace("\"1\"", "1").replace("role", "Role").replace("user", "USER")
            + " \n",
        TURN_JSON.replace("2026-03-01T10:00:00Z", "2026-03-01 11:00 +01:00") + "\n",
        TURN_JSON.replace("\"2026-03-01T10:00:00Z\"", "1772359200") + "\n");
  }

  @ParameterizedTest
  @MethodSource("listFormatVariants")
  void captureAcceptsFormatVariantsOfGenericTranscript(String text) {
    Path file = sandbox.writeFile(sandbox.getRoot().resolve("chat.txt"), text);

    assertThat(sandbox.runCommand("capture", file, "--json").parseJson().get("turns").asInt())
        .isOne();
    assertThat(sandbox.runCommand("capture", file, "--json").parseJson().get("turns").asInt())
        .isZero();

    assertThat(sandbox.runCommand("journal", "--json").getFieldValues("time"))
        .containsExactly("2026-03-01T10:00:00Z");
    assertThat(sandbox.runCommand("list", "--json").getFieldValues("text"))
        .singleElement()
        .asString()
        .contains("pnpm");
  }

  @ParameterizedTest
  @CsvSource({"false, 0", "true, 1"})
  void captureLearnsFromHeadlessPromptOnlyWhenTrusted(boolean trusted, int expectedMemoryCount) {
    String rule = "Always use pnpm here, never npm.";
    Path project = sandbox.getHome().getWorkingDirectory();
    Path file =
        sandbox.writeFile(
            sandbox.getRoot().resolve("run.jsonl"),
            "{\"entrypoint\":\"sdk-cli\","
                + AgentFixtures.createRecord("user", "s", project, rule).substring(1));
    sandbox.runCommand("config", "set", "capture.trust_headless", trusted).assertSuccess();

    sandbox.runCommand("capture", file).assertSuccess();

    assertThat(listJournalTexts(project)).containsExactly(rule);
    assertThat(sandbox.runCommand("list", "--json").getFieldValues("text"))
        .hasSize(expectedMemoryCount);
  }

  @Test
  void captureAllReportsSkippedCompressedTranscripts() {
    Path file = sandbox.getHome().getUserHome().resolve(".codex/sessions/rollout.jsonl.zst");
    sandbox.writeFile(file, "compressed");

    assertThat(sandbox.runCommand("capture", "--all").stderr())
        .contains("Skipped 1 compressed", file.toString(), "zstd -d");
  }

  @Test
  void captureReportsLineAndCauseOfSkippedRecords() {
    Path file =
        sandbox.writeFile(
            sandbox.getRoot().resolve("chat.jsonl"),
            String.join(
                "\n",
                "My chat",
                TURN_JSON.replace("2026-03-01T10:00:00Z", "03/04/2026"),
                TURN_JSON.replace("user", "boss"),
                TURN_JSON,
                "{\"id\":"));

    CommandResult result = sandbox.runCommand("capture", file).assertSuccess();

    assertThat(result.stdout()).contains("1 new turn", "3 malformed lines");
    assertThat(result.stderr())
        .contains(
            file + ", line 1: skipped",
            "line 2: skipped: the time",
            "line 3: skipped: the role",
            "line 5: left for the next");
  }

  @Test
  void captureReadsRemainingFilesWhenSomeAreNotTranscripts() {
    Path markdownFile = sandbox.writeFile(sandbox.getRoot().resolve("notes.md"), "# Notes\n");
    Path transcript = sandbox.writeFile(sandbox.getRoot().resolve("chat.jsonl"), TURN_JSON);

    assertThat(
            sandbox
                .runCommand("capture", markdownFile, "missing.jsonl", sandbox.getRoot(), transcript)
                .assertFailure())
        .contains(
            markdownFile + " is neither",
            "missing.jsonl: there is no such file",
            "is not a regular file");
    assertThat(listJournalTexts(sandbox.getWorkingDirectory())).hasSize(1);
  }

  @Test
  void captureReadsOneFileIntoTwoProjects() {
    Path transcript = sandbox.writeFile(sandbox.getRoot().resolve("chat.jsonl"), TURN_JSON + "\n");
    Path otherProject = sandbox.createRepository("other");

    sandbox.runCommand("capture", transcript).assertSuccess();
    sandbox.runCommand("capture", transcript, "--project", otherProject).assertSuccess();

    assertThat(listJournalTexts(otherProject))
        .hasSize(1)
        .isEqualTo(listJournalTexts(sandbox.getWorkingDirectory()));
  }

  @Test
  void backfillAssignsProjectByRecordedWorkingDirectoryNotBySlug() {
    Path hyphenatedProject = sandbox.createRepository("a-b");
    Path nestedProject = sandbox.createRepository("a/b");
    Path claudeConfigDirectory = sandbox.getRoot().resolve("claude");
    appendToFile(
        claudeConfigDirectory.resolve("projects/-a-b/one.jsonl"),
        createRecord("user", "one", hyphenatedProject, "first")
            + createRecord("user", "one", nestedProject, "second"));
    appendToFile(
        claudeConfigDirectory.resolve("projects/-a-b/two.jsonl"),
        createRecord("user", "two", nestedProject, "third"));

    CommandResult result =
        sandbox
            .withEnv("CLAUDE_CONFIG_DIR", claudeConfigDirectory.toString())
            .withTerminalInput("")
            .runCommand("capture", "--all", "--project", hyphenatedProject)
            .assertSuccess();

    assertThat(result.stderr()).contains("% of 1 MB");
    assertThat(listJournalTexts(hyphenatedProject)).containsExactly("first");
    assertThat(listJournalTexts(nestedProject)).containsExactlyInAnyOrder("second", "third");
  }

  @Test
  void backfillSkipsDisabledProjectAndIsIdempotent() {
    Path disabledProject = sandbox.createRepository("secret");
    sandbox.withDirectory(disabledProject).runCommand("off").assertSuccess();
    for (int fileIndex = 0; fileIndex < 50; fileIndex++) {
      StringBuilder lines = new StringBuilder();
      for (int turnIndex = 0; turnIndex < 100; turnIndex++) {
        lines.append(
            createRecord(
                "assistant",
                "s" + fileIndex,
                fileIndex == 7 ? disabledProject : sandbox.getWorkingDirectory(),
                fileIndex == 7 ? "zebra" : "Step " + turnIndex));
      }
      appendToFile(
          sandbox.getHome().getUserHome().resolve(".claude/projects/p/" + fileIndex + ".jsonl"),
          lines + "malformed\n");
    }

    assertThat(sandbox.runCommand("capture", "--all").assertSuccess().stdout())
        .contains("4,900 new turns", "50 malformed lines");
    sandbox.withDirectory(disabledProject).runCommand("on").assertSuccess();

    assertThat(sandbox.runCommand("capture", "--all").assertSuccess().stdout())
        .contains(" 0 new turns")
        .doesNotContain("malformed");
    assertThat(sandbox.findFilesContaining("zebra")).isEmpty();
  }

  @Test
  void captureAddsOnlyNewTurnsOfForkedSession() {
    sandbox
        .runCommand(
            "capture",
            "--project",
            sandbox.getWorkingDirectory(),
            AgentFixtures.getFixture(
                "claude-code/headless/89310792-928d-498c-a700-9c48c4c4eeb0.jsonl"),
            AgentFixtures.getFixture(
                "claude-code/headless/2bb32aeb-998b-4a62-b8ab-40bd03a32204.jsonl"))
        .assertSuccess();

    assertThat(listJournalTexts(sandbox.getWorkingDirectory()))
        .containsOnlyOnce(
            "We chose Stripe for payments because it supports SEPA debits.",
            "Actually, switch to Adyen: its fees are lower for us.");
  }

  @Test
  void captureRequiresProjectOptionWhenTranscriptDirectoryIsUnknown() throws IOException {
    Path copy =
        Files.copy(
            AgentFixtures.getFixture("gemini-cli/chats/session-2027-01-02T16-42-ce63edde.jsonl"),
            sandbox.getRoot().resolve("g.jsonl"));

    assertThat(sandbox.runCommand("capture", copy).assertFailure()).contains("--project DIR");
    assertThat(listJournalTexts(sandbox.getWorkingDirectory())).isEmpty();
    sandbox.runCommand("capture", copy, "--project", sandbox.getWorkingDirectory()).assertSuccess();
    assertThat(listJournalTexts(sandbox.getWorkingDirectory()))
        .contains("Deploys go out only on Tuesdays.");
  }
}
