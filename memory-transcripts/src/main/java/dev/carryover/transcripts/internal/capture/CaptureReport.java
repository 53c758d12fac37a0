package dev.carryover.transcripts.internal.capture;

import dev.carryover.transcripts.format.TranscriptSink.LineProblem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/// The counts and warnings of one capture run.
public final class CaptureReport {
  private static final int MAX_WARNINGS = 20;

  private final Map<LineProblem, Long> lineCountsByProblem = new EnumMap<>(LineProblem.class);
  private final List<String> warnings = new ArrayList<>();
  private long fileCount;
  private long turnCount;

  /// Creates an empty report.
  public CaptureReport() {}

  void addFile() {
    fileCount++;
  }

  void addTurns(int addedCount) {
    turnCount += addedCount;
  }

  /// Counts a line with `problem`, and adds a warning for it.
  public void addProblem(Path file, long lineNumber, LineProblem problem, String reason) {
    lineCountsByProblem.put(problem, getLineCount(problem) + 1);
    if (warnings.size() < MAX_WARNINGS) {
      String action =
          switch (problem) {
            case MALFORMED -> "skipped: ";
            case INCOMPLETE -> "left for the next capture, as it may be incomplete: ";
            case OVERSIZED -> "";
          };
      warnings.add(file + ", line " + lineNumber + ": " + action + reason + ".");
    }
  }

  void addDeferredSession(Path file, Path startDirectory) {
    if (warnings.size() < MAX_WARNINGS) {
      warnings.add(
          file
              + ": deferred until "
              + startDirectory
              + " contains the session's repository again. To capture it now, name the file and"
              + " give --project DIR.");
    }
  }

  /// Returns the number of files read.
  public long getFileCount() {
    return fileCount;
  }

  /// Returns the number of turns that were new to the journal.
  public long getTurnCount() {
    return turnCount;
  }

  /// Returns the number of lines with `problem`.
  public long getLineCount(LineProblem problem) {
    return lineCountsByProblem.getOrDefault(problem, 0L);
  }

  /// Returns the first warnings, each of which names its file.
  public List<String> getWarnings() {
    return List.copyOf(warnings);
  }
}
