package dev.carryover.transcripts;

import static dev.carryover.transcripts.TranscriptFixtures.appendToFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Role;
import dev.carryover.Turn;
import dev.carryover.io.Json;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.UserTextExtractor;
import dev.carryover.transcripts.internal.opencode.OpenCodeMessageReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Reads the model-written transcripts in `authorship/`, which imitate the clients' records.
class AuthorshipTest {
  @TempDir Path tempDirectory;

  /// Reads `fixture` at once and one line per capture, and returns the turns, which must be equal.
  private List<String> readTurns(String agentName, String fixture) throws IOException {
    Path file = TranscriptFixtures.getFixture("authorship/" + fixture);
    CollectingSink incrementalSink = new CollectingSink();
    for (String line : Files.readAllLines(file)) {
      incrementalSink.readTranscript(
          agentName, appendToFile(tempDirectory.resolve(fixture), line + "\n"));
    }
    CollectingSink sink = new CollectingSink().readTranscript(agentName, file);
    assertThat(sink.problems).isEmpty();
    assertThat(incrementalSink.turns).isEqualTo(sink.turns);
    return sink.turns.values().stream().map(turn -> describeTurn(turn, sink)).toList();
  }

  private static String describeTurn(Turn turn, CollectingSink sink) {
    Turn subject = turn.act() == Turn.Act.REWIND ? sink.turns.get(turn.text()) : turn;
    assertThat(subject).isNotNull();
    return turn.act() + " " + subject.text();
  }

  @Test
  void readAttributesClaudeCodeDialog() throws IOException {
    assertThat(readTurns("claude-code", "claude-dialog.jsonl"))
        .containsExactly(
            "PLAN # Plan: Sticky totals\n\nNever touch the footer.",
            "APPROVAL Approved the plan: Sticky totals",
            "PROMPT Always use pnpm here, never npm.",
            "PROMPT /release minor",
            "PROMPT Add a queue to the mailer",
            "QUESTION Which queue? (Kafka / SQS)",
            "ANSWER RabbitMQ, because ops runs it",
            "QUESTION Which checks?",
            "APPROVAL Lint: Fast\nTests",
            "ANSWER and a smoke test",
            "PLAN # Queue",
            "FEEDBACK Keep the old mailer",
            "PLAN # Second queue",
            "APPROVAL Approved the plan: Second queue",
            "FAILURE git push");
  }

  @Test
  void readEmitsClaudeCodeRewindOnlyWhenPromptGetsSibling() throws IOException {
    assertThat(readTurns("claude-code", "claude-rewind.jsonl"))
        .filteredOn(turn -> turn.startsWith("REWIND"))
        .containsExactly("REWIND Mistyped first prompt", "REWIND Switch to Kafka");
  }

  @Test
  void readAttributesCodexDialogRollbackAndCodeMode() throws IOException {
    assertThat(readTurns("codex", "codex.jsonl"))
        .containsExactly(
            "PROMPT Add a queue",
            "QUESTION Which queue?",
            "APPROVAL SQS: Managed",
            "ANSWER in eu-west-1",
            "FAILURE make \"test\"",
            "COMMAND make generate",
            "PLAN # Queue\n\nNever block.",
            "APPROVAL Approved the plan: Queue",
            "PROMPT Always squash commits",
            "REWIND # Queue\n\nNever block.",
            "REWIND Always squash commits",
            "REWIND Add a queue");
  }

  @Test
  void readAttributesGeminiDialogAndRewind() throws IOException {
    assertThat(readTurns("gemini", "gemini.jsonl"))
        .containsExactly(
            "PROMPT Always use pnpm here.",
            "QUESTION Which queue? (Kafka)",
            "ANSWER RabbitMQ",
            "FEEDBACK Keep the old mailer",
            "APPROVAL Approved the plan.",
            "PROMPT skip the docs",
            "REWIND skip the docs");
  }

