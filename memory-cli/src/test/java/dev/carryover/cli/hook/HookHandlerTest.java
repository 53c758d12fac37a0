package dev.carryover.cli.hook;

import static dev.carryover.cli.testing.AgentFixtures.appendToFile;
import static dev.carryover.cli.testing.AgentFixtures.createRecord;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Polling;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.DirectoryListings;
import dev.carryover.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Runs hooks in this JVM, where the worker is synchronous, so capture is complete when a hook
/// returns.
class HookHandlerTest {
  private static final String RULE = "Always use pnpm here, never npm.";
  private static final String FACT =
      "The staging database is reset every Monday by the cleanup job.";
  private static final String QUESTION = "When is the staging database reset by the cleanup job?";

  private Sandbox sandbox;

  @BeforeEach
  void createSandbox(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInProcess(tempDirectory);
  }

  private Path getTranscriptPath(String session) {
    return sandbox.getHome().getUserHome().resolve(".claude/projects/shop/" + session + ".jsonl");
  }

  private void appendMessage(String session, String type, String text) {
    appendToFile(
        getTranscriptPath(session),
        createRecord(type, session, sandbox.getWorkingDirectory(), text));
  }

  private Map<String, Object> createPayload(
      String event, String session, Object... namesAndValues) {
    return AgentFixtures.createPayload(
        event, session, sandbox.getWorkingDirectory(), getTranscriptPath(session), namesAndValues);
  }

  private String runHook(String event, String session, Object... namesAndValues) {
    return runHook(sandbox, "claude-code", createPayload(event, session, namesAndValues));
  }

  private static String runHook(Sandbox sandbox, String agent, Map<String, Object> payload) {
    CommandResult result =
        sandbox.withStdin(Json.serialize(payload)).runCommand("hook", agent).assertSuccess();
    assertThat(result.stderr()).isEmpty();
    return result.stdout();
  }

  private List<String> listJournalTexts() {
    return sandbox.runCommand("journal", "--json").getFieldValues("text");
  }

  @Test
  void startHookInjectsRuleFromPreviousSession() {
    appendMessage("one", "user", RULE);

    assertThat(runHook("Stop", "one")).isEmpty();

    assertThat(runHook("SessionStart", "two", "source", "startup"))
        .contains(RULE, "Carryover loaded 1 memory (1 new).");
    assertThat(runHook("SessionStart", "two", "source", "resume")).isEmpty();
    assertThat(runHook("SessionStart", "two", "source", "compact")).contains(RULE, "(0 new)");
    assertThat(runHook("SubagentStart", "two", "agent_id", "a")).contains(RULE);
  }

  @ParameterizedTest
  @CsvSource({"claude-code,claude-code", "codex,codex", "gemini-cli,gemini"})
  void responseToRecordedPayloadHasOnlySupportedFields(String fixtureDirectory, String agent) {
    sandbox.runCommand("remember", RULE).assertSuccess();
    Set<String> respondedEvents = new HashSet<>();
    for (Path file :
        DirectoryListings.listFiles(
            AgentFixtures.DIRECTORY.resolve("fixtures/" + fixtureDirectory + "/hooks"),
            1,
            ".json")) {
      Map<String, Object> payload = Json.readObject(file);
      payload.put("cwd", sandbox.getWorkingDirectory());
      payload.put("transcript_path", getTranscriptPath("none"));
      CommandResult result =
          sandbox.withStdin(Json.serialize(payload)).runCommand("hook", agent).assertSuccess();
      if (!result.stdout().isEmpty()) {
        JsonNode response = result.parseJson();
        assertThat(result.stdout()).hasLineCount(1);
        assertThat(response.propertyNames()).isSubsetOf("hookSpecificOutput", "systemMessage");
        assertThat(response.get("hookSpecificOutput").propertyNames())
            .containsExactly("hookEventName", "additionalContext");
        assertThat(response.at("/hookSpecificOutput/hookEventName").asString())
            .isEqualTo(payload.get("hook_event_name"));
        respondedEvents.add(payload.get("hook_event_name").toString());
      }
    }
    assertThat(respondedEvents)
        .contains("SessionStart")
        .isSubsetOf("SessionStart", "SubagentStart", "UserPromptSubmit", "BeforeAgent");
    assertThat(ErrorLog.getFile(sandbox.getHome())).doesNotExist();
  }

