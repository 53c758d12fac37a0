package dev.carryover.bench.speed;

import dev.carryover.Carryover;
import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Compares `recall --all-projects` with a plain `recall`, as the number of projects grows.
final class AllProjectsBenchmark {
  private static final List<Integer> PROJECT_COUNTS = List.of(100, 200, 400);
  private static final int MEMORIES_PER_PROJECT = 100;
  private static final int TURNS_PER_PROJECT = 200;
  private static final int TURNS_PER_SESSION = 50;
  private static final int WARMUP_COUNT = 2;
  private static final int RUN_COUNT = 11;

  private final TextGenerator textGenerator = new TextGenerator(4);

  void measureRecall(Path command) throws IOException {
    List<String> queries =
        Stream.generate(this::generateQuery).limit(WARMUP_COUNT + RUN_COUNT).toList();
    try (CommandHarness harness = new CommandHarness(command)) {
      int storedCount = 0;
      for (int projectCount : PROJECT_COUNTS) {
        try (Carryover engine =
            Carryover.open(harness.getHomeDirectory().resolve(".carryover/memory.db"))) {
          for (; storedCount < projectCount; storedCount++) {
            Path directory =
                storedCount == 0
                    ? harness.getProjectDirectory()
                    : harness.resolve("project" + storedCount);
            fillProject(engine.project(Files.createDirectories(directory)));
          }
        }
        // With --json, a plain recall never searches the other projects for a hint.
        Speed.printRow(
            "recall, 1 of " + projectCount + " projects",
            CommandHarness.measureMedianMillis(
                WARMUP_COUNT,
                RUN_COUNT,
                iteration -> harness.runCommand("recall", queries.get(iteration), "--json")));
        Speed.printRow(
            "recall --all-projects, " + projectCount + " projects",
            CommandHarness.measureMedianMillis(
                WARMUP_COUNT,
                RUN_COUNT,
                iteration ->
                    harness.runCommand(
                        "recall", queries.get(iteration), "--json", "--all-projects")));
      }
    }
  }

  private String generateQuery() {
    return Stream.generate(textGenerator::generateWord).limit(3).collect(Collectors.joining(" "));
  }

  private void fillProject(ProjectMemory project) {
    project
        .getDataTransfer()
        .importMemories(
            Stream.generate(
                    () -> Memory.builder(textGenerator.generateMemoryText(), Instant.now()).build())
                .limit(MEMORIES_PER_PROJECT)
                .toList(),
            false);
    project
        .journal()
        .append(IntStream.range(0, TURNS_PER_PROJECT).mapToObj(this::generateTurn).toList());
  }

  private Turn generateTurn(int index) {
    boolean isUser = index % 2 == 0;
    return Turn.of(
        "session" + index / TURNS_PER_SESSION,
        "turn" + index,
        Instant.now(),
        isUser ? Turn.Act.PROMPT : Turn.Act.REPLY,
        textGenerator.generateTurnText(isUser));
  }
}
