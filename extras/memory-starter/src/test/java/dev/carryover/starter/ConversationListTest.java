package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Digest;
import dev.carryover.Turn;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Proposal;
import dev.carryover.spi.SessionSummary;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ConversationListTest extends EngineTestBase {
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 10);

  @Test
  void listConversationsHasTitleBranchAndOutcomeOfUserSessions() {
    shop.capture(
        List.of(
            createPrompt("a", "Fix the invoice export\n```\nERROR 500 at export\n```").toBuilder()
                .branch("fix/export")
                .build(),
            createReply("a", "Done!\n\n## Summary\nThe export now escapes commas. It has a test."),
            createTurn("script", Turn.Act.AUTOMATION, "Write a commit message for this diff"),
            createReply("script", "Escape commas in the invoice export"),
            createPrompt("b", "Add refunds to the checkout"),
            createTurn("b", Turn.Act.TODOS, "Send the refund email"),
            createReply("b", "Refunds are stored."),
            createPrompt(
                "c", "java.lang.IllegalStateException: closed\n\tat Pool.get(Pool.java:7)")));

    assertThat(listLines(FIRST_DAY, FIRST_DAY))
        .containsExactly(
            "Untitled → No reply to the last request",
            "Add refunds to the checkout → Open: Send the refund email",
            "Fix the invoice export [fix/export] → The export now escapes commas.");
  }

  @Test
  void conversationBelongsToBothDaysWhenItCrossesMidnight() {
    clock.advanceBy(Duration.ofHours(13).plusMinutes(55));
    capturePrompt("a", "Upgrade the payment library");
    clock.advanceBy(Duration.ofMinutes(10));
    shop.capture(
        List.of(
            createPrompt("a", "run the tests again"),
            createReply("a", "The payment library is at version 4.")));
    LocalDate secondDay = FIRST_DAY.plusDays(1);

    assertThat(
            List.of(
                listLines(FIRST_DAY, FIRST_DAY),
                listLines(secondDay, secondDay),
                listLines(FIRST_DAY, secondDay)))
        .containsOnly(
            List.of("Upgrade the payment library → The payment library is at version 4."));
  }

  @Test
  void conversationHasExtractorsTitleAndHandoff() {
    SessionSummary summary =
        new SessionSummary("Refund flow", "Add refunds", List.of("email the customer"), "");
    reopenEngine(
        createBuilder()
            .extractor(
                "titles",
                new Extractor() {
                  @Override
                  public List<Proposal> extract(Extraction extraction) {
                    return List.of();
                  }

                  @Override
                  public ExtractionResult extractResult(Extraction extraction) {
                    return new ExtractionResult(List.of(), Optional.of(summary), true);
                  }
                }));
    shop.capture(
        List.of(
            createPrompt("a", "can you do the refund thing"),
            createReply("a", "Refunds are stored.")));

    assertThat(listLines(FIRST_DAY, FIRST_DAY))
        .singleElement()
        .asString()
        .startsWith("Refund flow → Unfinished: ")
        .contains("email the customer");
  }

  private List<String> listLines(LocalDate from, LocalDate to) {
    return shop.journal().listConversations(from, to).stream()
        .map(Digest.Conversation::formatLine)
        .toList();
  }
}