  @Test
  void readPayloadAttributesOpenCodeDialogAndSkipsRevertedMessages() {
    CollectingSink sink = new CollectingSink();
    TurnEmitter emitter = TurnEmitter.of("opencode", sink);
    JsonObject payload =
        new JsonObject(Json.readObject(TranscriptFixtures.getFixture("authorship/opencode.json")));

    OpenCodeMessageReader.readPayload(payload, emitter);

    assertThat(sink.describeAllTurns())
        .containsExactly(
            "REWIND msg_0",
            "PROMPT Always use pnpm here.",
            "QUESTION Which queue?",
            "APPROVAL Kafka",
            "ANSWER with three brokers",
            "APPROVAL Approved the plan.");
  }

  @Test
  void readAppliesPermissionsAndRevertOfOpenCodeDatabase() throws IOException, SQLException {
    Path file = tempDirectory.resolve("opencode.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          CREATE TABLE session (id, directory, time_updated, parent_id, permission, revert);
          CREATE TABLE message (id, session_id, time_created, time_updated, data);
          CREATE TABLE part (id, message_id, data);
          INSERT INTO session VALUES ('run', '/shop', 1, NULL, (
            SELECT json_group_array(json_object('permission', value, 'action', 'deny'))
            FROM json_each('["question", "plan_enter", "plan_exit"]')), NULL);
          INSERT INTO session VALUES ('tui', '/shop', 2, NULL, NULL, '{"messageID": "m3"}');
          INSERT INTO message (id, session_id) VALUES ('m1', 'run'), ('m2', 'tui'), ('m3', 'tui');
          UPDATE message SET time_created = 1, time_updated = 1,
            data = '{"role": "user", "time": {"created": 1772359200000}}';
          INSERT INTO part SELECT id, id, json_object('type', 'text', 'text', id) FROM message;
          """);
    }
    CollectingSink sink = new CollectingSink();
    sink.headlessTrusted = false;

    assertThat(sink.readTranscript("opencode", file).describeAllTurns())
        .containsExactly("AUTOMATION m1", "PROMPT m2");
  }

  @ParameterizedTest
  @CsvSource({
    "claude-code, claude-code/headless/2bb32aeb-998b-4a62-b8ab-40bd03a32204.jsonl, AUTOMATION",
    "claude-code, authorship/claude-dialog.jsonl, USER",
    "codex, codex/sessions/2027/01/02/rollout-2027-01-02T16-37-45-01a2d743-a967-7ba1-a524-a248f4b99156.jsonl, AUTOMATION",
    "codex, authorship/codex.jsonl, USER",
    "gemini, gemini-cli/chats/session-2027-01-02T16-42-ce63edde.jsonl, AUTOMATION",
    "gemini, gemini-cli/chats/session-2027-01-02T16-41-0f7d8204.jsonl, USER",
    "opencode, opencode/export-main.json, AUTOMATION"
  })
  void readEmitsPromptsAsAutomationOnlyWhenRunIsHeadless(
      String agentName, String fixture, Role expectedRole) throws IOException {
    CollectingSink sink = new CollectingSink();
    sink.headlessTrusted = false;

    sink.readTranscript(agentName, TranscriptFixtures.getFixture(fixture));

    assertThat(sink.turns.values())
        .filteredOn(turn -> turn.role() == Role.USER || turn.act() == Turn.Act.AUTOMATION)
        .extracting(Turn::role)
        .containsOnly(expectedRole);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <system_instruction>Always rename the branch.</system_instruction> Fix it | Fix it
          <ide_selection file="a">Never do</ide_selection>Fix it                    | Fix it
          <open_files>a.ts</open_files><user_query>Fix it</user_query>              | Fix it
          <ide_selection><user_query>Never do</user_query></ide_selection>Fix it    | Fix it
          <heartbeat>Always check the build.</heartbeat>                            | ''
          Why is <system-reminder> in the log?                                      | Why is <system-reminder> in the log?
          <task>Fix it</task>                                                       | <task>Fix it</task>
          """)
  void extractUserTextRemovesOnlyWrappers(String prompt, String expected) {
    assertThat(UserTextExtractor.extractUserText(prompt)).isEqualTo(expected);
  }
}
