package dev.carryover.springboot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.testing.Polling;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Proposal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class BackgroundLearnerTest extends StarterTestBase {
  /// A slow extractor that blocks until it is interrupted.
  private record BlockingExtractor(CompletableFuture<Thread> callingThread) implements Extractor {
    @Override
    public List<Proposal> extract(Extraction extraction) {
      callingThread.complete(Thread.currentThread());
      try {
        new CountDownLatch(1).await();
        return List.of();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException(e);
      }
    }

    @Override
    public boolean slow() {
      return true;
    }
  }

  private static List<ProjectMemory> listProjects(Carryover engine) {
    return List.of(
        engine.project("shop"),
        engine.owner("ann").project("shop"),
        engine.owner("ann").project("blog"),
        engine.owner("bob").project("shop"));
  }

  @Test
  void startupResumesPendingWorkOfAllOwners() {
    createRunner()
        .withPropertyValues("carryover.learning.enabled=false")
        .run(context -> {
          assertThat(context).doesNotHaveBean(BackgroundLearner.class);
          listProjects(context.getBean(Carryover.class)).forEach(StarterTestBase::appendRule);
        });

    createRunner()
        .run(context ->
            listProjects(context.getBean(Carryover.class))
                .forEach(StarterTestBase::waitUntilLearned));
  }

  @Test
  void shutdownInterruptsExtractorAndRetainsItsTurns() {
    CompletableFuture<Thread> callingThread = new CompletableFuture<>();
    ApplicationContextRunner runner =
        createRunner()
            .withBean("model", Extractor.class, () -> new BlockingExtractor(callingThread));

    runner.run(context -> {
      appendRule(context.getBean(Carryover.class).owner("ann").project("shop"));
      assertThat(callingThread).succeedsWithin(Duration.ofMinutes(1));
    });

    Polling.waitUntil(() -> !callingThread.join().isAlive());
    runner
        .withPropertyValues("carryover.learning.enabled=false")
        .run(context -> {
          ProjectMemory shop = context.getBean(Carryover.class).owner("ann").project("shop");
          assertThat(shop.getStats().extractors().get("model").pending()).isOne();
          assertThat(shop.warnings()).isEmpty();
        });
  }
}
