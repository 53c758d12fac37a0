package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ContextRequest;
import dev.carryover.Note;
import dev.carryover.ToolCall;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToolContextTest extends EngineTestBase {
  private static final String COMMIT_RULE = "Sign every commit";
  private static final String BILLING_RULE = "Amounts are integer cents";

  private List<String> getToolTexts(String session, ToolCall toolCall) {
    return getTexts(shop.buildToolContext(session, toolCall).hits());
  }

  private void rememberWithCommand(String text, String command) {
    shop.remember(Note.of(text).withCommands(command));
  }

  @ParameterizedTest
  @CsvSource({
    "git commit -m fix, true",
    "npm test && git commit -m fix, true",
    "cd app; TZ=UTC git -C . commit, true",
    "git status --short, true",
    "git add -A, true",
    "git log, false",
    "hg status, false",
    "git commit-tree abc, false",
    "echo git commit, false"
  })
  void toolContextMatchesCommandOrTheStepBeforeIt(String commandLine, boolean expected) {
    rememberWithCommand(COMMIT_RULE, "git commit");
    assertThat(getToolTexts("a", ToolCall.command(commandLine)).contains(COMMIT_RULE))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "sed -n 80p src/billing/tax.ts, true",
    "cd src && cat billing/tax.ts, true",
    "git add src/billing/tax.ts, false",
    "cat ../src/billing/tax.ts, false"
  })
  void toolContextMatchesFileThatCommandReads(String commandLine, boolean expected) {
    shop.remember(Note.of(BILLING_RULE).withPaths("src/billing/**"));
    assertThat(getToolTexts("a", ToolCall.command(commandLine)).contains(BILLING_RULE))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*.ts",
        "**/*.test.ts",
        "*.{ts,js}",
        "*.t?",
        "api/",
        "app/*/v1",
        "./app/api/v1/*",
        "v1"
      })
  void toolContextFindsEachFormOfGlob(String glob) {
    shop.remember(Note.of(BILLING_RULE).withPaths(glob));
    assertThat(getToolTexts("a", ToolCall.change("app/api/v1/tax.test.ts", "api/Makefile")))
        .containsExactly(BILLING_RULE);
  }

  @Test
  void toolContextResolvesAbsolutePathsInEachWorkTreeButNotOutside() throws IOException {
    Path root = createRepository("store");
    runGit(root, "worktree", "add", "-q", ".worktrees/fix");
    shop = engine.project(root);
    shop.remember(Note.of(BILLING_RULE).withPaths("src/tax.ts"));
    shop.remember(Note.of("Document each option").withPaths("*.md"));
    assertThat(getToolTexts("a", ToolCall.read(root + "/src/tax.ts")))
        .containsExactly(BILLING_RULE);
    assertThat(getToolTexts("b", ToolCall.change(root + "/.worktrees/fix/src/tax.ts")))
        .containsExactly(BILLING_RULE);
    assertThat(getToolTexts("c", ToolCall.change(tempDirectory + "/plan.md", "nul\0.md")))
        .isEmpty();
  }

  @Test
  void toolContextGivesReadsTheBestTwoMemoriesAndChangeTheNext() {
    shop.remember(Note.of(BILLING_RULE).withPaths("src/tax.ts"));
    for (String text : List.of("Log in English", "Export named functions")) {
      clock.advanceBy(Duration.ofMinutes(1));
      shop.remember(Note.of(text).withPaths("src/**"));
    }
    assertThat(getToolTexts("a", ToolCall.read("src/tax.ts")))
        .containsExactly(BILLING_RULE, "Export named functions");
    assertThat(getToolTexts("a", ToolCall.read("src/tax.ts"))).isEmpty();
    assertThat(shop.buildToolContext("a", ToolCall.change("src/tax.ts")).markdown())
        .contains("Log in English")
        .doesNotContain("not orders");
    assertThat(getToolTexts("a", ToolCall.change("src/tax.ts"))).isEmpty();
  }

  @Test
  void toolContextInjectsMemoryOnceWhenCallsAreParallel() {
    shop.remember(Note.of(BILLING_RULE).withPaths("src/**"));
    for (String session : List.of("a", "b", "c")) {
      assertThat(
              IntStream.range(0, 8)
                  .parallel()
                  .mapToObj(i -> getToolTexts(session, ToolCall.read("src/" + i)))
                  .flatMap(List::stream))
          .hasSize(1);
    }
  }

  @Test
  void toolContextTracksEachSubagentSeparatelyAndObeysSessionSwitch() {
    rememberWithCommand(COMMIT_RULE, "git commit");
    ToolCall commit = ToolCall.command("git commit");
    ContextRequest main = ContextRequest.of("a");
    assertThat(
            Stream.of(main.withSubagent("x"), main.withSubagent("x"), main, main.withSubagent("y"))
                .map(request -> shop.buildToolContext(request, commit).hits().size()))
        .containsExactly(1, 0, 1, 1);
    shop.contextFor("a", "carryover off");
    assertThat(shop.buildToolContext(main.withSubagent("z"), commit).isEmpty()).isTrue();
  }
}
