package dev.carryover.cli.transfer;

import dev.carryover.DataTransfer;
import dev.carryover.EnumLabels;
import dev.carryover.Handoff;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Origin;
import dev.carryover.Scope;
import dev.carryover.Session;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.Turn;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/// Converts to and from the lines of a JSONL export. The field `record` specifies a line's type; a
/// line without it is a user-written memory.
final class ExportRecords {
  /// Increment this when an older Carryover would lose data in reading an export.
  static final int FORMAT_VERSION = 2;

  /// The values of the field `record`.
  enum RecordType {
    EXPORT,
    PROJECT,
    STATE,
    MEMORY,
    TURN,
    SESSION,
    END
  }

  private ExportRecords() {}

  static Map<String, Object> createRecord(RecordType type, Map<String, Object> fields) {
    Map<String, Object> record = new LinkedHashMap<>();
    record.put("record", type);
    record.putAll(fields);
    return record;
  }

  static Map<String, Object> toRecord(DataTransfer.StateRecord state) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("space", state.namespace());
    fields.put("key", state.key());
    fields.put("value", state.value());
    return createRecord(RecordType.STATE, fields);
  }

  static Map<String, Object> toRecord(Turn turn) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("agent", turn.agent());
    fields.put("session", turn.session());
    fields.put("id", turn.id());
    fields.put("identity", turn.idScope());
    fields.put("time", turn.time());
    fields.put("role", turn.role());
    fields.put("act", turn.act());
    fields.put("text", turn.text());
    fields.put("detail", turn.detail());
    fields.put("speaker", turn.speaker());
    fields.put("branch", turn.branch());
    return createRecord(RecordType.TURN, fields);
  }

  static DataTransfer.StateRecord parseState(StrictJsonObject record) {
    return new DataTransfer.StateRecord(
        record.requireString("space"), record.getRawString("key"), record.getRawString("value"));
  }

  static Turn parseTurn(StrictJsonObject record) {
    return Turn.builder(
            record.getRawString("session"),
            record.getRawString("id"),
            requireInstant(record, "time"),
            record
                .findEnum("act", Turn.Act.class)
                .orElseThrow(() -> StrictJsonObject.createMissingFieldError("act")),
            record.getRawString("text"))
        .agent(record.getRawString("agent"))
        .idScope(record.findEnum("identity", Turn.IdScope.class).orElse(Turn.IdScope.SESSION))
        .detail(record.getRawString("detail"))
        .speaker(record.getRawString("speaker"))
        .branch(record.getRawString("branch"))
        .build();
  }

  static Session parseSession(StrictJsonObject record) {
    return new Session(
        record.getRawString("id"),
        record.getRawString("agent"),
        requireInstant(record, "started"),
        requireInstant(record, "last"),
        record.getRawString("branch"),
        (int) record.getNumber("prompts", 0),
        new Handoff(
            record.getRawString("task"),
            record.getRawString("latest"),
            record.getRawString("stopped"),
            record.getStringList("todos"),
            record.getStringList("files"),
            record.getRawString("next_step"),
            record.getStringList("commands"),
            record.getRawString("title"),
            record.getRawString("summary")));
  }

  /// Parses the fields that a user-written memory may have. `defaultTime` applies if there is no
  /// `time` field.
  static Memory.Builder parseBasicMemory(
      String text,
      StrictJsonObject fields,
      Instant defaultTime,
      Function<String, Kind> classifier) {
    return TriggerFields.parseTriggers(
            fields, Memory.builder(text, fields.findInstant("time").orElse(defaultTime)))
        .origin(Origin.IMPORT)
        .kind(fields.findEnum("kind", Kind.class).orElseGet(() -> classifier.apply(text)))
        .scope(fields.findEnum("scope", Scope.class).orElse(Scope.PROJECT))
        .status(fields.findEnum("status", Status.class).orElse(Status.ACTIVE))
        .pinned(fields.getBoolean("pinned"))
        .tags(fields.getStringList("tags"))
        .until(fields.findDeadline("until"));
  }

  /// Parses all fields of an exported memory.
  static Memory parseExportedMemory(
      String text, StrictJsonObject fields, Function<String, Kind> classifier) {
    Instant time = requireInstant(fields, "time");
    Memory.Builder memory =
        parseBasicMemory(text, fields, time, classifier)
            .id(fields.getRawString("id"))
            .origin(fields.findEnum("origin", Origin.class).orElse(Origin.IMPORT))
            .confidence(fields.getNumber("confidence", 1))
            .confirmed(
                fields.findInstant("confirmed").orElse(time),
                (int) fields.getNumber("confirmations", 0))
            .sources(
                fields.getObjectList("sources").stream().map(ExportRecords::parseSource).toList());
    fields
        .findInstant("used")
        .ifPresent(lastUsed -> memory.used(lastUsed, (int) fields.getNumber("uses", 1)));
    StrictJsonObject marks = fields.getObject("marks");
    for (Mark mark : Mark.values()) {
      if (marks.hasField(EnumLabels.of(mark))) {
        memory.mark(mark, marks.getRawString(EnumLabels.of(mark)));
      }
    }
    return memory.build();
  }

  private static Source parseSource(StrictJsonObject source) {
    return new Source(
        source.getRawString("agent"),
        source.getRawString("session"),
        source.getRawString("turn"),
        source.getRawString("quote"));
  }

  private static Instant requireInstant(StrictJsonObject fields, String name) {
    return fields
        .findInstant(name)
        .orElseThrow(() -> StrictJsonObject.createMissingFieldError(name));
  }
}
