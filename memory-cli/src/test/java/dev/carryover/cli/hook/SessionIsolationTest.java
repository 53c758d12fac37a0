package dev.carryover.cli.hook;

import static dev.carryover.cli.testing.AgentFixtures.appendToFile;
import static dev.carryover.cli.testing.AgentFixtures.createRecord;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests disabled sessions and project isolation, through the hooks and a backfill.
class SessionIsolationTest {
  private static final String RULE = "Always use pnpm here, never npm.";
  private static final String SECRET = "The buyer is Zebracorp.";

  private Sandbox sandbox;
  private Path projectDirectory;

  @BeforeEach
  void createSandbox(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInProcess(tempDirectory);
    projectDirectory = sandbox.getWorkingDirectory();
  }

  private Path getTranscriptPath(String session) {
    return sandbox.getHome().getUserHome().resolve(".claude/projects/shop/" + session + ".jsonl");
  }

  private void appendPrompt(String session, Path cwd, String text) {
    appendToFile(getTranscriptPath(session), createRecord("user", session, cwd, text));
  }

  private void forkSession(String parent, String fork) throws IOException {
    appendToFile(
        getTranscriptPath(fork),
        Files.readString(getTranscriptPath(parent)).replace('"' + parent + '"', '"' + fork + '"'));
  }

  private String runHook(
      Sandbox hookSandbox, String event, String session, Path cwd, Object... fields) {
    String payload =
        Json.serialize(
            AgentFixtures.createPayload(event, session, cwd, getTranscriptPath(session), fields));
    return hookSandbox
        .withStdin(payload)
        .runCommand("hook", "claude-code")
        .assertSuccess()
        .stdout();
  }

  private List<String> listJournalTexts(Path project) {
    return sandbox.withDirectory(project).runCommand("journal", "--json").getFieldValues("text");
  }

  private void captureAllTranscripts() {
    sandbox.runCommand("capture", "--all").assertSuccess();
  }

  private Path appendCodexSession(String session, String parent, String... prompts) {
    Path file = sandbox.getHome().getUserHome().resolve(".codex/sessions/" + session + ".jsonl");
    appendCodexRecord(
        file,
        "session_meta",
        Map.of(
            "id",
            session,
            "forked_from_id",
            parent,
            "cwd",
            projectDirectory,
            "history_mode",
            "paginated"));
    for (String prompt : prompts) {
      Map<String, ?> item =
          Map.of("type", "UserMessage", "id", prompt, "content", List.of(Map.of("text", prompt)));
      appendCodexRecord(file, "event_msg", Map.of("type", "item_completed", "item", item));
    }
    return file;
  }

  private static void appendCodexRecord(Path file, String type, Map<String, ?> payload) {
    appendToFile(
        file,
        Json.serialize(Map.of("type", type, "timestamp", Instant.now(), "payload", payload))
            + "\n");
  }

  @Test
  void backfillUsesInitialProjectWhenSessionContinuesInNestedRepository() {
    Path nestedRepository = sandbox.createRepository("shop/vendor");
    appendPrompt("s", projectDirectory, "Look around");
    captureAllTranscripts();
    appendPrompt("s", nestedRepository, RULE);
    captureAllTranscripts();

    assertThat(listJournalTexts(projectDirectory)).containsExactly("Look around", RULE);
  }

  @Test
  void hookInjectsFromInitialProjectAfterWorkingDirectoryChanges() {
    Path nestedRepository = sandbox.createRepository("shop/vendor");
    sandbox.runCommand("remember", RULE).assertSuccess();
    runHook(sandbox, "SessionStart", "s", projectDirectory);

    assertThat(runHook(sandbox, "SessionStart", "s", nestedRepository, "source", "compact"))
        .contains(RULE);
    assertThat(
            runHook(
                sandbox.withEnv("CLAUDE_PROJECT_DIR", projectDirectory.toString()),
                "SessionStart",
                "t",
                nestedRepository))
        .contains(RULE);
  }

  @Test
  void backfillAppliesOffAndOnPromptsInOrderAcrossProjects() {
    Path otherRepository = sandbox.createRepository("blog");
    appendPrompt("s", projectDirectory, "First");
    appendPrompt("s", otherRepository, "carryover off");
    appendPrompt("s", projectDirectory, SECRET);
    appendPrompt("s", otherRepository, "carryover on");
    appendPrompt("s", projectDirectory, "Last");
    captureAllTranscripts();

    assertThat(listJournalTexts(projectDirectory)).containsExactly("First", "Last");
  }

  @Test
  void offPromptDisablesInjectionInOtherProjectBeforeCapture() {
    Path otherRepository = sandbox.createRepository("blog");
    sandbox.withDirectory(otherRepository).runCommand("remember", RULE).assertSuccess();
    runHook(sandbox, "UserPromptSubmit", "s", projectDirectory, "prompt", "carryover off");

    assertThat(runHook(sandbox, "SubagentStart", "s", otherRepository)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "claude-code,UserPromptSubmit",
    "codex,UserPromptSubmit",
    "gemini,BeforeAgent",
    "opencode,UserPromptSubmit"
  })
  void hookReportsEffectiveStateAfterOnOrOffPrompt(String agent, String event) {
    assertThat(submitPrompt(agent, event, "turn carryover off")).contains("is off");
    assertThat(submitPrompt(agent, event, "carryover on")).contains("is on");
    sandbox.runCommand("off").assertSuccess();
    assertThat(submitPrompt(agent, event, "carryover on")).contains("stays off");
  }

