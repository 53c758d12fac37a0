package dev.carryover.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.cli.testing.TestInstallation;
import dev.carryover.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests the installed command under process kills, concurrency and disk failures. The Maven
/// profile `faults` runs more iterations.
class FaultsIT {
  private static final int KILL_COUNT = Integer.getInteger("carryover.kills", 12);
  private static final int KILLS_PER_HOME = 6;
  private static final int ROW_COUNT = 9_000;
  private static final String MEMORY_TEXT = "The invoice exporter needs the ledger lock";

  @TempDir Path tempDirectory;

  private static String createJsonLines(int count, IntFunction<Map<String, Object>> rowFactory) {
    return IntStream.range(0, count)
        .mapToObj(i -> Json.serialize(rowFactory.apply(i)) + "\n")
        .collect(Collectors.joining());
  }

  private static Path writeTranscript(Sandbox sandbox, int turnCount) {
    return sandbox.writeFile(
        "turns" + turnCount + ".jsonl",
        createJsonLines(
            turnCount,
            i ->
                Map.of(
                    "id",
                    "t" + i,
                    "session",
                    "s" + i / 50,
                    "time",
                    "2026-03-10T10:00:00Z",
                    "role",
                    "assistant",
                    "text",
                    "Reply " + i + " about widget" + i)));
  }

  private static String createHookPayload(
      Sandbox sandbox, String event, Map<String, Object> fields) {
    Map<String, Object> payload = new HashMap<>(fields);
    payload.putAll(
        Map.of(
            "hook_event_name",
            event,
            "session_id",
            "a",
            "cwd",
            sandbox.getWorkingDirectory().toString()));
    return Json.serialize(payload);
  }

  private static void assertDatabaseIntegrity(Sandbox sandbox) {
    try (Carryover engine = Carryover.open(sandbox.getHome().getDatabaseFile())) {
      assertThat(engine.checkIntegrity()).isEmpty();
    }
  }

  @Test
  void captureAndImportStoreEachItemOnceWhenKilledAtRandom() throws Exception {
    Random random = new Random(8);
    for (int totalKills = 0, round = 0; totalKills < KILL_COUNT; round++) {
      Sandbox sandbox =
          Sandbox.createInstalled(Files.createDirectory(tempDirectory.resolve("round" + round)));
      Path transcript = writeTranscript(sandbox, ROW_COUNT);
      Path importFile =
          sandbox.writeFile(
              "memories.jsonl",
              createJsonLines(ROW_COUNT, i -> Map.of("text", "Imported fact " + i)));
      List<String> acknowledgedTexts = new ArrayList<>();
      for (int attempt = 0, roundKills = 0;
          roundKills < KILLS_PER_HOME && attempt < 3 * KILLS_PER_HOME;
          attempt++) {
        Object[] command =
            attempt % 2 == 0
                ? new Object[] {"capture", transcript}
                : new Object[] {"import", importFile};
        Process process =
            sandbox
                .createProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        // The first kill occurs when the database file appears, during schema creation.
        while (attempt == 0
            && process.isAlive()
            && !Files.exists(sandbox.getHome().getDatabaseFile())) {
          Thread.sleep(1);
        }
        if (!process.waitFor(
            attempt == 0 ? random.nextInt(60) : 150 + random.nextInt(700), TimeUnit.MILLISECONDS)) {
          process.destroyForcibly().waitFor();
          roundKills++;
          totalKills++;
        }
        String text = "Marker" + attempt + " was acknowledged";
        sandbox.runCommand("remember", text, "--path", "marker" + attempt).assertSuccess();
        acknowledgedTexts.add(text);
      }
      assertDatabaseIntegrity(sandbox);
      sandbox.runCommand("capture", transcript).assertSuccess();
      sandbox.runCommand("import", importFile).assertSuccess();
      assertThat(sandbox.runCommand("list", "--json").getFieldValues("text"))
          .containsAll(acknowledgedTexts)
          .hasSize(ROW_COUNT + acknowledgedTexts.size())
          .doesNotHaveDuplicates();
      try (Carryover engine = Carryover.open(sandbox.getHome().getDatabaseFile())) {
        ProjectMemory project = engine.project(sandbox.getWorkingDirectory());
        List<String> turnIds = new ArrayList<>();
        project.journal().forEach(Filter.ALL, entry -> turnIds.add(entry.turn().id()));
        assertThat(turnIds)
            .isEqualTo(IntStream.range(0, ROW_COUNT).mapToObj(i -> "t" + i).toList());
        assertThat(project.recall(Query.of("widget4321").withLimit(1)))
            .extracting(hit -> hit.item().text())
            .containsExactly("Reply 4321 about widget4321");
      }
    }
  }

