package dev.carryover.cli.capture;

import dev.carryover.MemoryException;
import dev.carryover.StoreException;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.registry.Agents;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.internal.capture.AsyncBatchWriter;
import dev.carryover.transcripts.internal.capture.CaptureRun;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Captures every agent's existing transcripts on this machine.
public final class Backfill {
  /// Receives the progress of a backfill.
  public interface ProgressListener {
    /// Reports that `bytesRead` of `totalBytes` have been read.
    void reportProgress(long bytesRead, long totalBytes);

    /// Reports why a file could not be read.
    void reportFailure(String message);
  }

  private record TranscriptFile(Agent agent, Path file, long sizeBytes, long lastModifiedMillis) {}

  private static final String COMPRESSED_SUFFIX = ".zst";

  private final CarryoverHome home;
  private final List<Path> compressedFiles = new ArrayList<>();
  private final List<TranscriptFile> transcripts = new ArrayList<>();
  private long completedBytes;

  /// Lists the transcripts, oldest first, so that a session is read before a fork that copies it.
  public Backfill(CarryoverHome home) {
    this.home = home;
    for (Agent agent : Agents.getAll()) {
      for (Path path : agent.getTranscripts(home).listFiles()) {
        File file = path.toFile();
        if (!file.getName().endsWith(COMPRESSED_SUFFIX)) {
          transcripts.add(new TranscriptFile(agent, path, file.length(), file.lastModified()));
        } else if (!hasDecompressedCopy(file)) {
          compressedFiles.add(path);
        }
      }
    }
    transcripts.sort(Comparator.comparingLong(TranscriptFile::lastModifiedMillis));
  }

  private static boolean hasDecompressedCopy(File file) {
    String path = file.getPath();
    return new File(path.substring(0, path.length() - COMPRESSED_SUFFIX.length())).exists();
  }

  /// Returns the number of transcript files.
  public int getTranscriptCount() {
    return transcripts.size();
  }

  /// Omits the transcripts whose start directory is unknown or fails `filter`.
  public void retainByStartDirectory(Predicate<Path> filter) {
    transcripts.removeIf(transcript ->
        readHeader(transcript)
            .map(header -> Path.of(header.startDirectory()))
            .filter(filter)
            .isEmpty());
  }

  /// Returns empty if the file is unreadable, which its capture reports.
  private Optional<SessionHeader> readHeader(TranscriptFile transcript) {
    try {
      return transcript.agent().getTranscripts(home).getFormat().readHeader(transcript.file());
    } catch (IOException | MemoryException _) {
      return Optional.empty();
    }
  }

  private boolean isIdentifiedOnlyByRemote(TranscriptFile transcript) {
    return readHeader(transcript)
        .filter(
            header -> !header.remoteUrl().isEmpty() && !new File(header.startDirectory()).exists())
        .isPresent();
  }

  /// Reads every transcript. An unreadable file is reported and skipped; a store failure ends the
  /// run.
  public void captureAll(CaptureRun capture, ProgressListener listener) {
    if (!compressedFiles.isEmpty()) {
      listener.reportFailure(
          "Skipped %s compressed transcript(s), such as %s. Decompress them with `zstd -d`, and"
                  .formatted(compressedFiles.size(), compressedFiles.getFirst())
              + " run `carryover capture --all` again.");
    }
    // The other sessions register their projects first, so that the settings of those apply.
    Map<Boolean, List<TranscriptFile>> groups =
        transcripts.stream().collect(Collectors.partitioningBy(this::isIdentifiedOnlyByRemote));
    captureFiles(groups.getOrDefault(false, List.of()), capture, listener);
    captureFiles(groups.getOrDefault(true, List.of()), capture, listener);
  }

  private void captureFiles(
      List<TranscriptFile> files, CaptureRun capture, ProgressListener listener) {
    long totalBytes = transcripts.stream().mapToLong(TranscriptFile::sizeBytes).sum();
    try (AsyncBatchWriter writer = new AsyncBatchWriter(capture::storeBatch)) {
      for (TranscriptFile transcript : files) {
        long previousBytes = completedBytes;
        try {
          capture.captureTranscript(
              transcript.file(),
              transcript.agent().getTranscripts(home).getFormat(),
              Optional.empty(),
              writer::addBatch,
              bytesRead -> listener.reportProgress(previousBytes + bytesRead, totalBytes));
        } catch (MemoryException e) {
          if (writer.hasFailed() || e instanceof StoreException) {
            throw e;
          }
          listener.reportFailure(String.valueOf(e.getMessage()));
        }
        completedBytes += transcript.sizeBytes();
      }
    }
  }
}