  @Test
  void promptHookInjectsMemoryOnceAndOnlyForUserAuthoredPrompt() {
    sandbox.runCommand("remember", FACT).assertSuccess();

    assertThat(runHook("UserPromptSubmit", "s", "prompt", "<task-notification>" + QUESTION))
        .isEmpty();
    assertThat(runHook("UserPromptSubmit", "s", "prompt", QUESTION, "agent_id", "sub")).isEmpty();
    assertThat(runHook("UserPromptSubmit", "s", "prompt", QUESTION)).contains(FACT);
    assertThat(runHook("UserPromptSubmit", "s", "prompt", QUESTION)).isEmpty();
  }

  @Test
  void startHookCapturesKilledSession() {
    runHook("SessionStart", "one");
    appendMessage("one", "user", RULE);

    assertThat(runHook("SessionStart", "two", "source", "clear")).contains("loaded 1 memory");
  }

  @Test
  void replyIsStoredOnceWhenTranscriptIsWrittenLate() {
    appendMessage("s", "user", "Run the tests.");
    runHook("Stop", "s", "last_assistant_message", "All pass.");
    assertThat(listJournalTexts()).containsExactly("Run the tests.", "All pass.");

    appendMessage("s", "assistant", "All pass.");
    runHook("PreCompact", "s");
    runHook("PreCompact", "s");
    runHook("Stop", "s", "last_assistant_message", "All pass.");

    assertThat(listJournalTexts()).containsExactly("Run the tests.", "All pass.");
  }

  @Test
  void captureFindsTranscriptWhenPayloadPathIsWrong() {
    runHook(
        sandbox,
        "claude-code",
        AgentFixtures.createPayload(
            "Stop", "s", sandbox.getWorkingDirectory(), sandbox.getRoot().resolve("wrong.jsonl")));
    appendMessage("s", "user", RULE);

    sandbox.runCommand("capture").assertSuccess();

    assertThat(listJournalTexts()).containsExactly(RULE);
  }

  @Test
  void hooksNeitherInjectNorCaptureWhenCarryoverOffIsSet() {
    sandbox.runCommand("remember", FACT).assertSuccess();
    Sandbox disabledSandbox = sandbox.withEnv("CARRYOVER_OFF", "1");

    assertThat(runHook(disabledSandbox, "claude-code", createPayload("SessionStart", "s")))
        .contains("CARRYOVER_OFF is set")
        .doesNotContain("additionalContext");
    assertThat(
            runHook(
                disabledSandbox,
                "claude-code",
                createPayload("UserPromptSubmit", "s", "prompt", QUESTION)))
        .isEmpty();
    appendMessage("s", "user", RULE);
    sandbox.runCommand("capture", "--all").assertSuccess();
    assertThat(runHook("SessionStart", "s", "source", "resume"))
        .contains("off for this conversation")
        .doesNotContain("additionalContext");
    assertThat(sandbox.findFilesContaining("pnpm")).isEmpty();

    runHook("UserPromptSubmit", "s", "prompt", "carryover on");
    appendMessage("s", "user", "carryover on");
    appendMessage("s", "user", "Now on the record.");
    runHook("Stop", "s");
    assertThat(listJournalTexts()).containsExactly("Now on the record.");
  }

  @Test
  void offPromptDisablesMemoryForRestOfSession() {
    sandbox.runCommand("remember", FACT).assertSuccess();
    appendMessage("s", "user", "Before.");
    runHook("UserPromptSubmit", "s", "prompt", "carryover off");
    appendMessage("s", "user", "carryover off");
    appendMessage("s", "user", RULE);

    assertThat(runHook("UserPromptSubmit", "s", "prompt", QUESTION)).isEmpty();
    runHook("Stop", "s", "last_assistant_message", "Noted: pnpm.");

    assertThat(listJournalTexts()).containsExactly("Before.");
  }