  @Test
  void concurrentProcessesSucceedWhenDatabaseIsMissing() throws Exception {
    Sandbox sandbox = Sandbox.createInstalled(tempDirectory);
    Path transcript = writeTranscript(sandbox, 200);
    List<Callable<CommandResult>> tasks = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String rememberRequest =
          Json.serialize(
              Map.of(
                  "jsonrpc",
                  "2.0",
                  "id",
                  1,
                  "method",
                  "tools/call",
                  "params",
                  Map.of("name", "remember", "arguments", Map.of("text", "Gadget" + i))));
      String text = "Widget" + i;
      tasks.add(() -> sandbox.runCommand("remember", text));
      tasks.add(() -> sandbox.runCommand("capture", transcript));
      tasks.add(() -> sandbox.withStdin(rememberRequest).runCommand("mcp"));
      tasks.add(() ->
          sandbox
              .withStdin(createHookPayload(sandbox, "SessionStart", Map.of("source", "startup")))
              .runCommand("hook", "claude-code"));
    }
    ExecutorService executor = Executors.newFixedThreadPool(tasks.size());
    for (Future<CommandResult> result : executor.invokeAll(tasks)) {
      assertThat(result.get().assertSuccess().stderr()).isEmpty();
      assertThat(result.get().stdout()).doesNotContain("not working", "failed", "\"isError\":true");
    }
    executor.shutdown();
    assertDatabaseIntegrity(sandbox);
    assertThat(ErrorLog.getFile(sandbox.getHome())).doesNotExist();
    assertThat(sandbox.runCommand("list", "--json").getFieldValues("text"))
        .hasSize(16)
        .doesNotHaveDuplicates();
    assertThat(sandbox.runCommand("stats", "--json").parseJson().path("turns").asInt())
        .isEqualTo(200);
    assertThat(sandbox.runCommand("projects", "--json").parseJson()).hasSize(1);
  }

  @Test
  void hooksInjectContextWhileCaptureBlocksOnDatabaseLock() throws Exception {
    Sandbox sandbox = Sandbox.createInstalled(tempDirectory);
    sandbox.runCommand("remember", MEMORY_TEXT).assertSuccess();
    Process captureProcess;
    try (Connection lockingConnection =
            DriverManager.getConnection("jdbc:sqlite:" + sandbox.getHome().getDatabaseFile());
        Statement statement = lockingConnection.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
      captureProcess =
          sandbox.createProcessBuilder("capture", writeTranscript(sandbox, 10)).start();
      assertThat(
              sandbox
                  .withStdin(
                      createHookPayload(
                          sandbox,
                          "UserPromptSubmit",
                          Map.of("prompt", "the invoice exporter hangs")))
                  .runCommand("hook", "claude-code")
                  .assertSuccess()
                  .stdout())
          .contains(MEMORY_TEXT);
      assertThat(
              sandbox
                  .withStdin(
                      createHookPayload(sandbox, "SessionStart", Map.of("source", "compact")))
                  .runCommand("hook", "claude-code")
                  .assertSuccess()
                  .stdout())
          .contains(MEMORY_TEXT);
      assertThat(captureProcess.waitFor(2, TimeUnit.SECONDS)).isFalse();
    }
    assertThat(captureProcess.waitFor()).isZero();
    assertThat(sandbox.runCommand("journal", "--json").parseJson()).hasSize(10);
  }

  /// Runs `script` in a private mount namespace in which `$CARRYOVER_HOME` is a 1 MB tmpfs.
  private static String runScriptOnTmpfs(Sandbox sandbox, String script) throws IOException {
    Path mountPoint = Files.createDirectory(sandbox.getRoot().resolve("disk"));
    return sandbox
        .withEnv("CARRYOVER_HOME", mountPoint.toString())
        .withEnv("CO", TestInstallation.getLauncher().toString())
        .withEnv(
            "PROMPT",
            createHookPayload(
                sandbox, "UserPromptSubmit", Map.of("prompt", "the invoice exporter hangs")))
        .withEnv("TEXT", MEMORY_TEXT)
        .runProgram(
            "unshare",
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs -o size=1m none \"$CARRYOVER_HOME\" && exec 2>&1 && " + script)
        .assertSuccess()
        .stdout();
  }

  @Test
  void captureReportsErrorAndRecoversWhenDiskIsFull() throws IOException {
    Sandbox sandbox = Sandbox.createInstalled(tempDirectory);
    String output =
        runScriptOnTmpfs(
            sandbox.withEnv("TURNS", writeTranscript(sandbox, ROW_COUNT).toString()),
            """
            "$CO" remember "$TEXT" > /dev/null
            "$CO" capture "$TURNS" || echo refused
            head -c 2000000 /dev/zero > "$CARRYOVER_HOME/filler" 2> /dev/null
            echo "$PROMPT" | "$CO" hook claude-code > /dev/null; echo "hook=$?"
            mount -o remount,size=64m "$CARRYOVER_HOME"
            "$CO" capture "$TURNS" > /dev/null && "$CO" list && "$CO" stats --json
            """);
    assertThat(output)
        .contains("is full", "refused", "hook=0", MEMORY_TEXT)
        .containsPattern("\"turns\" ?: ?" + ROW_COUNT);
  }

  @Test
  void rememberFailsAndHookSucceedsWhenHomeIsReadOnly() throws IOException {
    String output =
        runScriptOnTmpfs(
            Sandbox.createInstalled(tempDirectory),
            """
            "$CO" remember "$TEXT" > /dev/null
            mount -o remount,ro "$CARRYOVER_HOME"
            echo "hook=[$(echo "$PROMPT" | "$CO" hook claude-code 2>&1)] $?"
            "$CO" remember "Another note" || echo refused
            mount -o remount,rw "$CARRYOVER_HOME"
            "$CO" list
            """);
    assertThat(output)
        .contains("hook=[] 0", "writable", "refused", MEMORY_TEXT)
        .doesNotContain("Another note");
  }

  @Test
  void doctorReportsBackupPathAndLeavesFileUnchangedWhenDatabaseIsCorrupt() throws IOException {
    Sandbox sandbox = Sandbox.createInstalled(tempDirectory);
    sandbox.runCommand("remember", MEMORY_TEXT).assertSuccess();
    sandbox.runCommand("capture", writeTranscript(sandbox, 10)).assertSuccess();
    Path database = sandbox.getHome().getDatabaseFile();
    byte[] corruptBytes = Files.readAllBytes(database);
    Arrays.fill(corruptBytes, 4_096, corruptBytes.length, (byte) 0x55);
    Files.write(database, corruptBytes);
    assertThat(sandbox.runCommand("list").assertFailure()).contains("corrupt");
    assertThat(
            sandbox
                .withStdin(createHookPayload(sandbox, "SessionStart", Map.of("source", "startup")))
                .runCommand("hook", "claude-code")
                .assertSuccess()
                .stdout())
        .contains("systemMessage", "corrupt");
    CommandResult doctorResult = sandbox.runCommand("doctor");
    Path backup = Path.of(database + ".backups", "daily.db");
    assertThat(doctorResult.exitCode()).isNotZero();
    assertThat(doctorResult.stdout()).contains(backup.toString());
    assertThat(database).hasBinaryContent(corruptBytes);
    Files.copy(backup, database, StandardCopyOption.REPLACE_EXISTING);
    assertThat(sandbox.runCommand("list", "--json").getFieldValues("text"))
        .containsExactly(MEMORY_TEXT);
    assertThat(sandbox.runCommand("remember", "Another note").exitCode()).isZero();
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement();
        ResultSet journalMode = statement.executeQuery("PRAGMA journal_mode")) {
      assertThat(journalMode.getString(1)).isEqualTo("wal");
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
