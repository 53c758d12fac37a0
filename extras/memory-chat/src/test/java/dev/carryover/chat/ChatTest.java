package dev.carryover.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Note;
import dev.carryover.Settings;
import dev.carryover.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChatTest {
  private static final String RULE = "Always use pnpm here, never npm.";
  private static final String FACT = "The staging database listens on port 5433.";

  private Carryover.Builder builder;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    builder =
        Carryover.builder().store("sqlite", Map.of("path", directory.resolve("db").toString()));
  }

  @Test
  void contextContainsEachMemoryOnceOnEveryRequest() {
    Settings smallBudget = Settings.DEFAULT.withBudget(new Settings.Budget(1, 2_000, 5, 2_000, 0));
    try (Carryover memory = builder.settings(_ -> smallBudget).build()) {
      memory.project("shop").remember(Note.of(RULE).withPinned(true));
      memory.project("shop").remember(FACT);
      Chat chat = createChat(memory, "monday");

      for (int request = 0; request < 20; request++) {
        assertThat(chat.context("Which port does the staging database listen on?"))
            .containsOnlyOnce(RULE)
            .containsOnlyOnce(FACT);
      }
      assertThat(chat.context("Do we use pnpm or npm?"))
          .containsOnlyOnce(RULE)
          .doesNotContain(FACT);
    }
  }

  @Test
  void enableAndDisablePhrasesAffectOnlyTheirSession() {
    try (Carryover memory = builder.build()) {
      memory.project("shop").remember(FACT);
      Chat chat = createChat(memory, "monday");

      chat.capture("carryover off", "Fine.", Runnable::run);
      chat.capture(RULE, "Understood.", Runnable::run);
      assertThat(chat.context("Hello")).isEmpty();
      assertThat(createChat(memory, "tuesday").context("Hello")).contains(FACT);

      chat.capture("carryover on", "Fine.", Runnable::run);
      assertThat(chat.context("Hello")).contains(FACT).doesNotContain("pnpm");
    }
  }

  @Test
  void captureExtractsRuleBeforeBackgroundTaskRuns() {
    try (Carryover memory = builder.build()) {
      List<Runnable> backgroundTasks = new ArrayList<>();

      createChat(memory, "monday").capture(RULE, "", backgroundTasks::add);

      assertThat(memory.project("shop").getMemories().count(Filter.LIVE)).isEqualTo(1);
      assertThat(backgroundTasks).hasSize(1);
    }
  }

  @Test
  void contextAndCaptureDoNotThrowWhenStoreFails() {
    AtomicInteger attemptCount = new AtomicInteger();
    Chat chat =
        new Chat(
            () -> {
              throw new StoreException(
                  "unavailable on attempt " + attemptCount.incrementAndGet(), null);
            },
            "test",
            "monday");

    assertThat(chat.context(RULE)).isEmpty();
    chat.capture(RULE, "Understood.", Runnable::run);

    assertThat(attemptCount).hasValue(3);
  }

  private static Chat createChat(Carryover memory, String session) {
    return new Chat(() -> memory.project("shop"), "test", session);
  }
}
