package dev.carryover.springboot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.Turn;
import dev.carryover.spi.Extractor;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ObservabilityTest extends StarterTestBase {
  private ApplicationContextRunner createRunnerWithFailingExtractor() {
    return createRunner()
        .withPropertyValues("carryover.learning.enabled=false")
        .withBean(
            "broken",
            Extractor.class,
            () ->
                _ -> {
                  throw new IllegalStateException("private text");
                });
  }

  @Test
  void metricsCountOperationsWithoutIds() {
    createRunnerWithFailingExtractor()
        .run(context -> {
          SimpleMeterRegistry registry = new SimpleMeterRegistry();
          context.getBean(MeterBinder.class).bindTo(registry);
          ProjectMemory shop = context.getBean(Carryover.class).owner("alice").project("shop");

          shop.capture(List.of(Turn.user("monday", RULE), Turn.assistant("monday", "Understood.")));
          int tokenCount = shop.brief("tuesday").tokens();
          shop.recall("pnpm");

          assertThat(registry.get("carryover.capture.turns").counter().count()).isEqualTo(2);
          assertThat(
                  registry
                      .get("carryover.extraction")
                      .tags("extractor", "rules", "error", "none")
                      .timer()
                      .count())
              .isOne();
          assertThat(
                  registry
                      .get("carryover.extraction")
                      .tags("extractor", "broken", "error", "IllegalStateException")
                      .timer()
                      .count())
              .isOne();
          assertThat(
                  registry
                      .get("carryover.injection.tokens")
                      .tag("trigger", "start")
                      .counter()
                      .count())
              .isEqualTo(tokenCount);
          assertThat(registry.get("carryover.search").timer().count()).isOne();
          assertThat(registry.getMetersAsString()).doesNotContain("alice", "shop", "monday");
        });
  }

  @Test
  void healthIsDownOnlyWhenStoreFails() {
    createRunnerWithFailingExtractor()
        .run(context -> {
          Carryover engine = context.getBean(Carryover.class);
          HealthIndicator indicator = context.getBean(HealthIndicator.class);
          engine.project("shop").capture(List.of(Turn.user("monday", RULE)));

          assertThat(indicator.health())
              .isEqualTo(
                  Health.up()
                      .withDetail(
                          "failingExtractors", Map.of("broken", "java.lang.IllegalStateException"))
                      .build());
          engine.close();
          assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);
        });
  }
}
