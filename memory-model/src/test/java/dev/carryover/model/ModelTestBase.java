package dev.carryover.model;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Handoff;
import dev.carryover.Journal.Effort;
import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.Stats;
import dev.carryover.Status;
import dev.carryover.Turn;
import dev.carryover.model.LanguageModel.Answer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/// Runs the extractor in the real engine on SQLite. Only the model is mocked.
abstract class ModelTestBase {
  static final String EMPTY_RESPONSE = "{\"memories\":[]}";

  @TempDir Path directory;
  final List<String> modelInputs = new ArrayList<>();
  String response = EMPTY_RESPONSE;
  Instant now = Instant.parse("2030-03-04T09:00:00Z");
  ProjectMemory project;

  Carryover carryover;
  private int sessionCount;
  private int turnCount;

  @BeforeEach
  void openCarryover() {
    carryover = addExtractors(createBuilder(), ModelLimits.DEFAULT).build();
    project = carryover.project("shop");
  }

  @AfterEach
  void closeCarryover() {
    carryover.close();
  }

  void reopenCarryover(ModelLimits limits) {
    carryover.close();
    carryover = addExtractors(createBuilder(), limits).build();
    project = carryover.project("shop");
  }

  Carryover.Builder createBuilder() {
    InstantSource instantSource = () -> now;
    return Carryover.builder()
        .store("sqlite", Map.of("path", directory.resolve("memory.db").toString()))
        .clock(instantSource.withZone(ZoneOffset.UTC));
  }

  Carryover.Builder addExtractors(Carryover.Builder builder, ModelLimits limits) {
    LanguageModel model =
        question -> {
          modelInputs.add(question.input());
          return new Answer(response, 100, 20);
        };
    return builder.extractor("model", new ModelExtractor(model, limits));
  }

  /// Continues in a new session of a new project.
  void startProject() {
    startSession();
    project = carryover.project("project-" + sessionCount);
  }

  void startSession() {
    sessionCount++;
  }

  String getSessionId() {
    return "s" + sessionCount;
  }

  void appendTurn(Turn.Act act, String text) {
    appendTurn(act, text, "");
  }

  void appendTurn(Turn.Act act, String text, String detail) {
    now = now.plusSeconds(1);
    Turn turn = Turn.of(getSessionId(), "t" + turnCount++, now, act, text).withText(text, detail);
    project.journal().append(List.of(turn));
  }

  static ObjectNode createMemoryNode(String turnId, String kind, String text) {
    return Json.createObject().put("from", turnId).put("kind", kind).put("text", text);
  }

  static ObjectNode createResult(ObjectNode... memoryNodes) {
    ObjectNode result = Json.createObject();
    result.putArray("memories").addAll(List.of(memoryNodes));
    return result;
  }

  static ObjectNode createClosingResult(String memoryId, String turnId) {
    ObjectNode result = createResult();
    result.putArray("closes").addObject().put("id", memoryId).put("from", turnId);
    return result;
  }

  /// Extracts the pending turns, with `result` as the model's response.
  void learnResult(ObjectNode result) {
    response = result.toString();
    project.journal().learn(Effort.IMMEDIATE);
  }

  void learnMemories(ObjectNode... memoryNodes) {
    learnResult(createResult(memoryNodes));
  }

  List<Memory> listMemories(Status status) {
    return project.getMemories().list(Filter.ALL.withStatuses(status), 0, 100);
  }

  List<String> listMemoryTexts(Status status) {
    return listMemories(status).stream().map(Memory::text).toList();
  }

  Handoff getHandoff() {
    return project.journal().listSessions(0, 1).getFirst().handoff();
  }

  Stats.ExtractorStatus getExtractorStatus() {
    return Objects.requireNonNull(project.getStats().extractors().get("model"));
  }
}
