package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Kind;
import dev.carryover.Note;
import dev.carryover.ToolCall;
import dev.carryover.Turn;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureContextTest extends EngineTestBase {
  private static final String LESSON =
      "The tests fail with \"Cannot find module left-pad\" while tmp/clones has leftovers";
  private static final String ERROR = "Exit code 1\nerror: Cannot find module left-pad from a.ts";

  private List<String> getFailureTexts(String output) {
    return getTexts(shop.buildFailureContext("a", output).hits());
  }

  @Test
  void failureContextRepeatsLessonOfBriefOnce() {
    shop.remember(Note.of(LESSON).withKind(Kind.LESSON));
    assertThat(shop.brief("a").markdown()).contains(LESSON);
    assertThat(getFailureTexts("error: Cannot find module lodash")).isEmpty();
    assertThat(getFailureTexts(ERROR)).containsExactly(LESSON);
    assertThat(getFailureTexts(ERROR)).isEmpty();
  }

  @Test
  void failureContextOmitsLessonThatArrivedWithTheFailedCommand() {
    shop.remember(Note.of(LESSON).withKind(Kind.LESSON).withCommands("npm test"));
    assertThat(shop.buildToolContext("a", ToolCall.command("npm test")).hits()).hasSize(1);
    assertThat(getFailureTexts(ERROR)).isEmpty();
  }

  @Test
  void failureContextMatchesUnquotedText() {
    String lesson = "ECONNREFUSED from Postgres means that the container is stopped";
    shop.remember(Note.of(lesson).withKind(Kind.LESSON));
    assertThat(getFailureTexts("Error: connect ECONNREFUSED postgres")).containsExactly(lesson);
  }

  @Test
  void failureContextMatchesShortKeywordOnlyInErrorLine() {
    String lesson = "Stop the preview server first";
    shop.remember(Note.of(lesson).withKind(Kind.LESSON).withKeywords("EADDRINUSE", "exit code"));
    assertThat(getFailureTexts("Exit code 1\nok retries on EADDRINUSE\nerror: unknown flag --stat"))
        .isEmpty();
    assertThat(getFailureTexts("Error: listen EADDRINUSE: address already in use"))
        .containsExactly(lesson);
  }

  @Test
  void failureContextOmitsLearnedLessonWhenErrorQuotesAnotherName() {
    String error = "E   ModuleNotFoundError: No module named 'yaml'";
    shop.capture(
        List.of(
            Turn.failure("b", "pytest", error),
            Turn.command("b", "pip install pyyaml"),
            Turn.command("b", "pytest")));

    assertThat(getFailureTexts(error.replace("yaml", "requests"))).isEmpty();
    assertThat(getFailureTexts(error)).singleElement().asString().contains("pyyaml");
  }

  @Test
  void failureContextHasLessonWhenErrorNamesModuleByHost() {
    String error = "missing go.sum entry for module providing package github.com/lib/pq";
    shop.capture(
        List.of(
            Turn.failure("b", "go build", error),
            Turn.command("b", "go mod tidy"),
            Turn.command("b", "go build")));

    assertThat(getFailureTexts(error)).singleElement().asString().contains("go mod tidy");
  }
}
