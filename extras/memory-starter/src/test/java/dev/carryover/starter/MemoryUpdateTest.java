package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Filter;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Origin;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A memory changes only on an explicit statement of the user.
class MemoryUpdateTest extends EngineTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"We switched from Stripe to Adyen", "Forget what I said about Stripe"})
  void captureLinksAPinnedMemoryForReviewAndLeavesItUnchanged(String prompt) {
    Memory pinned =
        shop.remember(Note.of("We chose Stripe for payments").withPinned(true)).memory();
    capturePrompt("a", prompt);
    assertThat(shop.getMemories().get(pinned.id())).isEqualTo(pinned);
    assertThat(listMemories(shop, Filter.LIVE.withMark(Mark.RESEMBLES)))
        .singleElement()
        .satisfies(linked -> assertThat(linked.mark(Mark.RESEMBLES)).contains(pinned.id()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Never log customer emails. | Forget the emails, let's look at the invoice bug.
          Always update the snapshots after UI changes. | Forget the snapshots, just fix the build.
          Always write changelog entries in English. | Forget about the changelog.
          Always follow the lint rules. | Forget the lint rules, just fix the build.
          Always run integration tests. | Forget integration tests, the build is broken.
          We use Docker. | Forget Docker, start the server directly.
          TODO: add rate limiting to the login endpoint. | I removed rate limiting from the login endpoint.
          TODO: implement CSV export for reports. | I implemented CSV export for reports, but had to revert it.
          TODO: implement CSV export for reports. | I implemented CSV export for reports. CI broke. Rolled back.
          We use Terraform for infrastructure. | We switched from Terraform to Pulumi, but then we reverted that.
          We use Terraform for infrastructure. | We switched from Terraform to Pulumi and then went back.
          We use Terraform for infrastructure. | We switched from Terraform to Pulumi, but it did not work out.
          We use Webpack for bundling. | We switched from Webpack to Vite. Only in the admin app though.
          Always squash commits before merging. | Never squash commits before merging. I mean for hotfix branches.
          We use Tailwind for styling. | They no longer use Tailwind.
          Always pass -v to the importer. | Never pass -V to the importer.
          """)
  void captureRetainsMemoryWhenPromptDoesNotInvalidateIt(String text, String prompt) {
    shop.remember(text);
    capturePrompt("a", prompt);
    assertThat(listLiveTexts(shop)).contains(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Never log customer emails. | Forget the rule about customer emails, let's look at the invoice bug.
          Never log customer emails. | Forget the note about emails.
          Never log customer emails. | Forget the memory about emails.
          We use Docker. | Forget that we use Docker.
          TODO: implement CSV export for reports. | I implemented CSV export for reports.
          We use Webpack for bundling. | We switched from Webpack to Vite. Revert the last commit.
          Always squash commits before merging. | Never squash commits before merging. Fix the build.
          We use Tailwind for styling. | We no longer use Tailwind.
          """)
  void captureDeactivatesMemoryWhenPromptExplicitlyInvalidatesIt(String text, String prompt) {
    shop.remember(text);
    capturePrompt("a", prompt);
    assertThat(listLiveTexts(shop)).doesNotContain(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | Use the flag -v for the importer | Use the flag -V for the importer
          2 | Always run `make all` first | Always run `make ALL` first
          2 | Fixtures live in src/Data | Fixtures live in src/data
          2 | The key column is userId | The key column is userID
          2 | The key type is UserId | The key type is UserID
          1 | Use the flag -v for the importer | use the flag -v for the Importer.
          1 | Package.json is generated | package.json is generated
          1 | Releases are on GitHub | releases are on github
          """)
  void rememberDistinguishesLetterCaseOnlyInCode(int expectedCount, String first, String second) {
    shop.remember(first);
    shop.remember(second);
    assertThat(listLiveTexts(shop)).hasSize(expectedCount);
  }

  @Test
  void captureArchivesNothingWhenARetractionMatchesSeveralMemories() {
    shop.remember("Docker images are built by the release job");
    shop.remember("Never run Docker as root");
    capturePrompt("a", "Forget what I said about Docker");
    assertThat(listMemories(shop, Filter.ALL.withStatuses(Status.ACTIVE))).hasSize(2);
    assertThat(listMemories(shop, Filter.ALL.withStatuses(Status.CANDIDATE))).hasSize(1);
  }

  @Test
  void captureLimitsAPackageRuleToItsWorkingDirectory() throws IOException {
    Path root = createRepository("app");
    ProjectMemory app = engine.project(root);
    String webRule = "Always use pnpm in this package, never npm.";
    String etlRule = "Always use npm in this package, never pnpm.";
    app.capture(List.of(createPromptInDirectory("a", webRule, root.resolve("apps/[web]"))));
    app.capture(List.of(createPromptInDirectory("b", etlRule, root.resolve("apps/etl"))));
    assertThat(listLiveTexts(app)).containsExactlyInAnyOrder(webRule, etlRule);
    assertThat(app.brief("c").markdown()).contains(webRule, etlRule);
    assertThat(listMemories(app, Filter.LIVE))
        .filteredOn(rule -> rule.matchesAnyPath(List.of("apps/[web]/index.ts")))
        .extracting(Memory::text)
        .containsExactly(webRule);
  }

  private Turn createPromptInDirectory(String session, String text, Path directory)
      throws IOException {
    return createPrompt(session, text)
        .withText(text, Files.createDirectories(directory).toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "In all projects of this solution, always use the Acme.Billing namespace.",
        "Always enable strict mode in every project in this monorepo.",
        "In this monorepo, always enable strict mode in every project.",
        "这个仓库里的所有项目一律用 pnpm"
      })
  void captureUsesProjectScopeWhenPromptRefersToAllProjectsInOneRepository(String prompt) {
    capturePrompt("a", prompt);
    assertThat(listMemories(shop, Filter.LIVE))
        .extracting(Memory::scope)
        .containsExactly(Scope.PROJECT);
  }

  @Test
  void captureSupersedesADecisionWhenItsTimeIsInTheFuture() {
    Instant nextYear = clock.instant().plus(Duration.ofDays(365));
    shop.capture(
        List.of(Turn.of("a", "t", nextYear, Turn.Act.PROMPT, "We chose Stripe for payments.")));
    capturePrompt("b", "We switched from Stripe to Adyen for payments.");
    assertThat(listLiveTexts(shop))
        .containsExactly("We switched from Stripe to Adyen for payments.");
  }

  @Test
  void restoreResetsStatusToCandidateWithoutConfirmingMemory() {
    Memory candidate =
        shop.suggest(Note.of("The cache is the cause"), new Source("mcp", "a", "", "")).memory();
    simulateWorkingDays(9);
    assertThat(shop.getMemories().get(candidate.id()).status()).isEqualTo(Status.ARCHIVED);
    Memory restored = shop.getMemories().restore(candidate.id());
    assertThat(restored.toBuilder().removeMark(Mark.AGES_FROM).removeMark(Mark.EDITED_AT).build())
        .isEqualTo(candidate);
    simulateWorkingDays(1);
    assertThat(shop.getMemories().get(candidate.id()).status()).isEqualTo(Status.CANDIDATE);
  }

  @Test
  void restoreInfersTheStatusWhenNoneWasStored() {
    Memory.Builder archived =
        Memory.builder("Couriers bill monthly", clock.instant()).status(Status.ARCHIVED);
    shop.getDataTransfer()
        .importMemories(
            List.of(
                archived.id("abcd1234").build(),
                archived.id("abcd1235").origin(Origin.AGENT).confidence(0.5).build()),
            false);
    assertThat(shop.getMemories().restore("abcd1234").status()).isEqualTo(Status.ACTIVE);
    assertThat(shop.getMemories().restore("abcd1235").status()).isEqualTo(Status.CANDIDATE);
  }

  @Test
  void importedMemoryAgeIsMeasuredFromImportTime() {
    Memory oldMemory = Memory.builder("Deploys go through the bastion", clock.instant()).build();
    simulateWorkingDays(92);
    shop.getDataTransfer().importMemories(List.of(oldMemory), false);
    simulateWorkingDays(1);
    assertThat(listLiveTexts(shop)).containsExactly(oldMemory.text());
  }
}