  @Test
  void hookWritesNothingWhenExtractorStartedTheAgent() {
    appendMessage("s", "user", RULE);

    assertThat(
            runHook(
                sandbox.withEnv("CARRYOVER_EXTRACTING", "1"),
                "claude-code",
                createPayload("Stop", "s")))
        .isEmpty();

    assertThat(sandbox.getHome().getDataDirectory()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "claude-code,CLAUDE.md", "claude-code,AGENTS.md", "claude-code,.claude/rules/tools.md",
    "codex,AGENTS.md", "gemini,GEMINI.md", "opencode,AGENTS.md"
  })
  void briefOmitsMemoryWhenInstructionFileContainsIt(String agent, String file) {
    sandbox.runCommand("remember", RULE).assertSuccess();
    sandbox.runCommand("remember", FACT).assertSuccess();
    sandbox.writeFile(file, "# Rules\n\n- " + RULE + "\n");

    assertThat(runHook(sandbox, agent, createPayload("SessionStart", "s")))
        .contains(FACT)
        .doesNotContain(RULE);
  }

  @Test
  void briefContainsRuleWhenAgentDoesNotLoadIt() {
    sandbox.runCommand("remember", RULE).assertSuccess();
    sandbox.runCommand("remember", FACT).assertSuccess();
    sandbox.writeFile("CLAUDE.md", "<!-- Moved:\n- " + RULE + "\n-->\n" + FACT + "\n");
    sandbox.writeFile("GEMINI.md", RULE);
    sandbox.writeFile("AGENTS.md", FACT);
    sandbox.writeFile(
        ".gemini/settings.json", "{/* c */ \"context\": {\"fileName\": [\"AGENTS.md\"]}}");

    for (String agent : List.of("claude-code", "gemini")) {
      assertThat(runHook(sandbox, agent, createPayload("SessionStart", agent)))
          .contains(RULE)
          .doesNotContain(FACT);
    }
  }

  @Test
  void briefOmitsAutoMemoryInConfiguredDirectory() {
    sandbox.runCommand("remember", RULE).assertSuccess();
    sandbox.runCommand("remember", FACT).assertSuccess();
    sandbox.writeFile(".claude/settings.local.json", "{\"autoMemoryDirectory\": \"~/notes\"}");
    sandbox.writeFile(sandbox.getHome().getUserHome().resolve("notes/MEMORY.md"), FACT);

    assertThat(runHook("SessionStart", "s")).contains(RULE).doesNotContain(FACT);
  }

  @Test
  void briefOmitsImportsAndAutoMemoryButNotPathScopedRules() {
    String pathScopedRule = "Never edit the generated client by hand.";
    Stream.of(RULE, FACT, pathScopedRule)
        .forEach(text -> sandbox.runCommand("remember", text).assertSuccess());
    sandbox.writeFile("CLAUDE.md", "@docs/rules.md\r\n@CLAUDE.md\r\n");
    sandbox.writeFile("docs/rules.md", RULE);
    sandbox.writeFile(".claude/rules/client.md", "---\npaths: src/**\n---\n" + pathScopedRule);
    String slug = sandbox.getWorkingDirectory().toString().replaceAll("[^A-Za-z0-9]", "-");
    sandbox.writeFile(
        sandbox.getHome().getUserHome().resolve(".claude/projects/" + slug + "/memory/MEMORY.md"),
        "- " + FACT);

    assertThat(runHook("SessionStart", "s")).contains(pathScopedRule).doesNotContain(RULE, FACT);
    sandbox.writeFile(".claude/settings.local.json", "{\"autoMemoryEnabled\": false}");
    assertThat(runHook("SessionStart", "t")).contains(FACT);
  }

