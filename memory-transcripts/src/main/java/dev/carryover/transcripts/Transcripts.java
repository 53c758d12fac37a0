package dev.carryover.transcripts;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.Turn;
import dev.carryover.io.Environment;
import dev.carryover.io.FileErrors;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.format.TranscriptSink;
import dev.carryover.transcripts.internal.capture.CaptureReport;
import dev.carryover.transcripts.internal.capture.CaptureRun;
import dev.carryover.transcripts.internal.capture.SessionRegistry;
import dev.carryover.transcripts.internal.registry.TranscriptFormats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/// Reads the transcripts of Claude Code, Codex, Gemini CLI and OpenCode, and conversations in the
/// plain JSON Lines format. A file's format is detected from its content, and a file of any size is
/// read in bounded memory. An instance is immutable.
///
/// Only the text that the user typed becomes a turn in the user's role. Each method that takes a
/// file throws [MemoryException] if the file is unreadable or its format is unknown.
public final class Transcripts {
  /// The outcome of [#readTurns].
  ///
  /// @param position the value from which the next call resumes; it contains no transcript text
  /// @param warnings the first messages about lines that were skipped or truncated
  public record ReadResult(String position, List<String> warnings) {}

  /// The outcome of [#captureFile(Carryover,Path)].
  ///
  /// @param turnCount the number of turns that were new to the journal
  /// @param projects the projects that received turns; `journal().learn` extracts their memories
  /// @param warnings the first messages about lines that were skipped or truncated
  public record CaptureResult(
      long turnCount, List<ProjectMemory> projects, List<String> warnings) {}

  private final Environment environment;
  private final boolean headlessTrusted;

  private Transcripts(Environment environment, boolean headlessTrusted) {
    this.environment = environment;
    this.headlessTrusted = headlessTrusted;
  }

  /// Returns the transcripts of a user.
  ///
  /// @param variables the user's environment variables, such as `System.getenv()`; `HOME` and the
  ///   agents' own variables, such as `CODEX_HOME`, locate the transcripts
  /// @param workingDirectory the base of relative paths in `variables` and in transcripts
  public static Transcripts of(Map<String, String> variables, Path workingDirectory) {
    return new Transcripts(new Environment(Map.copyOf(variables), workingDirectory), false);
  }

  /// Returns a copy for which the prompts of headless runs count as the user's if `trusted` is
  /// true. By default they are automation, since a script may have copied them from anywhere.
  public Transcripts withHeadlessTrusted(boolean trusted) {
    return new Transcripts(environment, trusted);
  }

  /// Returns the supported agents, each of which lists its own files.
  public List<AgentTranscripts> listAgents() {
    return TranscriptFormats.listAgents(environment);
  }

  /// Returns the format of `file`, or empty if the file has no bytes yet. A format reads into a
  /// custom [TranscriptSink], which also receives each turn's directory and can commit in batches.
  public Optional<TranscriptFormat> detectFormat(Path file) {
    return TranscriptFormats.detectFormat(environment, file);
  }

  /// Passes the turns after `position` to `turnConsumer`, in order. The turns are not redacted. A
  /// later call can repeat a turn, with the same session and id; a journal stores it once.
  ///
  /// @param position the [ReadResult#position()] of the last call for `file`, or an empty string
  public ReadResult readTurns(Path file, String position, Consumer<Turn> turnConsumer) {
    ConsumerSink sink = new ConsumerSink(file, position, turnConsumer);
    Optional<TranscriptFormat> format = detectFormat(file);
    try {
      if (format.isPresent()) {
        format.get().readTurns(file, position, sink);
      }
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
    return new ReadResult(sink.position, sink.report.getWarnings());
  }

  /// Stores the unread turns of `file`, each in the project of its session's directory. The
  /// position is stored in `engine` with the turns, so a call can be repeated or killed at any
  /// point.
  public CaptureResult captureFile(Carryover engine, Path file) {
    return runCapture(createRun(engine), file);
  }

  /// Like [#captureFile(Carryover,Path)], but stores every turn in the project of
  /// `projectDirectory`.
  public CaptureResult captureFile(Carryover engine, Path file, Path projectDirectory) {
    CaptureRun run = createRun(engine);
    run.setProjectOverride(projectDirectory);
    return runCapture(run, file);
  }

  private CaptureRun createRun(Carryover engine) {
    return new CaptureRun(environment, engine, SessionRegistry.createEmpty(), headlessTrusted);
  }

  private static CaptureResult runCapture(CaptureRun run, Path file) {
    run.captureFile(file);
    CaptureReport report = run.getReport();
    return new CaptureResult(
        report.getTurnCount(), List.copyOf(run.getAffectedProjects()), report.getWarnings());
  }

  /// Passes each turn on at once, and retains the last position.
  private final class ConsumerSink implements TranscriptSink {
    private final Path file;
    private final Consumer<Turn> turnConsumer;
    private final CaptureReport report = new CaptureReport();
    private String position;

    ConsumerSink(Path file, String position, Consumer<Turn> turnConsumer) {
      this.file = file;
      this.position = position;
      this.turnConsumer = turnConsumer;
    }

    @Override
    public void addTurn(Turn turn, String cwd) {
      turnConsumer.accept(turn);
    }

    @Override
    public boolean isHeadlessTrusted() {
      return headlessTrusted;
    }

    @Override
    public boolean shouldCommit(long bytesRead) {
      return false;
    }

    @Override
    public boolean commitPosition(String newPosition) {
      position = newPosition;
      return true;
    }

    @Override
    public void reportProblem(long lineNumber, LineProblem problem, String reason) {
      report.addProblem(file, lineNumber, problem, reason);
    }
  }
}
