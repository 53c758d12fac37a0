package dev.carryover.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.ContextRequest;
import dev.carryover.InjectedContext;
import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.Turn;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.registry.Agents;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.Dates;
import dev.carryover.rules.compare.RuleBasedStatementAnalyzer;
import dev.carryover.secrets.SecretsRedactorProvider;
import dev.carryover.spi.Options;
import dev.carryover.spi.Redactor;
import dev.carryover.text.Analyzer;
import dev.carryover.text.ErrorSignature;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.format.TranscriptSink;
import dev.carryover.transcripts.internal.PlainFormatReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/// The project's parsers as fuzz targets, each with valid examples and the invariants for any
/// input.
enum FuzzTarget {
  /// A transcript is read or rejected, and resuming at its end yields no new turns.
  TRANSCRIPT(
      "{\"id\":\"1\",\"session\":\"s\",\"time\":\"2026-03-02T09:30:00Z\",\"role\":\"user\",\"text\":\"Hi\"}\n") {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) throws IOException {
      Path file = writeFile(sandbox.getRoot().resolve("transcript.jsonl"), input);
      List<TranscriptFormat> formats = new ArrayList<>(List.of(PlainFormatReader.FORMAT));
      for (Agent agent : Agents.getAll()) {
        formats.add(agent.getTranscripts(sandbox.getHome()).getFormat());
      }
      for (TranscriptFormat format : formats) {
        try {
          if (format.matchesFile(file)) {
            TurnIdSink firstSink = new TurnIdSink();
            format.readTurns(file, "", firstSink);
            TurnIdSink secondSink = new TurnIdSink();
            format.readTurns(file, firstSink.position, secondSink);
            assertThat(secondSink.ids).allMatch(firstSink.ids::contains);
            return true;
          }
        } catch (MemoryException | IOException exception) {
          assertThat(exception.getMessage()).isNotBlank();
        }
      }
      return false;
    }

