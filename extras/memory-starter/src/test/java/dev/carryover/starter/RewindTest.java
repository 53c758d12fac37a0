package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Filter;
import dev.carryover.Handoff;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.Turn;
import java.util.List;
import org.junit.jupiter.api.Test;

class RewindTest extends EngineTestBase {
  private static final String RULE = "Always squash commits before pushing.";
  private static final String OLD_DECISION =
      "We chose RabbitMQ for the order queue because it is simple to run.";

  private Turn captureTurn(String session, Turn.Act act, String text) {
    Turn turn = createTurn(session, act, text);
    shop.capture(List.of(turn));
    return turn;
  }

  private void rewindTo(Turn firstUndone) {
    captureTurn(firstUndone.session(), Turn.Act.REWIND, firstUndone.id());
  }

  @Test
  void rewindArchivesMemoryAndRestoresWhatItSuperseded() {
    capturePrompt("a", OLD_DECISION);
    Turn undone =
        captureTurn(
            "a", Turn.Act.PROMPT, "We switched from RabbitMQ to Kafka for the order queue.");
    assertThat(listLiveTexts(shop)).singleElement().asString().contains("Kafka");

    rewindTo(undone);

    assertThat(listLiveTexts(shop)).containsExactly(OLD_DECISION);
    assertThat(listMemories(shop, Filter.ALL.withStatuses(Status.ARCHIVED)))
        .extracting(Memory::text)
        .singleElement()
        .asString()
        .contains("Kafka");
    assertThat(shop.brief("b").markdown()).doesNotContain("Kafka");
  }

  @Test
  void rewindRestoresMemoryThatTheTurnRetracted() {
    capturePrompt("a", OLD_DECISION);
    Turn undone =
        captureTurn("b", Turn.Act.PROMPT, "We no longer use RabbitMQ for the order queue.");
    assertThat(listLiveTexts(shop)).doesNotContain(OLD_DECISION);

    rewindTo(undone);

    assertThat(listLiveTexts(shop)).containsExactly(OLD_DECISION);
  }

  @Test
  void rewindRetainsMemoryUntilItsLastSourceIsUndone() {
    Turn first = captureTurn("a", Turn.Act.PROMPT, RULE);
    Turn second = captureTurn("b", Turn.Act.PROMPT, RULE);

    rewindTo(first);
    assertThat(listLiveTexts(shop)).containsExactly(RULE);
    rewindTo(second);
    assertThat(listLiveTexts(shop)).isEmpty();
  }

  @Test
  void rewindRetainsMemoryWhenUserConfirmedIt() {
    Turn undone = captureTurn("a", Turn.Act.PROMPT, RULE);
    shop.getMemories().confirm(listMemories(shop, Filter.LIVE).getFirst().id());

    rewindTo(undone);

    assertThat(listLiveTexts(shop)).containsExactly(RULE);
  }

  @Test
  void captureReactivatesMemoryWhenUserResubmitsRewoundPrompt() {
    rewindTo(captureTurn("a", Turn.Act.PROMPT, RULE));

    capturePrompt("a", RULE);

    assertThat(listMemories(shop, Filter.ALL.withStatuses(Status.ACTIVE)))
        .extracting(Memory::text)
        .containsExactly(RULE);
  }

  @Test
  void captureUndoesOnlyTheRewoundTurnsWhenTranscriptIsReadAgain() {
    Turn undone = createPrompt("a", RULE);
    Turn rewind = createTurn("a", Turn.Act.REWIND, undone.id());
    Turn later = createPrompt("a", OLD_DECISION);
    Turn reply = createReply("a", "Understood.");
    shop.capture(List.of(undone, later, reply));

    shop.capture(List.of(undone, rewind, later, reply));
    shop.capture(List.of(undone, rewind, later, reply));

    assertThat(listLiveTexts(shop)).containsExactly(OLD_DECISION);
  }

  @Test
  void captureExtractsNothingWhenTurnIsRewoundInTheSameBatch() {
    Turn undone = createPrompt("a", RULE);

    shop.capture(List.of(undone, createTurn("a", Turn.Act.REWIND, undone.id())));

    assertThat(listMemories(shop, Filter.ALL)).isEmpty();
    assertThat(listJournalTexts(shop)).containsExactly(RULE);
  }

  @Test
  void rewindRetainsParentsTurnsWhenForkIsRewoundIntoThem() {
    Turn inherited = createPrompt("parent", OLD_DECISION).withAgent("chat", Turn.IdScope.AGENT);
    shop.capture(List.of(inherited));
    capturePrompt("fork", RULE);

    captureTurn("fork", Turn.Act.REWIND, inherited.id());

    assertThat(listLiveTexts(shop)).containsExactly(OLD_DECISION);
  }

  @Test
  void rewindRemovesUndoneWorkFromHandoff() {
    capturePrompt("a", "Move the checkout page to the new address form");
    captureTurn("a", Turn.Act.EDIT, "checkout.ts");
    captureTurn("a", Turn.Act.REPLY, "The postcode field is still missing.");
    Handoff expected = shop.journal().listSessions(0, 1).getFirst().handoff();
    Turn undone = captureTurn("a", Turn.Act.PROMPT, "Remove the legacy coupon tables");
    captureTurn("a", Turn.Act.EDIT, "coupons.sql");
    captureTurn("a", Turn.Act.TODOS, "Drop coupon_v1");
    captureTurn("a", Turn.Act.REPLY, "Next step: run the migration.");

    rewindTo(undone);

    assertThat(shop.journal().listSessions(0, 1).getFirst().handoff()).isEqualTo(expected);
  }

  @Test
  void rewindReleasesOnlyWhatWasInjectedIntoUndoneTurns() {
    String retainedQuestion = "which port does the staging gateway listen on?";
    String undoneQuestion = "how does the invoice exporter round?";
    shop.remember("The staging gateway listens on port 8443");
    shop.remember("The invoice exporter rounds with HALF_EVEN");
    assertThat(shop.contextFor("a", retainedQuestion).markdown()).contains("8443");
    capturePrompt("a", retainedQuestion);
    assertThat(shop.contextFor("a", undoneQuestion).markdown()).contains("HALF_EVEN");

    rewindTo(captureTurn("a", Turn.Act.PROMPT, undoneQuestion));

    assertThat(shop.contextFor("a", undoneQuestion).markdown()).contains("HALF_EVEN");
    assertThat(shop.contextFor("a", retainedQuestion).markdown()).doesNotContain("8443");
  }
}