  private String submitPrompt(String agent, String event, String prompt) {
    return sandbox
        .withStdin(
            Json.serialize(
                AgentFixtures.createPayload(
                    event, "s", projectDirectory, getTranscriptPath("s"), "prompt", prompt)))
        .runCommand("hook", agent)
        .parseJson()
        .path("systemMessage")
        .asString();
  }

  @Test
  void forkCaptureOmitsTurnsWhenParentWasExcluded() throws IOException {
    sandbox.runCommand("config", "add", "exclude", projectDirectory).assertSuccess();
    appendPrompt("parent", projectDirectory, SECRET);
    captureAllTranscripts();
    sandbox.runCommand("config", "unset", "exclude").assertSuccess();
    forkSession("parent", "fork");
    appendPrompt("fork", projectDirectory, "Go on");
    captureAllTranscripts();

    assertThat(listJournalTexts(projectDirectory)).containsExactly("Go on");
  }

  @Test
  void forkStaysDisabledWhenParentRanWithCarryoverOff() throws IOException {
    appendPrompt("parent", projectDirectory, SECRET);
    runHook(sandbox.withEnv("CARRYOVER_OFF", "1"), "Stop", "parent", projectDirectory);
    forkSession("parent", "fork");
    for (String prompt : List.of("Zebracorp pays more.", "carryover on", "Go on")) {
      appendPrompt("fork", projectDirectory, prompt);
    }
    captureAllTranscripts();

    assertThat(listJournalTexts(projectDirectory)).containsExactly("Go on");
  }

  @ParameterizedTest
  @CsvSource({"carryover off,false", "Look around,true"})
  void hooksSkipInjectionIntoForkUntilParentSessionIsResolvedAsEnabled(
      String parentPrompt, boolean parentEnabled) throws IOException {
    sandbox.runCommand("remember", RULE).assertSuccess();
    appendPrompt("unrelated", projectDirectory, "carryover off");
    appendPrompt("parent", projectDirectory, parentPrompt);
    captureAllTranscripts();

    assertThat(runHook(sandbox, "SessionStart", "fork", projectDirectory, "source", "fork"))
        .contains("paused")
        .doesNotContain(RULE);
    assertThat(
            runHook(
                sandbox,
                "UserPromptSubmit",
                "fork",
                projectDirectory,
                "prompt",
                "Use pnpm or npm?"))
        .isEmpty();
    assertThat(runHook(sandbox, "SubagentStart", "fork", projectDirectory)).isEmpty();

    forkSession("parent", "fork");
    runHook(sandbox, "Stop", "fork", projectDirectory);
    assertThat(
            runHook(sandbox, "UserPromptSubmit", "fork", projectDirectory, "prompt", "Go on")
                .contains(RULE))
        .isEqualTo(parentEnabled);
  }

  @Test
  void startHookInjectsIntoForkWhenNoSessionIsDisabled() {
    sandbox.runCommand("remember", RULE).assertSuccess();
    appendPrompt("parent", projectDirectory, "Look around");

    assertThat(runHook(sandbox, "SessionStart", "fork", projectDirectory, "source", "fork"))
        .contains(RULE);
  }

  @Test
  void promptHookInjectsIntoUnresolvedForkAfterOnPrompt() {
    sandbox.runCommand("remember", RULE).assertSuccess();
    appendPrompt("parent", projectDirectory, SECRET);
    runHook(sandbox.withEnv("CARRYOVER_OFF", "1"), "Stop", "parent", projectDirectory);
    assertThat(runHook(sandbox, "SessionStart", "fork", projectDirectory, "source", "fork"))
        .doesNotContain(RULE);

    runHook(sandbox, "UserPromptSubmit", "fork", projectDirectory, "prompt", "carryover on");

    assertThat(runHook(sandbox, "UserPromptSubmit", "fork", projectDirectory, "prompt", "Go on"))
        .contains(RULE);
  }

  @ParameterizedTest
  @CsvSource({"carryover off,false", "Look around,true"})
  void startHookInjectsIntoCodexForkOnlyWhenItsParentIsEnabled(
      String parentPrompt, boolean parentEnabled) {
    sandbox.runCommand("remember", RULE).assertSuccess();
    appendCodexSession("parent", "", parentPrompt);
    captureAllTranscripts();
    Path transcript = appendCodexSession("fork", "parent");
    appendCodexRecord(transcript, "event_msg", Map.of("type", "task_started"));
    String payload =
        Json.serialize(
            AgentFixtures.createPayload(
                "SessionStart", "fork", projectDirectory, transcript, "source", "fork"));

    String response =
        sandbox.withStdin(payload).runCommand("hook", "codex").assertSuccess().stdout();

    assertThat(response.contains(RULE)).isEqualTo(parentEnabled);
  }