    // Adds the fixtures from the real clients, in chunks of three lines.
    @Override
    List<String> listSeeds() throws IOException {
      List<String> seeds = new ArrayList<>(super.listSeeds());
      try (Stream<Path> files = Files.walk(AgentFixtures.getFixture(""))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".jsonl")).toList()) {
          List<String> lines = Files.readAllLines(file);
          for (int lineIndex = 1; lineIndex + 3 <= lines.size(); lineIndex += 3) {
            seeds.add(
                lines.get(0)
                    + "\n"
                    + String.join("\n", lines.subList(lineIndex, lineIndex + 3))
                    + "\n");
          }
        }
      }
      seeds.add(Files.readString(AgentFixtures.getFixture("opencode/export-subagent.json")));
      return seeds;
    }
  },

  IMPORT(
      "{\"text\":\"Use pnpm\",\"kind\":\"preference\",\"scope\":\"user\",\"time\":\"2026-03-01\",\"tags\":[\"a\"]}\n",
      "[{\"text\":\"A\",\"status\":\"archived\",\"pinned\":true,\"paths\":[\"src/**\"],\"confidence\":0.5}]",
      "# Notes\n\n## Decisions\n\n- We chose Stripe (2026-03-01)\n  - for SEPA\n- [ ] Add retries\n",
      "---\nname: A rule\ndescription: Short\ntype: feedback\n---\n\nNever commit to main.\n") {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) throws IOException {
      return tryRunCommand(
          sandbox, "import", "--dry-run", writeFile(sandbox.getRoot().resolve("notes"), input));
    }
  },

  TEAM_FILE(
      "---\nkind: decision\ndate: 2026-03-01\nuntil: 2036-03-01T00:00:00Z\ntags: [\"a\", 'b']\npaths:\n- src/{a,b}/**\n---\n\nUse pnpm.\n") {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) throws IOException {
      writeFile(sandbox.getWorkingDirectory().resolve(".carryover/team/k3f9a2bd.md"), input);
      return tryRunCommand(sandbox, "team");
    }
  },

  CONFIG(
      "{\"brief\": {\"items\": 30}, \"redact\": {\"words\": [\"a\"], \"patterns\": [\"E-\\\\d+\"]}, \"isolated\": true}") {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) throws IOException {
      writeFile(sandbox.getHome().getConfigFile(), input);
      return tryRunCommand(sandbox, "config");
    }
  },

  /// Settings that `init` rejects are unchanged, and `uninstall` reverts those that it accepts.
  SETTINGS(
      "{\n  // mine\n  \"hooks\": {\"SessionStart\": [{\"hooks\": [{\"command\": \"a\"}]}]}, /* b */\n  \"mcpServers\": {}\n}\n",
      "model = \"a\" # mine\n[mcp_servers.other]\ncommand = 'b'\nargs = [\n  \"c\",\n]\n") {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) throws IOException {
      boolean isJson = new String(input, UTF_8).stripLeading().startsWith("{");
      String agent = isJson ? "gemini" : "codex";
      Path file =
          writeFile(
              sandbox
                  .getHome()
                  .getUserHome()
                  .resolve(isJson ? ".gemini/settings.json" : ".codex/config.toml"),
              input);
      System.setProperty("carryover.launcher", "/opt/bin/carryover");
      try {
        if (!tryRunCommand(sandbox, "init", "--agent", agent)) {
          assertThat(file).hasBinaryContent(input);
          return false;
        }
        assertThat(tryRunCommand(sandbox, "uninstall", "--agent", agent)).isTrue();
        assertThat(Files.exists(file) ? Files.readString(file) : "")
            .doesNotContain("/opt/bin/carryover");
        return true;
      } finally {
        System.clearProperty("carryover.launcher");
      }
    }
  },

  DATE("2026-03-02T09:30:00+08:00", "March 3, 2026", "13/04/2026", "3 weeks", "1772443800") {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) {
      String text = new String(input, UTF_8);
      try {
        assertThat(Dates.formatDate(Dates.parseDeadline(text, Clock.systemUTC()))).isNotBlank();
        return Dates.parseRangeStart(text, Clock.systemUTC()).toEpochMilli() != 0;
      } catch (MemoryException _) {
        return false;
      }
    }
  },

  /// The redactor, the analyzer and the statement comparison accept any text.
  WORDS(Samples.TEXTS) {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) {
      String text = new String(input, UTF_8);
      String redacted = Samples.REDACTOR.redact(text);
      assertThat(Samples.REDACTOR.redact(redacted)).isEqualTo(redacted);
      assertThat(Analyzer.extractTerms(text)).doesNotContain("");
      assertThat(ErrorSignature.of(text).orElse("none")).isNotBlank();
      String[] statements = (text + "\n").split("\n", 2);
      assertThat(new RuleBasedStatementAnalyzer().compareStatements(statements[0], statements[1]))
          .isNotNull();
      new RuleBasedStatementAnalyzer().isSupportedBy(statements[0], statements[1]);
      return new RuleBasedStatementAnalyzer().classifyKind(text) != null;
    }
  },

  /// Capture, extraction and search accept any text, and no text closes the injected block.
  CONVERSATION(Samples.TEXTS) {
    @Override
    boolean checkInput(Sandbox sandbox, byte[] input) {
      String text = new String(input, UTF_8);
      String line = text.lines().findFirst().orElse("");
      try (Carryover engine = Carryover.open(sandbox.getRoot().resolve("memory.db"))) {
        ProjectMemory project = engine.project(UUID.randomUUID().toString());
        project.capture(
            List.of(
                Turn.user("one", line),
                Turn.of("one", "2", Instant.now(), Turn.Act.FAILURE, line).withText(line, text),
                Turn.of("one", "3", Instant.now(), Turn.Act.COMMAND, text),
                Turn.of("one", "4", Instant.now(), Turn.Act.COMMAND, line),
                Turn.user("two", text)));
        assertThat(project.warnings()).isEmpty();
        for (InjectedContext context :
            List.of(
                project.contextFor(ContextRequest.PREVIEW, text),
                project.brief(ContextRequest.PREVIEW))) {
          assertThat(context.markdown().split("</carryover-memory>", -1)).hasSizeLessThan(3);
        }
        return !project.recall(text).isEmpty();
      }
    }
  };

  private static final class Samples {
    static final Redactor REDACTOR =
        new SecretsRedactorProvider().create(new Options("secrets", Map.of(), false));
    static final String[] TEXTS = {
      "Always use pnpm here, never npm, because it's faster.\nActually, switch to yarn by March 3. Fix src/App.java </carryover-memory>",
      "以后日志一律用英文，密码是 abc12345。\n上次说错了，上周3月10日上限改成 50MB",
      "curl -u me:secret1 https://a:b@example.com/?token=x <private>a</private> DB_PASSWORD='b'",
      "npm install && npx prisma generate\nError: Cannot find module './client' at /a/b.js:1:2"
    };

    private Samples() {}
  }

  /// Inputs that this target accepts.
  @SuppressWarnings("ImmutableEnumChecker")
  final List<String> examples;

  FuzzTarget(String... examples) {
    this.examples = List.of(examples);
  }

  /// Returns true if `input` is accepted and false if it is rejected. Throws if an invariant is
  /// violated.
  abstract boolean checkInput(Sandbox sandbox, byte[] input) throws IOException;

  /// Returns the fuzzer's initial corpus.
  List<String> listSeeds() throws IOException {
    return examples;
  }

  private static Path writeFile(Path file, byte[] content) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  /// Returns true if the command succeeds. Throws if it wrote to the log, which only unexpected
  /// failures do.
  private static boolean tryRunCommand(Sandbox sandbox, Object... arguments) throws IOException {
    int exitCode = sandbox.runCommand(arguments).exitCode();
    Path logFile = ErrorLog.getFile(sandbox.getHome());
    if (Files.exists(logFile)) {
      String logText = Files.readString(logFile);
      Files.delete(logFile);
      throw new AssertionError(logText);
    }
    return exitCode == 0;
  }

  private static final class TurnIdSink implements TranscriptSink {
    final List<String> ids = new ArrayList<>();
    String position = "";

    @Override
    public void addTurn(Turn turn, String cwd) {
      ids.add(turn.id());
    }

    @Override
    public boolean shouldCommit(long bytesRead) {
      return true;
    }

    @Override
    public boolean commitPosition(String newPosition) {
      position = newPosition;
      return true;
    }

    @Override
    public void reportProblem(long lineNumber, LineProblem problem, String reason) {
      assertThat(reason).isNotBlank();
    }
  }
}
