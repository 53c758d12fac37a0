package dev.carryover.transcripts.internal.opencode;

import dev.carryover.io.Json;
import dev.carryover.transcripts.format.InvalidRecordException;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.format.TranscriptSink;
import dev.carryover.transcripts.internal.FieldSelector;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.TruncatingJsonInputStream;
import dev.carryover.transcripts.internal.TurnEmitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/// Reads the output of `opencode export`, and delegates a database to [OpenCodeDatabase].
final class OpenCodeFormat implements TranscriptFormat {
  private static final FieldSelector SESSION_SELECTOR =
      FieldSelector.of(OpenCodeMessageReader.SESSION_FIELDS);
  private static final FieldSelector MESSAGE_SELECTOR =
      FieldSelector.of(
          prefixFieldPaths("info.", OpenCodeMessageReader.INFO_FIELDS)
              + " "
              + prefixFieldPaths("parts.", OpenCodeMessageReader.PART_FIELDS));

  private static String prefixFieldPaths(String prefix, String paths) {
    return prefix + paths.replaceAll("\\s+", " " + prefix);
  }

  @Override
  public boolean matchesFile(Path file) throws IOException {
    if (OpenCodeDatabase.isSqlite(file)) {
      return OpenCodeDatabase.hasOpenCodeSchema(file);
    }
    try (JsonParser parser = createParser(file)) {
      return seekTopLevelField(parser, "info")
          && SESSION_SELECTOR.readObject(parser).orElseThrow().hasValue("directory");
    } catch (JacksonException e) {
      Json.rethrowReadFailure(e);
      return false;
    }
  }

  @Override
  public void readTurns(Path file, String position, TranscriptSink sink) throws IOException {
    if (OpenCodeDatabase.isSqlite(file)) {
      OpenCodeDatabase.readTurns(file, position, sink);
      return;
    }
    try (JsonParser headerParser = createParser(file);
        JsonParser parser = createParser(file)) {
      seekTopLevelField(headerParser, "info");
      JsonObject session = SESSION_SELECTOR.readObject(headerParser).orElseThrow();
      if (!session.hasValue("parentID") && seekTopLevelField(parser, "messages")) {
        readMessages(session, parser, sink);
      }
    } catch (JacksonException e) {
      Json.rethrowReadFailure(e);
      long lineNumber = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      sink.reportProblem(
          lineNumber,
          TranscriptSink.LineProblem.MALFORMED,
          "the export is truncated or corrupt from this line on; export the session again");
    }
    sink.commitPosition("");
  }

  private static void readMessages(JsonObject session, JsonParser parser, TranscriptSink sink)
      throws IOException {
    TurnEmitter emitter =
        TurnEmitter.of(OpenCodeTranscripts.AGENT_NAME, sink)
            .setSession(session.getString("id"), session.getString("directory"), "");
    OpenCodeMessageReader reader = new OpenCodeMessageReader(session, emitter);
    while (parser.nextToken() == JsonToken.START_OBJECT) {
      long lineNumber = parser.currentLocation().getLineNr();
      int depth = parser.streamReadContext().getNestingDepth();
      try {
        reader.readMessage(MESSAGE_SELECTOR.readObject(parser).orElseThrow());
      } catch (InvalidRecordException e) {
        sink.reportProblem(
            lineNumber, TranscriptSink.LineProblem.MALFORMED, String.valueOf(e.getMessage()));
        while (parser.streamReadContext().getNestingDepth() >= depth) {
          parser.nextToken();
        }
      }
      if (sink.shouldCommit(parser.currentLocation().getByteOffset()) && !sink.commitPosition("")) {
        return;
      }
    }
  }

  private static JsonParser createParser(Path file) throws IOException {
    return Json.createParser(new TruncatingJsonInputStream(Files.newInputStream(file)));
  }

  /// Advances `parser` to the value of `fieldName`, and returns false if the field is absent.
  private static boolean seekTopLevelField(JsonParser parser, String fieldName) {
    if (parser.nextToken() == JsonToken.START_OBJECT) {
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        parser.nextToken();
        if (name.equals(fieldName)) {
          return true;
        }
        parser.skipChildren();
      }
    }
    return false;
  }
}