  @Test
  void geminiPromptHookRepeatsBriefAfterManualCompaction() {
    sandbox.runCommand("remember", RULE).assertSuccess();
    runHook(sandbox, "gemini", createPayload("SessionStart", "s"));
    runHook(sandbox, "gemini", createPayload("PreCompress", "s", "trigger", "auto"));
    assertThat(runHook(sandbox, "gemini", createPayload("BeforeAgent", "s", "prompt", "go on")))
        .isEmpty();

    runHook(sandbox, "gemini", createPayload("PreCompress", "s", "trigger", "manual"));

    assertThat(runHook(sandbox, "gemini", createPayload("BeforeAgent", "s", "prompt", "go on")))
        .contains(RULE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"hook_event_name\":\"Stop\",\"prompt\":\"hush",
        "[1]",
        "{\"hook_event_name\":\"Stop\"}"
      })
  void startHookReportsInvalidPayloadOnce(String payload) {
    assertThat(
            sandbox
                .withStdin(payload)
                .runCommand("hook", "claude-code", "--bogus")
                .assertSuccess()
                .stdout())
        .isEmpty();

    assertThat(sandbox.findFilesContaining("hush")).isEmpty();
    assertThat(runHook("SessionStart", "s"))
        .contains("A Carryover hook failed", "carryover doctor");
    assertThat(runHook("SessionStart", "t")).isEmpty();
  }

  @Test
  void onlyStartHookReportsFailureWhenDataDirectoryIsUnusable() {
    sandbox.writeFile(sandbox.getHome().getDataDirectory(), "a file in the way");

    assertThat(runHook("UserPromptSubmit", "s", "prompt", QUESTION)).isEmpty();
    assertThat(runHook("Stop", "s")).isEmpty();
    assertThat(runHook("SessionStart", "s"))
        .contains("Carryover is not working")
        .doesNotContain("hookSpecificOutput");
  }

  @Test
  void startHookInjectsBriefAndDefersCaptureWhenDatabaseIsLocked() throws SQLException {
    sandbox.runCommand("remember", FACT).assertSuccess();
    runHook("SessionStart", "one");
    appendMessage("one", "user", RULE);
    try (Connection lockingConnection =
            DriverManager.getConnection("jdbc:sqlite:" + sandbox.getHome().getDatabaseFile());
        Carryover engine =
            EngineFactory.createBuilder(sandbox.getHome(), Config.load(sandbox.getHome()))
                .shortLived()
                .build();
        HookHandler handler = HookHandler.createForServer(sandbox.getHome(), engine)) {
      lockingConnection.createStatement().execute("BEGIN IMMEDIATE");

      assertThat(handler.handlePayload(createPayload("SessionStart", "two")))
          .contains(FACT)
          .doesNotContain(RULE, "failed");
    }

    assertThat(runHook("SessionStart", "three")).contains(RULE).doesNotContain("failed");
  }

  @Test
  void serverHandlerReturnsSameResponseAsHookCommandAndCapturesInBackground()
      throws InterruptedException {
    sandbox.runCommand("remember", FACT).assertSuccess();
    appendMessage("s", "user", RULE);
    try (Carryover engine = EngineFactory.openEngine(sandbox.getHome());
        HookHandler handler = HookHandler.createForServer(sandbox.getHome(), engine)) {
      assertThat(
              handler.handlePayload(
                      createPayload("UserPromptSubmit", "a", "prompt", QUESTION, "agent_id", ""))
                  + "\n")
          .contains(FACT)
          .isEqualTo(runHook("UserPromptSubmit", "b", "prompt", QUESTION));
      assertThat(handler.handlePayload(Map.of("hook_event_name", 7))).isEmpty();
      assertThat(handler.handlePayload(createPayload("Stop", "s"))).isEmpty();
      Polling.waitUntil(() -> listJournalTexts().contains(RULE));
    }
  }

  @Test
  void hookRespondsOnlyInHighestPrecedenceScope() {
    sandbox.runCommand("remember", RULE).assertSuccess();
    Function<String, String> runStartHook =
        scope ->
            sandbox
                .withStdin(Json.serialize(createPayload("SessionStart", scope)))
                .runCommand("hook", "claude-code", "--scope=" + scope)
                .assertSuccess()
                .stdout();
    sandbox.writeFile(
        ".claude/settings.json", "{\"command\": \"carryover hook claude-code --scope=shared\"}");

    assertThat(runStartHook.apply("plugin")).isEmpty();
    assertThat(runStartHook.apply("shared")).contains(RULE);
    sandbox.writeFile(
        sandbox.getHome().getUserHome().resolve(".claude/settings.json"),
        "{\"command\": \"/bin/carryover hook claude-code\"}");
    assertThat(runStartHook.apply("shared")).isEmpty();
  }

