package dev.carryover.transcripts.internal.capture;

import dev.carryover.Carryover;
import dev.carryover.Journal;
import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.Role;
import dev.carryover.SessionOrigin;
import dev.carryover.TranscriptCursor;
import dev.carryover.Turn;
import dev.carryover.io.Environment;
import dev.carryover.io.FileErrors;
import dev.carryover.transcripts.format.InvalidRecordException;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.format.TranscriptSink;
import dev.carryover.transcripts.internal.PlainFormatReader;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.registry.TranscriptFormats;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;

/// One run that reads turns into the journals of their projects. A run can be repeated or killed at
/// any point: a cursor is saved only with or after the turns before it, and the journal
/// deduplicates turns.
public final class CaptureRun {
  private final Environment environment;
  private final Carryover engine;
  private final SessionRegistry sessions;
  private final boolean headlessTrusted;
  private final CaptureReport report = new CaptureReport();
  private final Map<String, Optional<SessionOrigin>> recordedOrigins = new HashMap<>();
  private final Map<TurnLocation, Optional<TurnDestination>> destinations = new HashMap<>();
  private final Map<ProjectKey, ProjectMemory> affectedProjects = new LinkedHashMap<>();
  private Optional<Path> projectOverride = Optional.empty();
  private Optional<UnaryOperator<Path>> pathMapper = Optional.empty();
  private OptionalLong deadlineNanos = OptionalLong.empty();

  private record TurnLocation(SessionOrigin origin, Path workingDirectory) {}

  private record TurnDestination(ProjectMemory project, boolean enabled) {}

  /// One worktree of a project may be disabled, or have invalid settings, while another is enabled.
  private record ProjectKey(String projectId, boolean enabled) {}

  /// Creates a run without a time limit.
  ///
  /// @param headlessTrusted true if the prompts of headless runs count as the user's
  public CaptureRun(
      Environment environment,
      Carryover engine,
      SessionRegistry sessions,
      boolean headlessTrusted) {
    this.environment = environment;
    this.engine = engine;
    this.sessions = sessions;
    this.headlessTrusted = headlessTrusted;
  }

  /// Assigns every turn to the project of `directory`, ignoring the directory in its record.
  public void setProjectOverride(Path directory) {
    projectOverride = Optional.of(directory);
  }

  /// Assigns a session to the project of `mapper`'s result for its start directory. The files that
  /// it edited are mapped too.
  public void setPathMapper(UnaryOperator<Path> mapper) {
    pathMapper = Optional.of(mapper);
  }

  /// Stops reading after `timeLimit`. The next run reads the remainder.
  public void setTimeLimit(Duration timeLimit) {
    deadlineNanos = OptionalLong.of(System.nanoTime() + timeLimit.toNanos());
  }

  /// Returns the counts and warnings of this run so far.
  public CaptureReport getReport() {
    return report;
  }

  /// Captures `file`, detecting its format from its content. Plain-format turns without a `cwd`
  /// belong to the project of the working directory.
  ///
  /// @throws MemoryException if the format is unknown
  public void captureFile(Path file) {
    Optional<TranscriptFormat> format = TranscriptFormats.detectFormat(environment, file);
    if (format.isPresent()) {
      boolean isPlain = format.get().equals(PlainFormatReader.FORMAT);
      captureTranscript(
          file,
          format.get(),
          isPlain ? Optional.of(environment.getWorkingDirectory()) : Optional.empty());
    }
  }

  /// Captures the unread part of `file`, and returns true if it was captured completely.
  ///
  /// @param fallbackDirectory the directory for turns whose records name none
  public boolean captureTranscript(
      Path file, TranscriptFormat format, Optional<Path> fallbackDirectory) {
    return captureTranscript(file, format, fallbackDirectory, this::storeBatch, bytesRead -> {});
  }

