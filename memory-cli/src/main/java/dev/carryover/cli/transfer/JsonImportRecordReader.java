package dev.carryover.cli.transfer;

import dev.carryover.EnumLabels;
import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.Triggers;
import dev.carryover.io.BadInputException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Passes the objects of one JSON file to the [ImportBuffer]: the records of an export, or
/// user-written memories.
final class JsonImportRecordReader {
  private static final Map<String, ExportRecords.RecordType> TYPES_BY_LABEL =
      Stream.of(ExportRecords.RecordType.values())
          .collect(Collectors.toMap(EnumLabels::of, type -> type));

  private final ImportBuffer buffer;
  private final ImportProjectSelector projectSelector;
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private Optional<ProjectMemory> project;
  private boolean containsAllProjects;
  private boolean awaitingEndRecord;

  JsonImportRecordReader(ImportBuffer buffer, ImportProjectSelector projectSelector) {
    this.buffer = buffer;
    this.projectSelector = projectSelector;
    project = projectSelector.getCurrentProject();
  }

  void readRecord(StrictJsonObject record, InputLocation location) {
    Optional<ExportRecords.RecordType> type = findRecordType(record);
    if (type.equals(Optional.of(ExportRecords.RecordType.EXPORT))) {
      readHeader(record);
      return;
    }
    Runnable storeAction;
    try {
      storeAction =
          type.isPresent()
              ? parseExportRecord(type.get(), record, location)
              : parseUserWrittenMemory(record, location);
    } catch (BadInputException | IllegalArgumentException e) {
      buffer.getReport().addSkippedItem(location, String.valueOf(e.getMessage()));
      return;
    }
    storeAction.run();
  }

  /// Reports a failure if the file is an export without its end record.
  void finishFile(InputLocation location) {
    if (awaitingEndRecord) {
      buffer
          .getReport()
          .addFailure(
              location,
              "The export is truncated: it has no end record. The preceding records were read.");
    }
  }

  private static Optional<ExportRecords.RecordType> findRecordType(StrictJsonObject record) {
    try {
      return record.findString("record").map(TYPES_BY_LABEL::get);
    } catch (BadInputException e) {
      return Optional.empty(); // Another tool's field with the same name.
    }
  }

  private void readHeader(StrictJsonObject record) {
    if (record.getNumber("format", ExportRecords.FORMAT_VERSION) > ExportRecords.FORMAT_VERSION) {
      throw new BadInputException(
          "The export has format %s, but this Carryover supports formats up to %s. Upgrade to read it."
              .formatted(record.getRawString("format"), ExportRecords.FORMAT_VERSION));
    }
    containsAllProjects = record.getBoolean("all");
    if (containsAllProjects && projectSelector.isProjectSpecified()) {
      throw new BadInputException(
          "The export contains all projects. Omit --project; use --map NAME=DIR to relocate a project.");
    }
    // Until a record names the project, nothing may be stored.
    project = containsAllProjects ? Optional.empty() : projectSelector.getCurrentProject();
    awaitingEndRecord = true;
  }

  private Runnable parseExportRecord(
      ExportRecords.RecordType type, StrictJsonObject record, InputLocation location) {
    return switch (type) {
      case EXPORT, END -> () -> awaitingEndRecord = false;
      case PROJECT -> {
        String id = record.requireString("id");
        String name = record.getRawString("name");
        boolean disabled = record.getBoolean("off");
        yield () -> {
          project = containsAllProjects ? projectSelector.selectExportedProject(id, name) : project;
          project
              .filter(target ->
                  disabled && (containsAllProjects || target.getProject().id().equals(id)))
              .ifPresent(buffer::disableAfterImport);
        };
      }
      case STATE -> createStoreAction(ExportRecords.parseState(record), buffer::addState, location);
      case TURN -> createStoreAction(ExportRecords.parseTurn(record), buffer::addTurn, location);
      case SESSION ->
          createStoreAction(ExportRecords.parseSession(record), buffer::addSession, location);
      case MEMORY ->
          createStoreAction(
              ExportRecords.parseExportedMemory(
                  record.getRawString("text"), record, buffer::classifyKind),
              location);
    };
  }

  private Runnable parseUserWrittenMemory(StrictJsonObject record, InputLocation location) {
    if (record.hasField("role") || record.hasField("sessionid")) {
      throw new BadInputException(
          "The object has a \"role\" or \"sessionId\" field, so it is a transcript record. Use `carryover capture`.");
    }
    Triggers.requireValid("paths", record.getStringList("paths"));
    return createStoreAction(
        ExportRecords.parseBasicMemory(
                record.requireString("text"), record, now, buffer::classifyKind)
            .build(),
        location);
  }

  private Runnable createStoreAction(Memory memory, InputLocation location) {
    return createStoreAction(
        memory, parsedMemory -> buffer.addMemory(parsedMemory, location), location);
  }

  private <T> Runnable createStoreAction(T value, Consumer<T> sink, InputLocation location) {
    if (project.isEmpty()) {
      throw new BadInputException("No project record precedes this record.");
    }
    return () -> {
      buffer.switchProject(project, location);
      sink.accept(value);
    };
  }
}
