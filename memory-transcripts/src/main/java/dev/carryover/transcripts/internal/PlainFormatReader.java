package dev.carryover.transcripts.internal;

import dev.carryover.Turn.Act;
import dev.carryover.transcripts.format.InvalidRecordException;
import dev.carryover.transcripts.format.TranscriptFormat;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/// Reads the plain format, for tools that have no adapter. The fields `id`, `session`, `time`,
/// `role` and `text` are required; `speaker` and `cwd` are optional.
public final class PlainFormatReader extends LineReader {
  /// The plain format.
  public static final TranscriptFormat FORMAT =
      new JsonLinesFormat("chat", FieldSelector.of("*"), file -> new PlainFormatReader());

  private PlainFormatReader() {}

  @Override
  protected boolean matchesRecord(JsonObject record) {
    JsonObject turn = normalizeFieldNames(record);
    return turn.hasValue("role") && turn.hasValue("text");
  }

  @Override
  protected void readRecord(JsonObject record, TurnEmitter emitter) {
    JsonObject turn = normalizeFieldNames(record);
    Act act =
        switch (turn.getString("role").strip().toLowerCase(Locale.ROOT)) {
          case "user" -> Act.PROMPT;
          case "assistant" -> Act.REPLY;
          default -> throw new InvalidRecordException("the role must be \"user\" or \"assistant\"");
        };
    if (turn.getString("text").isEmpty() && !turn.hasStringValue("text", "")) {
      throw new InvalidRecordException("the field \"text\" is missing or is not a string");
    }
    emitter
        .setSession(turn.getString("session").strip(), turn.getString("cwd").strip(), "")
        .setTimestamp(turn.getString("time").strip())
        .setSpeaker(turn.getString("speaker").strip())
        .emitMessage(turn.getString("id").strip(), act, turn.getString("text"));
  }

  private static JsonObject normalizeFieldNames(JsonObject record) {
    Map<String, Object> values = new HashMap<>();
    record
        .toMap()
        .forEach(
            (name, value) -> values.put(name.toString().strip().toLowerCase(Locale.ROOT), value));
    return new JsonObject(values);
  }
}