  /// Captures the unread part of `file`, passing each batch to `batchConsumer` and the number of
  /// bytes read to `progressListener`.
  public boolean captureTranscript(
      Path file,
      TranscriptFormat format,
      Optional<Path> fallbackDirectory,
      Consumer<TurnBatch> batchConsumer,
      LongConsumer progressListener) {
    try {
      // If the caller selects the project, the file has a separate cursor for each project.
      Optional<Path> selectedDirectory =
          format.equals(PlainFormatReader.FORMAT)
              ? projectOverride.or(() -> fallbackDirectory)
              : projectOverride;
      String source = file.toRealPath().toString();
      if (selectedDirectory.isPresent()) {
        source +=
            " > "
                + engine.project(resolvePath(selectedDirectory.get().toString())).getProject().id();
      }
      TranscriptCursor cursor = engine.findCursor(source).orElse(new TranscriptCursor(source, ""));
      FileSink sink =
          new FileSink(file, format, cursor, fallbackDirectory, batchConsumer, progressListener);
      format.readTurns(file, cursor.position(), sink);
      report.addFile();
      return !sink.stopped && sink.deferredSessions.isEmpty();
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
  }

  /// Stores the turns that `payloadReader` emits for a session that was started in
  /// `startDirectory`.
  public void capturePayload(
      String agentName, Consumer<TurnEmitter> payloadReader, Path startDirectory) {
    TurnBatch batch = new TurnBatch();
    payloadReader.accept(
        new TurnEmitter(
                agentName,
                (turn, cwd) ->
                    addToBatch(
                        batch, turn, getOrigin(turn.session(), startDirectory), resolvePath(cwd)))
            .setHeadlessTrusted(headlessTrusted));
    storeBatch(batch);
  }

  /// Stores the turns and cursors of `batch`.
  public void storeBatch(TurnBatch batch) {
    report.addTurns(batch.writeToJournals(engine, sessions));
  }

  /// Returns false, and adds nothing, if another repository is now at the origin's path.
  private boolean addToBatch(
      TurnBatch batch, Turn turn, SessionOrigin origin, Path workingDirectory) {
    Optional<TurnDestination> destination = findDestination(origin, workingDirectory);
    if (destination.isEmpty()) {
      return false;
    }
    ProjectMemory project = destination.get().project();
    boolean enabled = destination.get().enabled();
    affectedProjects.putIfAbsent(new ProjectKey(project.getProject().id(), enabled), project);
    batch.addTurn(
        project,
        enabled,
        turn.role() == Role.USER ? turn.withText(turn.text(), workingDirectory.toString()) : turn);
    return true;
  }

  /// Includes `project` in [#runExtractors], even if this run adds no turns to it.
  public void includeProject(ProjectMemory project) {
    affectedProjects.putIfAbsent(
        new ProjectKey(project.getProject().id(), project.isEnabled()), project);
  }

  /// Runs the extractors on the pending turns of each affected project.
  public void runExtractors(Journal.Effort effort) {
    for (ProjectMemory project : affectedProjects.values()) {
      project.journal().learn(effort);
    }
  }

  /// Returns the projects that received turns or were included explicitly.
  public Collection<ProjectMemory> getAffectedProjects() {
    return List.copyOf(affectedProjects.values());
  }

  /// Returns the project in which a session began, unless its path has another repository.
  public Optional<ProjectMemory> resolveProject(String session, String startDirectory) {
    SessionOrigin origin = getOrigin(session, resolvePath(startDirectory));
    return findDestination(origin, origin.directory()).map(TurnDestination::project);
  }

  private Optional<TurnDestination> findDestination(SessionOrigin origin, Path workingDirectory) {
    return destinations.computeIfAbsent(
        new TurnLocation(origin, workingDirectory),
        location ->
            engine
                .resolveProject(origin, workingDirectory)
                .map(project -> new TurnDestination(project, project.isEnabled())));
  }

  private SessionOrigin getOrigin(String session, Path startDirectory) {
    return getOrigin(session, SessionOrigin.of(startDirectory));
  }

  /// Returns the origin that a hook recorded for `session`, or else `defaultOrigin`.
  private SessionOrigin getOrigin(String session, SessionOrigin defaultOrigin) {
    return recordedOrigins.computeIfAbsent(session, sessions::findOrigin).orElse(defaultOrigin);
  }

  private SessionOrigin mapOrigin(SessionOrigin origin) {
    Path directory =
        pathMapper.isPresent() ? pathMapper.get().apply(origin.directory()) : origin.directory();
    return directory.equals(origin.directory()) ? origin : SessionOrigin.of(directory);
  }

  private Turn mapEditedFile(Turn turn) {
    return pathMapper.isPresent() && turn.act() == Turn.Act.EDIT
        ? turn.withText(pathMapper.get().apply(Path.of(turn.text())).toString(), turn.detail())
        : turn;
  }

  private Path resolvePath(String directory) {
    return environment.getWorkingDirectory().resolve(directory);
  }

  private boolean isPastDeadline() {
    return deadlineNanos.isPresent() && System.nanoTime() - deadlineNanos.getAsLong() > 0;
  }

  /// Collects the turns of one file into batches.
  private final class FileSink implements TranscriptSink {
    private final Path file;
    private final TranscriptFormat format;
    private final Set<String> deferredSessions = new HashSet<>();
    private final Optional<Path> fallbackDirectory;
    private final Consumer<TurnBatch> batchConsumer;
    private final LongConsumer progressListener;
    private TranscriptCursor cursor;
    private TurnBatch batch = new TurnBatch();
    private boolean stopped;
    private boolean headerRead;
    private Optional<SessionHeader> header = Optional.empty();

    FileSink(
        Path file,
        TranscriptFormat format,
        TranscriptCursor cursor,
        Optional<Path> fallbackDirectory,
        Consumer<TurnBatch> batchConsumer,
        LongConsumer progressListener) {
      this.file = file;
      this.format = format;
      this.cursor = cursor;
      this.fallbackDirectory = fallbackDirectory;
      this.batchConsumer = batchConsumer;
      this.progressListener = progressListener;
    }

    @Override
    public void addTurn(Turn turn, String cwd) {
      try {
        Path workingDirectory = resolvePath(selectDirectory(cwd));
        // The plain format and --project name each turn's project directly.
        SessionOrigin origin = SessionOrigin.of(workingDirectory);
        if (!format.equals(PlainFormatReader.FORMAT)) {
          readHeaderOnce(turn.session());
          if (projectOverride.isEmpty()) {
            origin =
                getOrigin(
                    turn.session(),
                    header.isPresent()
                        ? SessionOrigin.ofRemote(
                            resolvePath(header.get().startDirectory()), header.get().remoteUrl())
                        : origin);
          }
        }
        if (!addToBatch(batch, mapEditedFile(turn), mapOrigin(origin), workingDirectory)
            && deferredSessions.add(turn.session())) {
          report.addDeferredSession(file, origin.directory());
        }
      } catch (InvalidPathException _) {
        throw new InvalidRecordException("the cwd is not a valid path");
      }
    }

    private void readHeaderOnce(String session) {
      if (!headerRead) {
        headerRead = true;
        try {
          header = format.readHeader(file);
        } catch (IOException e) {
          throw FileErrors.createException("read", file, e);
        }
        header.flatMap(SessionHeader::fork).ifPresent(fork -> batch.addFork(session, fork));
      }
    }

    private String selectDirectory(String cwd) {
      if (projectOverride.isEmpty() && !cwd.isEmpty()) {
        return cwd;
      }
      return projectOverride
          .or(() -> fallbackDirectory)
          .orElseThrow(() ->
              new MemoryException(
                  file
                      + " does not name the directory of its session."
                      + " Capture it by name, with --project DIR."))
          .toString();
    }

    @Override
    public boolean isHeadlessTrusted() {
      return headlessTrusted;
    }

    @Override
    public boolean shouldCommit(long bytesRead) {
      progressListener.accept(bytesRead);
      return batch.isFull() || isPastDeadline();
    }

    @Override
    public boolean commitPosition(String position) {
      if (deferredSessions.isEmpty() && !position.equals(cursor.position())) {
        cursor = new TranscriptCursor(cursor.source(), position);
        batch.addCursor(cursor);
      }
      batchConsumer.accept(batch);
      batch = new TurnBatch();
      stopped = isPastDeadline();
      return !stopped;
    }

    @Override
    public void reportProblem(long lineNumber, LineProblem problem, String reason) {
      report.addProblem(file, lineNumber, problem, reason);
    }
  }
}
