package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Injection.Trigger;
import dev.carryover.Journal;
import dev.carryover.ProjectMemory;
import dev.carryover.ToolCall;
import dev.carryover.Turn;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.MemoryEvent;
import dev.carryover.spi.MemoryEvent.ContextInjected;
import dev.carryover.spi.MemoryEvent.ExtractionFailed;
import dev.carryover.spi.MemoryEvent.ExtractionSucceeded;
import dev.carryover.spi.MemoryEvent.SearchCompleted;
import dev.carryover.spi.MemoryEvent.TurnsCaptured;
import dev.carryover.spi.Proposal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the events that a listener receives, and the listing of owners.
class ListenerTest extends EngineTestBase {
  private final List<MemoryEvent> events = new ArrayList<>();

  private <T> List<T> listEvents(Class<T> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  @Test
  void listenerReceivesCountsButNoText() {
    engine.addListener(events::add);
    ProjectMemory project = engine.owner("ann").project("shop");
    List<Turn> turns = List.of(createPrompt("monday", "Always use pnpm here, never npm."));

    project.capture(turns);
    project.capture(turns);
    int briefTokenCount = project.brief("tuesday").tokens();
    project.contextFor("tuesday", "Which tool installs pnpm?");
    project.buildToolContext("tuesday", ToolCall.command("pnpm install"));
    project.buildToolContext("tuesday", ToolCall.read("pnpm-lock.yaml"));
    project.buildFailureContext("tuesday", "pnpm: command not found");
    int hitCount = project.recall("pnpm").size();

    assertThat(listEvents(TurnsCaptured.class))
        .extracting(TurnsCaptured::storedTurnCount)
        .containsExactly(1, 0);
    assertThat(listEvents(ExtractionSucceeded.class))
        .singleElement()
        .extracting(
            ExtractionSucceeded::extractor,
            ExtractionSucceeded::turnCount,
            ExtractionSucceeded::proposalCount)
        .containsExactly("rules", 1, 1);
    assertThat(listEvents(ContextInjected.class))
        .extracting(ContextInjected::trigger)
        .containsExactly(
            Trigger.START, Trigger.PROMPT, Trigger.COMMAND, Trigger.PATH, Trigger.FAILURE);
    assertThat(listEvents(ContextInjected.class).getFirst().tokenCount())
        .isPositive()
        .isEqualTo(briefTokenCount);
    assertThat(listEvents(SearchCompleted.class).getFirst().hitCount())
        .isPositive()
        .isEqualTo(hitCount);
    assertThat(events)
        .allSatisfy(event -> {
          assertThat(event.project()).isEqualTo(new MemoryEvent.ProjectKey("ann", "shop"));
          assertThat(event.duration()).isPositive();
          assertThat(event.toString()).doesNotContain("pnpm");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void listenerReceivesFailureAndThenSuccessOfExtractor(boolean isSlow) {
    reopenEngine(
        createBuilder()
            .extractor(
                "flaky",
                new Extractor() {
                  @Override
                  public List<Proposal> extract(Extraction extraction) {
                    if (listEvents(ExtractionFailed.class).isEmpty()) {
                      throw new IllegalStateException("private text");
                    }
                    return List.of();
                  }

                  @Override
                  public boolean slow() {
                    return isSlow;
                  }
                }));
    engine.addListener(events::add);

    capturePrompt("monday", "Fix the upload");
    shop.journal().learn(Journal.Effort.IMMEDIATE);

    assertThat(listEvents(ExtractionFailed.class))
        .singleElement()
        .extracting(ExtractionFailed::extractor, ExtractionFailed::failureType)
        .containsExactly("flaky", IllegalStateException.class);
    assertThat(listEvents(ExtractionSucceeded.class)).hasSize(1);
    assertThat(events.toString()).doesNotContain("private text");
  }

  @Test
  void operationsAndOtherListenersSucceedWhenListenerThrows() {
    engine.addListener(_ -> {
      throw new NoClassDefFoundError();
    });
    engine.addListener(events::add);

    capturePrompt("monday", "Always use pnpm here, never npm.");

    assertThat(shop.brief("tuesday").markdown()).contains("pnpm");
    assertThat(shop.warnings()).isEmpty();
    assertThat(events).hasSize(3);
  }

  @Test
  void listOwnersOmitsDefaultAndDeletedOwners() {
    shop.remember("Deploys run on Fridays");
    List.of("cy", "bob", "ann")
        .forEach(id -> engine.owner(id).project("shop").remember("Deploys run on Mondays"));

    engine.owner("bob").deleteOwner();

    assertThat(engine.listOwners()).containsExactly("ann", "cy");
  }
}
