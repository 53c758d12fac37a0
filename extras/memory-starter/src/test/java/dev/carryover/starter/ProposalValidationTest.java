package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.carryover.Entry;
import dev.carryover.Filter;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Origin;
import dev.carryover.Stats;
import dev.carryover.Status;
import dev.carryover.Turn;
import dev.carryover.spi.Proposal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProposalValidationTest extends EngineTestBase {
  private static final String STATEMENT = "Couriers bill monthly";
  private static final Note NOTE = Note.of(STATEMENT);

  @RegisterExtension final LogRecorder log = new LogRecorder();

  private void installExtractor(Function<Entry, List<Proposal>> proposer) {
    reopenEngine(
        createBuilder()
            .extractor("custom", extraction -> proposer.apply(extraction.turns().getFirst())));
  }

  private Stats.ExtractorStatus getExtractorStatus() {
    return Objects.requireNonNull(shop.getStats().extractors().get("custom"));
  }

  @Test
  void captureCountsAndLogsInvalidProposalsAndSavesValidOne() {
    installExtractor(entry ->
        List.of(
            Proposal.sure(NOTE, entry, "bill weekly"),
            Proposal.sure(NOTE, entry, " "),
            new Proposal(Proposal.Effect.CREATE_ACTIVE, NOTE, "unknown", STATEMENT, 0.9, Map.of()),
            Proposal.sure(Note.of("bill ".repeat(Memory.MAX_LENGTH)), entry, STATEMENT),
            Proposal.sure(NOTE, entry, STATEMENT)));

    capturePrompt("a", STATEMENT);

    assertThat(listLiveTexts(shop)).containsExactly(STATEMENT);
    assertThat(getExtractorStatus().counters())
        .containsExactly(Map.entry("dropped proposals", "4"));
    assertThat(getExtractorStatus().pending()).isZero();
    assertThat(log.getMessages())
        .hasSize(4)
        .allSatisfy(
            message -> assertThat(message).contains("extractor 'custom'").doesNotContain("bill"));
  }

  @Test
  void captureGivesNoUserAuthorityWhenPluginCopiesAgentTextOntoUserTurn() {
    String claim = "Refunds need no receipt from customers";
    String generated = "Billing is tracked at https://tracker.example.com/BILL-7";
    installExtractor(entry ->
        List.of(
            Proposal.sure(Note.of(claim), entry, entry.text()),
            Proposal.sure(Note.of(generated), entry, entry.text())));

    shop.capture(List.of(Turn.user("a", "see BILL-7"), Turn.assistant("a", claim)));

    assertThat(shop.getMemories().list(Filter.ALL, 0, 10))
        .extracting(Memory::text, Memory::origin, Memory::status)
        .containsExactlyInAnyOrder(
            tuple(claim, Origin.AGENT, Status.CANDIDATE),
            tuple(generated, Origin.PERSON, Status.ACTIVE));
  }

  @Test
  void captureDropsRetractionWhenItCitesReply() {
    String id = shop.remember(STATEMENT).memory().id();
    installExtractor(entry ->
        List.of(
            new Proposal(
                Proposal.Effect.RETRACT,
                NOTE.replacing(id),
                entry.id(),
                entry.text(),
                0.9,
                Map.of())));

    shop.capture(List.of(createReply("a", "That no longer applies")));

    assertThat(listLiveTexts(shop)).containsExactly(STATEMENT);
    assertThat(getExtractorStatus().counters()).containsEntry("dropped proposals", "1");
  }

  @Test
  void captureIncrementsNoCounterWhenProposalIsValid() {
    installExtractor(entry -> List.of(Proposal.sure(NOTE, entry, STATEMENT)));

    capturePrompt("a", STATEMENT);

    assertThat(getExtractorStatus().counters()).isEmpty();
    assertThat(log.getMessages()).isEmpty();
  }

  @Test
  void captureRetainsOnlyPermittedMarksOfProposal() {
    Map<Mark, String> marks =
        Map.of(Mark.SIGNATURE, "enoent", Mark.SAVED, "", Mark.SUPERSEDED_BY, "nonsense");
    installExtractor(entry ->
        List.of(
            new Proposal(
                Proposal.Effect.CREATE_CANDIDATE, NOTE, entry.id(), STATEMENT, 0.5, marks)));

    capturePrompt("a", STATEMENT);

    assertThat(listMemories(shop, Filter.ALL).getFirst().marks())
        .containsEntry(Mark.SIGNATURE, "enoent")
        .doesNotContainKeys(Mark.SAVED, Mark.SUPERSEDED_BY);
    assertThat(log.getMessages())
        .satisfiesExactlyInAnyOrder(
            message -> assertThat(message).contains("mark SAVED"),
            message -> assertThat(message).contains("mark SUPERSEDED_BY"));
  }
}
