package dev.carryover.springboot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Filter;
import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.Turn;
import dev.carryover.cli.testing.Polling;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/// Provides application contexts with the starter, on one SQLite file.
abstract class StarterTestBase {
  static final String RULE = "Always use pnpm here, never npm.";

  @TempDir Path tempDirectory;

  static ApplicationContextRunner createRunnerWithoutStore() {
    return new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(CarryoverAutoConfiguration.class));
  }

  Path getDatabasePath() {
    return tempDirectory.resolve("memory.db");
  }

  ApplicationContextRunner createRunner() {
    return createRunnerWithoutStore().withPropertyValues("carryover.path=" + getDatabasePath());
  }

  static void appendRule(ProjectMemory project) {
    project.journal().append(List.of(Turn.user("monday", RULE)));
  }

  static List<String> listMemoryTexts(ProjectMemory project) {
    return project.getMemories().list(Filter.LIVE, 0, 100).stream().map(Memory::text).toList();
  }

  static void waitUntilLearned(ProjectMemory project) {
    Polling.waitUntil(() -> listMemoryTexts(project).contains(RULE));
  }

  static void assertStartupFails(ApplicationContextRunner runner, String expectedMessage) {
    runner.run(context ->
        assertThat(context).getFailure().rootCause().hasMessageContaining(expectedMessage));
  }
}