  @Test
  void notifyCommandReceivesOneRedactedLineOnStdin() throws IOException {
    Path notificationFile = sandbox.getRoot().resolve("heard");
    sandbox.writeFile(
        sandbox.getHome().getConfigFile(),
        Json.serialize(Map.of("notify.command", "cat >> '" + notificationFile + "'")));
    appendMessage("s", "user", "Fix the upload test.");
    appendMessage("s", "assistant", "Fixed $(touch x).\nIt was <private>hush</private>.");

    runHook("Notification", "s", "notification_type", "idle_prompt");
    runHook("Notification", "s", "notification_type", "permission_prompt");
    runHook("SessionEnd", "s");
    runHook("SessionEnd", "s");

    List<String> lines = Files.readAllLines(notificationFile);
    assertThat(lines).hasSize(2).startsWith("Claude Code in shop waits for your permission.");
    assertThat(lines.get(1))
        .startsWith("Claude Code in shop has finished. Fixed $(touch x). It was")
        .doesNotContain("hush");
    assertThat(sandbox.runGit("status", "--porcelain")).isEmpty();
  }

  @Test
  void briefInWorktreeOmitsAutoMemoryOfMainCheckout() {
    sandbox.runCommand("remember", FACT).assertSuccess();
    String slug = sandbox.getWorkingDirectory().toString().replaceAll("[^A-Za-z0-9]", "-");
    sandbox.writeFile(
        sandbox.getHome().getUserHome().resolve(".claude/projects/" + slug + "/memory/MEMORY.md"),
        "- " + FACT);
    Path worktree = sandbox.getRoot().resolve("worktree");
    sandbox.runGit("worktree", "add", "-q", worktree);
    assertThat(
            runHook(
                sandbox,
                "claude-code",
                AgentFixtures.createPayload("SessionStart", "s", worktree, getTranscriptPath("s"))))
        .doesNotContain(FACT);
  }

  @Test
  void hooksCaptureBeforeSessionEndAndAfterResume() {
    runHook("SessionStart", "s");
    for (String text : List.of("First.", RULE)) {
      appendMessage("s", "user", text);
      runHook("Stop", "s");
    }
    assertThat(runHook("SessionStart", "t")).contains(RULE);

    runHook("SessionEnd", "s");
    runHook("SessionStart", "s", "source", "resume");
    appendMessage("s", "user", "Third.");
    runHook("Stop", "s");
    assertThat(listJournalTexts()).containsExactly("First.", RULE, "Third.");
  }

  @Test
  void pluginHookIsSkippedOnlyWhenLaunchDirectoryHasInstalledHook() throws IOException {
    sandbox.runCommand("remember", RULE).assertSuccess();
    Path worktree = sandbox.getRoot().resolve("worktree");
    sandbox.runGit("worktree", "add", "-q", worktree);
    Path subdirectory = Files.createDirectory(sandbox.getWorkingDirectory().resolve("src"));
    Function<Path, String> runStartHook =
        launchDirectory ->
            sandbox
                .withEnv("CLAUDE_PROJECT_DIR", launchDirectory.toString())
                .withStdin(Json.serialize(createPayload("SessionStart", "s")))
                .runCommand("hook", "claude-code", "--scope=plugin")
                .assertSuccess()
                .stdout();

    sandbox.writeFile(
        ".claude/settings.json", "{\"command\": \"carryover hook claude-code --scope=shared\"}");
    assertThat(runStartHook.apply(subdirectory)).contains(RULE);

    sandbox.writeFile(
        ".claude/settings.local.json",
        "{\"command\": \"carryover hook claude-code --scope=local\"}");
    assertThat(runStartHook.apply(subdirectory)).isEmpty();
    assertThat(runStartHook.apply(worktree)).isEmpty();
  }
}
