package dev.carryover.cli.transfer;

import dev.carryover.cli.io.Printer;
import dev.carryover.io.Json;
import dev.carryover.io.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/// Splits a file into JSON objects. JSON Lines are streamed, and an invalid line is skipped. An
/// array or indented objects are loaded completely, and read up to the first syntax error.
final class JsonFileReader {
  static final int MAX_LINE_BYTES = 8 << 20;
  private static final int MAX_DEPTH = 64;
  private static final int MAX_TOKENS = 500_000;

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxTokenCount(MAX_TOKENS)
                  .build())
          .build();

  private static final Pattern DOCUMENT_START = Pattern.compile("\\s*+(\\[|\\{[ \\t]*+[\\r\\n])");

  private final Path file;
  private final ImportReport report;
  private final JsonImportRecordReader recordReader;
  private final ByteArrayOutputStream lineBuffer = new ByteArrayOutputStream();
  private long lineNumber = 1;

  JsonFileReader(Path file, ImportReport report, JsonImportRecordReader recordReader) {
    this.file = file;
    this.report = report;
    this.recordReader = recordReader;
  }

  /// Reads `in`, which begins with `head` after any byte order mark.
  void readStream(InputStream in, String head) throws IOException {
    if (head.isEmpty()) {
      report.addSkippedItem(new InputLocation(file, 0), "The file is empty.");
    } else if (DOCUMENT_START.matcher(head).lookingAt()) {
      try {
        parseObjects(
            FACTORY.createParser(ObjectReadContext.empty(), TextFiles.readText(in, file)), 0);
      } catch (JacksonException e) {
        int errorLine = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
        report.addFailure(
            new InputLocation(file, errorLine),
            describeError(e) + " The rest of the file was not read.");
      }
    } else {
      readLines(in);
    }
    recordReader.finishFile(new InputLocation(file, 0));
  }

  private void readLines(InputStream in) throws IOException {
    byte[] block = new byte[1 << 16];
    for (int size = in.read(block); size >= 0; size = in.read(block)) {
      int start = 0;
      for (int i = 0; i < size; i++) {
        if (block[i] == '\n') {
          appendToLine(block, start, i);
          parseBufferedLine();
          start = i + 1;
        }
      }
      appendToLine(block, start, size);
    }
    parseBufferedLine();
  }

  private void appendToLine(byte[] block, int start, int end) {
    if (lineBuffer.size() <= MAX_LINE_BYTES) {
      lineBuffer.write(block, start, end - start);
    }
  }

  private void parseBufferedLine() throws IOException {
    InputLocation location = new InputLocation(file, lineNumber);
    if (lineBuffer.size() > MAX_LINE_BYTES) {
      report.addSkippedItem(location, "The line is longer than " + (MAX_LINE_BYTES >> 20) + " MB.");
    } else {
      try {
        parseObjects(
            FACTORY.createParser(ObjectReadContext.empty(), lineBuffer.toByteArray()), lineNumber);
      } catch (JacksonException e) {
        report.addSkippedItem(location, describeError(e));
      }
    }
    lineBuffer.reset();
    lineNumber++;
  }

  /// Passes each object to the record reader, including the elements of an array. If
  /// `fixedLineNumber` is 0, the parser's line numbers are reported.
  private void parseObjects(JsonParser parser, long fixedLineNumber) throws IOException {
    try (parser) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
          long objectLine =
              fixedLineNumber > 0 ? fixedLineNumber : parser.currentTokenLocation().getLineNr();
          recordReader.readRecord(
              new StrictJsonObject(Json.parseObject(parser)), new InputLocation(file, objectLine));
        }
      }
    }
  }

  private static String describeError(JacksonException e) {
    if (e instanceof StreamConstraintsException) {
      return "The JSON value is too large: the limits are %d levels and %s values."
          .formatted(MAX_DEPTH, Printer.formatNumber(MAX_TOKENS));
    }
    String reason = e instanceof JacksonIOException ? "" : Json.describeSyntaxError(e);
    return reason.isEmpty() || reason.contains("UTF-8")
        ? "The input is not UTF-8 text. Save the file as UTF-8."
        : "The input is not a JSON object. " + reason;
  }
}
