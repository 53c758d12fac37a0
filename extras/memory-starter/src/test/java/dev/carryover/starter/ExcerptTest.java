package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.InjectedContext;
import dev.carryover.Memory;
import dev.carryover.Turn;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExcerptTest extends EngineTestBase {
  private static final String PROMPT = "Port computeSurcharge to Kotlin";

  @BeforeEach
  void disableExtraction() {
    reopenEngine(createBuilder().extractor("none", _ -> List.of()));
  }

  private void capturePrompts(String session, String... texts) {
    shop.capture(Stream.of(texts).map(text -> createPrompt(session, text)).toList());
  }

  @Test
  void contextForQuotesStatementsNewestFirstWithoutRequests() {
    capturePrompts(
        "a",
        "Implement computeSurcharge for the checkout page",
        "computeSurcharge takes 3% of card payments. Can you show me the diff?",
        "Card payments under ten euros are exempt.",
        "The footer logo is too wide on phones.",
        "ok, now run the computeSurcharge tests");
    capturePrompts("b", "From March computeSurcharge takes 2% instead.");
    shop.capture(
        List.of(createTurn("c", Turn.Act.AUTOMATION, "computeSurcharge is audited nightly")));

    assertThat(shop.contextFor("d", PROMPT).markdown())
        .containsSubsequence("takes 2%", "under ten euros", "takes 3%")
        .doesNotContain("Implement", "diff", "footer", "run the", "audited");
    assertThat(shop.contextFor("d", PROMPT).isEmpty()).isTrue();
    assertThat(shop.contextFor("b", PROMPT).markdown()).doesNotContain("2%");
  }

  @Test
  void contextForRetainsNewestStatementsWithin400Tokens() {
    capturePrompts(
        "a",
        IntStream.range(0, 40)
            .mapToObj(i -> "computeSurcharge exempts the region R" + i + " entirely.")
            .toArray(String[]::new));
    InjectedContext context = shop.contextFor("b", PROMPT);
    assertThat(context.tokens()).isLessThanOrEqualTo(400);
    assertThat(context.markdown()).contains("R39 ").doesNotContain("R0 ");
  }

  @Test
  void contextForQuotesNothingWhenIdentifierIsCommon() {
    for (String session : List.of("a", "b", "c", "d", "e")) {
      capturePrompts(session, "computeSurcharge exempts the region " + session);
    }
    assertThat(shop.contextFor("f", PROMPT).isEmpty()).isTrue();
  }

  @Test
  void contextForQuotesNothingWhenMemoryMatchesOrArchivesTheStatement() {
    String statement = "computeSurcharge takes 3% of card payments";
    capturePrompts("a", statement);
    String id = shop.remember(statement).memory().id();
    assertThat(shop.contextFor("b", PROMPT).hits())
        .singleElement()
        .matches(hit -> hit.item() instanceof Memory);
    shop.getMemories().archive(id);
    assertThat(shop.contextFor("c", PROMPT).isEmpty()).isTrue();
  }

  @Test
  void contextForQuotesAmendmentThatIsWordedAsRequest() {
    capturePrompts("a", "computeSurcharge takes 3% of card payments.");
    capturePrompts(
        "b", "Update computeSurcharge so the rate is 2%", "Update computeSurcharge for ticket 42");

    assertThat(shop.contextFor("c", PROMPT).markdown())
        .containsSubsequence("rate is 2%", "takes 3%")
        .doesNotContain("ticket");
  }

  @Test
  void contextForQuotesAnswersToFollowUpQuestions() {
    shop.capture(
        List.of(
            createPrompt("a", "computeSurcharge takes 3% of card payments."),
            createTurn("a", Turn.Act.REPLY, "Changed. What about refunds?"),
            createPrompt("a", "refunds return the whole fee"),
            createTurn("a", Turn.Act.REPLY, "Done. Anything else?"),
            createPrompt("a", "The footer logo is too wide on phones.")));

    assertThat(shop.contextFor("b", PROMPT).markdown())
        .containsSubsequence("whole fee", "takes 3%")
        .doesNotContain("footer");
  }
}
