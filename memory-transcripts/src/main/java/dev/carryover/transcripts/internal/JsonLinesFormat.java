package dev.carryover.transcripts.internal;

import dev.carryover.io.Json;
import dev.carryover.transcripts.format.InvalidRecordException;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.format.TranscriptSink;
import dev.carryover.transcripts.format.TranscriptSink.LineProblem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/// An append-only format with one JSON object per line. Reading resumes at the committed position.
public final class JsonLinesFormat implements TranscriptFormat {
  private static final int MAX_DETECTION_LINES = 200;

  private final String agentName;
  private final FieldSelector selector;
  private final Function<Path, LineReader> readerFactory;

  /// Creates a format.
  ///
  /// @param agentName the agent name that is stored with each turn
  /// @param selector the fields that the readers use
  /// @param readerFactory creates a reader for each file
  public JsonLinesFormat(
      String agentName, FieldSelector selector, Function<Path, LineReader> readerFactory) {
    this.agentName = agentName;
    this.selector = selector;
    this.readerFactory = readerFactory;
  }

  @Override
  public boolean matchesFile(Path file) throws IOException {
    LineReader reader = readerFactory.apply(file);
    try (FileChannel channel = FileChannel.open(file)) {
      LineScanner scanner = new LineScanner(channel, 0, channel.size());
      boolean[] matched = {false};
      for (int lineIndex = 0;
          lineIndex < MAX_DETECTION_LINES && !matched[0] && scanner.nextLine();
          lineIndex++) {
        parseLine(scanner, record -> matched[0] |= reader.matchesRecord(record));
      }
      return matched[0];
    }
  }

  @Override
  public Optional<SessionHeader> readHeader(Path file) throws IOException {
    LineReader reader = readerFactory.apply(file);
    TurnEmitter discardingEmitter = new TurnEmitter(agentName, (_, _) -> {});
    try (FileChannel channel = FileChannel.open(file)) {
      LineScanner scanner = new LineScanner(channel, 0, channel.size());
      while (discardingEmitter.getHeader().isEmpty() && scanner.nextLine()) {
        parseLine(scanner, record -> reader.readRecord(record, discardingEmitter));
      }
    }
    return discardingEmitter.getHeader();
  }

  @Override
  public void readTurns(Path file, String position, TranscriptSink sink) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      ReadPosition startPosition = ReadPosition.parse(position, channel);
      long size = channel.size();
      if (startPosition.offset() >= size) {
        return;
      }
      LineReader reader = restoreReader(file, channel, startPosition);
      TurnEmitter emitter = TurnEmitter.of(agentName, sink);
      Consumer<JsonObject> recordConsumer = record -> reader.readRecord(record, emitter);
      LineScanner scanner = new LineScanner(channel, startPosition.offset(), size);
      long lineCount = startPosition.lineCount();
      boolean hasLine = scanner.nextLine();
      for (; hasLine && scanner.hasLineBreak(); hasLine = scanner.nextLine()) {
        lineCount++;
        reader.setLineOffset(scanner.getLineStart());
        Optional<String> failure = parseLine(scanner, recordConsumer);
        if (failure.isPresent()) {
          sink.reportProblem(lineCount, LineProblem.MALFORMED, failure.get());
        } else if (scanner.isOversized()) {
          sink.reportProblem(
              lineCount, LineProblem.OVERSIZED, "values over 1 MB, such as images, were truncated");
        }
        if (sink.shouldCommit(scanner.getNextLineStart())
            && !sink.commitPosition(
                serializePosition(channel, scanner.getNextLineStart(), lineCount, reader))) {
          return;
        }
      }
      // A final line without a line break is used if it parses, but the cursor stays before it.
      String endPosition = serializePosition(channel, scanner.getLineStart(), lineCount, reader);
      Optional<String> failure = hasLine ? parseLine(scanner, recordConsumer) : Optional.empty();
      if (failure.isPresent()) {
        sink.reportProblem(lineCount + 1, LineProblem.INCOMPLETE, failure.get());
      }
      sink.commitPosition(endPosition);
    }
  }

  private static String serializePosition(
      FileChannel channel, long offset, long lineCount, LineReader reader) throws IOException {
    return new ReadPosition(offset, lineCount, reader.getRetainedLineOffsets()).serialize(channel);
  }

  private LineReader restoreReader(Path file, FileChannel channel, ReadPosition startPosition)
      throws IOException {
    LineReader reader = readerFactory.apply(file);
    TurnEmitter discardingEmitter = new TurnEmitter(agentName, (_, _) -> {});
    for (long offset : startPosition.retainedLineOffsets()) {
      LineScanner scanner = new LineScanner(channel, offset, startPosition.offset());
      if (scanner.nextLine()) {
        reader.setLineOffset(offset);
        parseLine(scanner, record -> reader.readRecord(record, discardingEmitter));
      }
    }
    return reader;
  }

  /// Passes the current line's record to `recordConsumer`, unless its type is excluded. Returns the
  /// reason if the line is invalid.
  private Optional<String> parseLine(LineScanner scanner, Consumer<JsonObject> recordConsumer)
      throws IOException {
    try (JsonParser parser = scanner.createParser()) {
      while (parser.nextToken() != null) {
        Optional<JsonObject> record = selector.readObject(parser);
        if (record.isEmpty()) {
          break;
        }
        recordConsumer.accept(record.get());
      }
      return Optional.empty();
    } catch (JacksonException e) {
      Json.rethrowReadFailure(e);
      return Optional.of("the line is not one complete JSON object in UTF-8");
    } catch (InvalidRecordException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
