package dev.carryover.transcripts;

import static dev.carryover.transcripts.TranscriptFixtures.TRANSCRIPTS;
import static dev.carryover.transcripts.TranscriptFixtures.appendToFile;
import static dev.carryover.transcripts.TranscriptFixtures.createRecord;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Journal;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Turn;
import dev.carryover.transcripts.Transcripts.CaptureResult;
import dev.carryover.transcripts.Transcripts.ReadResult;
import dev.carryover.transcripts.format.AgentTranscripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Uses only the module's public API.
class TranscriptsTest {
  @TempDir Path directory;

  private Path appendPrompt(String text) throws IOException {
    return appendToFile(
        directory.resolve(".claude/projects/shop/one.jsonl"),
        createRecord("user", "one", Files.createDirectories(directory.resolve("shop")), text));
  }

  /// The sample in docs/library-modules.md.
  private static void captureAllAgents(
      Carryover engine, Map<String, String> environment, Path workingDirectory) {
    Transcripts transcripts = Transcripts.of(environment, workingDirectory);
    for (AgentTranscripts agent : transcripts.listAgents()) {
      for (Path file : agent.listFiles()) {
        CaptureResult result = transcripts.captureFile(engine, file);
        result.projects().forEach(project -> project.journal().learn(Journal.Effort.BACKGROUND));
      }
    }
  }

  @Test
  void sampleLearnsRuleFromTranscriptUnderHomeVariable() throws IOException {
    appendPrompt("Always use pnpm here, never npm.");
    try (Carryover engine = Carryover.open(directory.resolve("memory.db"))) {
      captureAllAgents(engine, Map.of("HOME", directory.toString()), directory);

      assertThat(engine.project(directory.resolve("shop")).getMemories().list(Filter.LIVE, 0, 10))
          .map(Memory::text)
          .containsExactly("Always use pnpm here, never npm.");
    }
  }

  @Test
  void readTurnsResumesAtPositionAndReportsMalformedLine() throws IOException {
    Path file = appendPrompt("first");
    List<Turn> turns = new ArrayList<>();
    String position = TRANSCRIPTS.readTurns(file, "", turns::add).position();
    appendToFile(file, "{broken\n");
    appendPrompt("second");

    ReadResult result = TRANSCRIPTS.readTurns(file, position, turns::add);

    assertThat(result.warnings()).singleElement().asString().contains("line 2: skipped");
    assertThat(TRANSCRIPTS.readTurns(file, result.position(), turns::add).position())
        .isEqualTo(result.position());
    assertThat(turns).map(Turn::text).containsExactly("first", "second");
  }

  @Test
  void captureFileStoresNewTurnsInProjectOfSessionOrInNamedProject() throws IOException {
    Path file = appendPrompt("first");
    try (Carryover engine = Carryover.open(directory.resolve("memory.db"))) {
      TRANSCRIPTS.captureFile(engine, file);
      appendPrompt("second");
      Path otherProject = Files.createDirectory(directory.resolve("warehouse"));

      CaptureResult resumed = TRANSCRIPTS.captureFile(engine, file);
      appendPrompt("third");
      CaptureResult redirected = TRANSCRIPTS.captureFile(engine, file, otherProject);

      assertThat(resumed.turnCount()).isEqualTo(1);
      assertThat(resumed.projects())
          .map(project -> project.getProject().name())
          .containsExactly("shop");
      assertThat(redirected.projects())
          .map(project -> project.getProject().name())
          .containsExactly("warehouse");
    }
  }

  @Test
  void readTurnsThrowsWhenFormatIsUnknown() throws IOException {
    Path file = Files.writeString(directory.resolve("notes.txt"), "Not a transcript\n");

    assertThatThrownBy(() -> TRANSCRIPTS.readTurns(file, "", _ -> {}))
        .isInstanceOf(MemoryException.class)
        .hasMessageContaining(file + " is neither");
  }
}