  @Test
  void codexForkInheritsEnabledStateOfParentSession() {
    appendCodexSession("off-parent", "", "carryover off");
    appendCodexSession("on-parent", "", "First");
    captureAllTranscripts();
    appendCodexSession("off-fork", "off-parent", SECRET, "carryover on", "Second");
    appendCodexSession("on-fork", "on-parent", "Third");
    captureAllTranscripts();

    assertThat(listJournalTexts(projectDirectory))
        .containsExactlyInAnyOrder("First", "Second", "Third");
  }

  @ParameterizedTest
  @CsvSource({"off,on", "off --all,on --all"})
  void enabledStatePersistsWhenDatabaseIsDeleted(String offCommand, String onCommand)
      throws IOException {
    sandbox.runCommand("remember", RULE).assertSuccess();
    // The project's id is derived from the remote in a new database.
    sandbox.runGit("remote", "add", "origin", "https://example.com/team/shop.git");
    sandbox.runCommand((Object[]) offCommand.split(" ")).assertSuccess();
    appendPrompt("s", projectDirectory, SECRET);
    deleteDatabase();
    captureAllTranscripts();
    assertThat(sandbox.runCommand("remember", RULE).assertFailure()).contains("off");

    sandbox.runCommand((Object[]) onCommand.split(" ")).assertSuccess();
    deleteDatabase();
    appendPrompt("s", projectDirectory, "Go on");
    captureAllTranscripts();
    assertThat(listJournalTexts(projectDirectory)).containsExactly("Go on");
  }

  @Test
  void carryoverOffSessionStaysDisabledWhenDatabaseIsDeleted() throws IOException {
    appendPrompt("s", projectDirectory, SECRET);
    runHook(sandbox.withEnv("CARRYOVER_OFF", "1"), "Stop", "s", projectDirectory);
    runHook(sandbox, "SessionStart", "s", projectDirectory, "source", "resume");
    deleteDatabase();
    captureAllTranscripts();

    assertThat(sandbox.findFilesContaining("Zebracorp")).isEmpty();
  }

  private void deleteDatabase() throws IOException {
    for (String suffix : List.of("", "-wal", "-shm")) {
      Files.deleteIfExists(Path.of(sandbox.getHome().getDatabaseFile() + suffix));
    }
  }

  @Test
  void captureDefersSessionWhileDifferentRepositoryIsAtProjectPath() throws IOException {
    runHook(sandbox, "SessionStart", "killed", projectDirectory);
    appendPrompt("killed", projectDirectory, RULE);
    Path otherRepository = sandbox.createRepository("blog");
    Path unmountedRepository = Files.move(projectDirectory, sandbox.getRoot().resolve("unmounted"));
    Files.move(otherRepository, projectDirectory);

    assertThat(runHook(sandbox, "SessionStart", "other", projectDirectory)).isEmpty();
    assertThat(sandbox.runCommand("capture", "--all").assertSuccess().stderr())
        .contains("deferred");
    assertThat(listJournalTexts(projectDirectory)).isEmpty();

    Files.move(projectDirectory, otherRepository);
    Files.move(unmountedRepository, projectDirectory);
    assertThat(runHook(sandbox, "SessionStart", "next", projectDirectory)).contains(RULE);
  }

  @Test
  void captureUsesNewRepositoryWhenSessionReinitializesIt() {
    runHook(sandbox, "SessionStart", "s", projectDirectory);
    sandbox.runProgram("rm", "-rf", projectDirectory.resolve(".git")).assertSuccess();
    sandbox.createRepository("shop");
    appendPrompt("s", projectDirectory, RULE);
    runHook(sandbox, "Stop", "s", projectDirectory);

    assertThat(listJournalTexts(projectDirectory)).containsExactly(RULE);
  }

  @Test
  void invalidProjectConfigDefersCaptureOnlyForThatRepository() throws IOException {
    Path otherRepository = sandbox.createRepository("blog");
    sandbox
        .withDirectory(otherRepository)
        .runCommand("remember", "Posts are written in Markdown")
        .assertSuccess();
    Path config =
        sandbox.writeFile(
            otherRepository.resolve(".carryover/config.json"), "{\"brief.item\": 10}");
    assertThat(runHook(sandbox, "SessionStart", "in-blog", otherRepository))
        .contains("brief.item")
        .doesNotContain("Markdown");
    appendPrompt("in-blog", otherRepository, SECRET);
    runHook(sandbox, "SessionStart", "in-shop", projectDirectory);
    appendPrompt("in-shop", projectDirectory, RULE);

    assertThat(runHook(sandbox, "SessionStart", "next", projectDirectory))
        .contains(RULE)
        .doesNotContain("brief.item");
    assertThat(sandbox.runCommand("projects").assertSuccess().stderr()).contains("brief.item");
    captureAllTranscripts();
    assertThat(sandbox.findFilesContaining("Zebracorp")).isEmpty();

    Files.delete(config);
    captureAllTranscripts();
    assertThat(listJournalTexts(otherRepository)).containsExactly(SECRET);
  }
}
