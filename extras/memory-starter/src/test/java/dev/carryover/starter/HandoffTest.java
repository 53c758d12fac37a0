package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ContextRequest;
import dev.carryover.Handoff;
import dev.carryover.ProjectMemory;
import dev.carryover.Turn;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Proposal;
import dev.carryover.spi.SessionSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HandoffTest extends EngineTestBase {
  private static final String TASK = "Move the checkout page to the new address form";
  private static final String REMAINING_WORK = "The postcode field is still missing.";

  private static final class SummarizingExtractor implements Extractor {
    @Override
    public List<Proposal> extract(Extraction extraction) {
      return List.of();
    }

    @Override
    public ExtractionResult extractResult(Extraction extraction) {
      SessionSummary summary =
          new SessionSummary("Address form", "New address form", List.of(), "Wire up the lookup");
      return new ExtractionResult(List.of(), Optional.of(summary), true);
    }
  }

  private void captureWork(String session, String request, String file, String reply) {
    shop.capture(
        List.of(
            createPrompt(session, request),
            createTurn(session, Turn.Act.EDIT, file),
            createReply(session, reply)));
  }

  private static Handoff getLatestHandoff(ProjectMemory project) {
    return project.journal().listSessions(0, 1).getFirst().handoff();
  }

  @Test
  void briefHasTaskOpenItemsNextStepAndFilesOnOneLine() {
    shop.capture(
        List.of(
            createPrompt("a", TASK + "\n```\nTypeError: street is undefined\n```"),
            createTurn("a", Turn.Act.TODOS, "Validate the country\nUpdate the snapshots"),
            createTurn("a", Turn.Act.EDIT, "src/checkout.ts"),
            createTurn("a", Turn.Act.EDIT, "/var/scratch/notes.md"),
            createReply("a", "I moved the street fields. " + REMAINING_WORK)));

    assertThat(shop.brief("b").markdown().lines())
        .contains(
            "- Task: %s. Open: Validate the country; Update the snapshots. Next: %s Files: %s."
                .formatted(TASK, REMAINING_WORK, "src/checkout.ts"));
  }

  @Test
  void briefRetainsUnfinishedWorkWhenLaterSessionsAreFinishedTrivialOrScripted() {
    captureWork("a", TASK, "checkout.ts", REMAINING_WORK);
    captureWork("finished", "Rename the coupon table", "coupons.sql", "Done. All tests pass.");
    capturePrompt("trivial", "Which port does the gateway use?");
    for (int run = 0; run < 25; run++) {
      shop.journal()
          .append(
              List.of(
                  createTurn("run" + run, Turn.Act.AUTOMATION, "Update the status page"),
                  createTurn("run" + run, Turn.Act.EDIT, "STATUS.md"),
                  createReply("run" + run, "Next step: publish the status page.")));
    }

    assertThat(shop.brief("b").markdown())
        .contains(TASK, REMAINING_WORK)
        .doesNotContain("coupon", "gateway", "status page");
    LocalDate today = LocalDate.now(clock);
    assertThat(shop.journal().listDigests(today, today, false).getFirst().toString())
        .contains(TASK)
        .doesNotContainIgnoringCase("status");
  }

  @Test
  void briefOmitsHandoffWhenLaterSessionFinishedTheWork() {
    captureWork("a", TASK, "checkout.ts", REMAINING_WORK);
    captureWork("b", "Add the postcode field", "checkout.ts", "Added the field.");

    assertThat(shop.brief("c").markdown()).doesNotContain("Task:");
  }

  @Test
  void briefPrefersExtractorsSummaryUntilSessionContinues() {
    reopenEngine(createBuilder().extractor("summarizer", new SummarizingExtractor()));
    captureWork("a", TASK, "checkout.ts", REMAINING_WORK);
    assertThat(shop.brief("b").markdown()).contains("Wire up the lookup").doesNotContain(TASK);

    shop.journal().append(List.of(createReply("a", "Next step: validate the country.")));

    assertThat(shop.brief("c").markdown())
        .contains(TASK, "validate the country")
        .doesNotContain("Wire up the lookup");
  }

  @Test
  void compactionBriefHasOnlyTheSessionsOwnHandoff() {
    captureWork("a", TASK, "checkout.ts", "Done.");
    captureWork("b", "Remove the coupon tables", "coupons.sql", "Next step: drop coupon_v1.");

    assertThat(shop.buildCompactionBrief(ContextRequest.of("a")).markdown())
        .contains(TASK)
        .doesNotContain("coupon");
    assertThat(shop.brief("a").markdown()).contains("coupon").doesNotContain(TASK);
    assertThat(shop.brief("b").markdown()).doesNotContain("coupon");
  }

  @Test
  void briefHasLatestRequestAsTaskWhenOpeningQuestionHasNoSubject() {
    capturePrompt("a", "Any ideas today?");
    captureWork("a", TASK, "checkout.ts", REMAINING_WORK);

    assertThat(shop.brief("b").markdown()).contains("Task: " + TASK).doesNotContain("ideas");
  }

  @Test
  void briefHasLatestSessionWhenItWasInterrupted() {
    captureWork("a", TASK, "checkout.ts", "The street works. Let me validate the postcode field:");

    assertThat(shop.brief("b").markdown())
        .contains(TASK + ". Stopped at: Let me validate the postcode field.");
  }

  @Test
  void handoffHasPlanTitleAsTaskWhenSessionBeginsWithApprovedPlan() {
    shop.capture(
        List.of(
            createTurn("a", Turn.Act.PLAN, "# Sticky cart totals\n\nNever touch the footer."),
            createTurn("a", Turn.Act.APPROVAL, "Approved the plan: Sticky cart totals")));

    assertThat(getLatestHandoff(shop).task()).isEqualTo("Sticky cart totals");
    assertThat(listLiveTexts(shop)).isEmpty();
  }

  @Test
  void handoffListsDistinctSuccessfulCommandsThatJournalOmits() {
    shop.capture(
        List.of(
            Turn.user("a", TASK),
            Turn.command("a", "make generate"),
            Turn.command("a", "python - <<'END'\nprint(1)\nEND"),
            Turn.command("a", "make generate"),
            Turn.edit("a", "checkout.ts"),
            Turn.failure("a", "make test", "1 test failed")));

    assertThat(getLatestHandoff(shop).commands())
        .containsExactly("python - <<'END'", "make generate");
    assertThat(listJournalTexts(shop)).containsExactly(TASK, "make test\n1 test failed");
  }

  @Test
  void handoffHasPathsRelativeToTheirWorktrees() throws IOException {
    Path root = createRepository("main");
    runGit(root, "worktree", "add", "-q", "../feature");
    Path worktree = root.resolveSibling("feature");
    ProjectMemory project = engine.project(worktree);

    project.capture(
        List.of(
            createPrompt("a", TASK),
            createTurn("a", Turn.Act.EDIT, worktree.resolve("src/checkout.ts").toString()),
            createTurn("a", Turn.Act.EDIT, root.resolve("README.md").toString())));

    assertThat(getLatestHandoff(project).files()).containsExactly("src/checkout.ts", "README.md");
  }
}
