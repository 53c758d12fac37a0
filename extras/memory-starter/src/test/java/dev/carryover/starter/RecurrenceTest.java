package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Filter;
import dev.carryover.Memory;
import dev.carryover.Turn;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecurrenceTest extends EngineTestBase {
  private static final String REQUEST = "commit and update the changelog";
  private static final String LINT_ERROR =
      "src/cart.ts: Formatter would have printed other content";

  @Test
  void captureLearnsRequestInThirdSession() {
    capturePrompt("first", REQUEST);
    capturePrompt("second", "ok, update the changelog and commit");
    capturePrompt("second", REQUEST);
    assertThat(listLiveTexts(shop)).isEmpty();

    capturePrompt("third", "please commit and then update the changelog too");
    capturePrompt("fourth", "update the changelog and commit");

    assertThat(listLiveTexts(shop))
        .containsExactly("The user often makes requests such as: " + REQUEST);
  }

  @Test
  void captureLearnsActionWhenItsWordingVaries() {
    capturePrompt("first", "can you add a test for src/cart.ts?");
    capturePrompt("second", "ok, add some tests for the new functionality");
    capturePrompt("third", "fix the tests");
    assertThat(listLiveTexts(shop)).isEmpty();

    capturePrompt("fourth", "add an explicit test for this");

    assertThat(listLiveTexts(shop))
        .containsExactly(
            "The user often makes requests such as: add some tests for the new functionality");
  }

  @Test
  void captureLearnsNoRequestWhenItIsRoutineOrDiffersInOperandOrPolarity() {
    for (String session : List.of("cart", "mailer", "search")) {
      capturePrompt(session, "commit, push and create a pull request");
      capturePrompt(
          session, "run the tests and update the docs and the changelog of src/" + session);
    }
    capturePrompt("first", REQUEST);
    capturePrompt("second", REQUEST);
    capturePrompt("third", "commit and don't update the changelog");

    assertThat(listLiveTexts(shop)).isEmpty();
  }

  @Test
  void captureCountsCopiedTurnsOnce() {
    List<Turn> turns =
        Stream.concat(
                Stream.of(createPrompt("first", REQUEST)),
                createLintTurns("first", "bun run lint:fix").stream())
            .toList();

    for (String session : List.of("first", "first", "fork", "second-fork")) {
      shop.capture(turns.stream().map(turn -> turn.toBuilder().session(session).build()).toList());
    }

    assertThat(listLiveTexts(shop)).isEmpty();
  }

  @Test
  void captureLearnsOnlyStepThatFixedErrorInTwoSessions() {
    shop.capture(createLintTurns("first", "bun run lint:fix"));
    shop.capture(createLintTurns("second", "bun run typecheck"));
    assertThat(listLiveTexts(shop)).isEmpty();

    shop.capture(createLintTurns("third", "bun run lint:fix"));

    assertThat(listMemories(shop, Filter.LIVE))
        .singleElement()
        .satisfies(lesson -> {
          assertThat(lesson.text()).endsWith("other content\": run `bun run lint:fix`.");
          assertThat(lesson.commands()).containsExactly("bun run lint");
        });
  }

  @Test
  void forgetResetsRecurrence() {
    for (String session : List.of("first", "second", "third")) {
      capturePrompt(session, REQUEST);
      shop.capture(createLintTurns(session, "bun run lint:fix"));
    }
    List<String> ids = listMemories(shop, Filter.LIVE).stream().map(Memory::id).toList();
    assertThat(ids).hasSize(2);

    shop.forget(ids);
    capturePrompt("fourth", REQUEST);
    shop.capture(createLintTurns("fourth", "bun run lint:fix"));

    assertThat(listLiveTexts(shop)).isEmpty();
  }

  private List<Turn> createLintTurns(String session, String step) {
    return List.of(
        createFailureTurn(session, "bun run lint", LINT_ERROR),
        createTurn(session, Turn.Act.COMMAND, step),
        createTurn(session, Turn.Act.COMMAND, "bun run lint"));
  }
}
