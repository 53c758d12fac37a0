package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.DataTransfer;
import dev.carryover.Entry;
import dev.carryover.ErasureReport;
import dev.carryover.ErasureTarget;
import dev.carryover.Filter;
import dev.carryover.Handoff;
import dev.carryover.Hit;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.Turn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// An erasure removes only exact matches. It lists similar items and retains them.
class ExactErasureTest extends EngineTestBase {
  private static final String RULE = "Always deploy through the zebrafalcon gateway";

  private ErasureReport eraseItem(String id) {
    clock.advanceBy(Duration.ofSeconds(2));
    return shop.erase(new ErasureTarget.Items(List.of(id)));
  }

  /// Stores a memory that quotes `quote` from `turn`, without an extractor.
  private Memory storeMemory(String text, Turn turn, String quote) {
    Source source = new Source(turn.agent(), turn.session(), turn.id(), quote);
    Memory draft = Memory.builder(text, turn.time()).sources(List.of(source)).build();
    shop.getDataTransfer().importMemories(List.of(draft), false);
    return listMemories(shop, Filter.ALL).stream()
        .filter(stored -> stored.text().equals(text))
        .findFirst()
        .orElseThrow();
  }

  private String findTurnId(String text) {
    return shop.recall(text).stream()
        .map(Hit::item)
        .filter(item -> item instanceof Entry && item.text().equals(text))
        .findFirst()
        .orElseThrow()
        .id();
  }

  private Handoff getHandoff(String session) {
    return shop.journal().listSessions(0, 10).stream()
        .filter(stored -> stored.id().equals(session))
        .findFirst()
        .orElseThrow()
        .handoff();
  }

  @Test
  void eraseListsAndRetainsSimilarTurnsOfUnrelatedSessions() {
    List<Turn> turns =
        List.of(
            createPrompt("a", "Production runs Postgres 14 and its failover takes 40 seconds."),
            createPrompt("b", "Staging runs Postgres 14."),
            createPrompt("c", "Fix the login page."));
    shop.journal().append(turns);
    ErasureReport report = eraseItem(shop.remember("Staging runs Postgres 14").memory().id());
    assertThat(listJournalTexts(shop)).isEqualTo(turns.stream().map(Turn::text).toList());
    assertThat(report.passages()).isEmpty();
    assertThat(report.similarTurns())
        .extracting(turn -> turn.entry().turn().session())
        .containsExactly("b", "a");
  }

  @Test
  void eraseRetainsRestorableSupersededMemory() {
    Memory stripe = shop.remember("We chose Stripe because it supports SEPA debits").memory();
    shop.getMemories().edit(stripe.id(), edit -> edit.text("We chose Stripe for SEPA debits"));
    Memory adyen = shop.remember(Note.of("Payments use Adyen").replacing(stripe.id())).memory();
    shop.getMemories().edit(adyen.id(), edit -> edit.text("Payments use Adyen in Europe"));
    ErasureReport report = eraseItem(adyen.id());
    assertThat(report.earlierTexts()).extracting(Memory::text).containsExactly(adyen.text());
    assertThat(report.supersededMemories()).extracting(Memory::id).containsExactly(stripe.id());
    assertThat(shop.getMemories().restore(stripe.id()).status()).isEqualTo(Status.ACTIVE);
    assertThat(shop.getMemories().listHistory(stripe.id()))
        .extracting(Memory::text)
        .containsExactly(stripe.text());
  }

  @Test
  void eraseRemovesUnmarkedEarlierTextWhenDatabaseHasFormat1() throws IOException {
    Path copy =
        Files.copy(Path.of("src/test/resources/format-1.db"), tempDirectory.resolve("old.db"));
    reopenEngine(createBuilder().store("sqlite", Map.of("path", copy.toString())));
    Memory edited = listMemories(shop, Filter.LIVE.withTags("billing")).getFirst();
    assertThat(eraseItem(edited.id()).earlierTexts())
        .extracting(Memory::text)
        .containsExactly("The exporter needs a lock");
  }

  @Test
  void eraseRetainsQuoteOfAnotherMemoryInSameTurn() {
    Turn turn = createPrompt("a", "Deploy through zebrafalcon, and tag every release.");
    shop.journal().append(List.of(turn));
    Memory other = storeMemory("Releases are tagged", turn, "tag every release");
    eraseItem(storeMemory(RULE, turn, turn.text()).id());
    assertThat(listJournalTexts(shop)).containsExactly("[forgotten] tag every release.");
    assertThat(listMemories(shop, Filter.ALL)).containsExactly(other);
  }

  @Test
  void eraseRemovesQuoteOnlyFromItsSourceTurn() {
    Turn approval = createPrompt("a", "Yes, go ahead");
    shop.journal().append(List.of(approval, createPrompt("a", "Yes, go ahead. " + RULE)));
    eraseItem(storeMemory(RULE, approval, approval.text()).id());
    assertThat(listJournalTexts(shop)).containsExactly("[forgotten]", "Yes, go ahead. [forgotten]");
  }

  @Test
  void eraseChangesOtherProjectOnlyWhereUserMemoryWasInjected() {
    Memory rule = shop.remember(Note.of(RULE).withScope(Scope.USER)).memory();
    ProjectMemory blog = engine.project("blog");
    assertThat(blog.brief("injected").markdown()).contains(RULE);
    blog.journal()
        .append(List.of(createReply("injected", "Noted: " + RULE), createReply("unrelated", RULE)));
    ErasureReport report = eraseItem(rule.id());
    assertThat(listJournalTexts(blog)).containsExactly("Noted: [forgotten]", RULE);
    assertThat(report.passages())
        .extracting(passage -> passage.project().id())
        .containsExactly("blog");
    assertThat(report.similarTurns())
        .extracting(turn -> turn.project().id() + "/" + turn.entry().turn().session())
        .containsExactly("blog/unrelated");
  }

  @Test
  void eraseRemovesTruncatedPhraseFromHandoff() throws IOException {
    Turn turn = createPrompt("a", "Fix the login page and ".repeat(7) + RULE + ". Then stop.");
    shop.journal().append(List.of(turn));
    assertThat(getHandoff("a").task()).contains("zebrafalcon").doesNotContain(RULE);
    assertThat(eraseItem(storeMemory(RULE, turn, RULE).id()).handoffSessions())
        .containsExactly("a");
    assertThat(findFilesContaining("zebrafalcon")).isEmpty();
  }

  @Test
  void previewErasureChangesNothing() {
    Turn turn = createPrompt("a", RULE);
    shop.journal().append(List.of(turn));
    Memory rule = storeMemory(RULE, turn, RULE);
    for (ErasureTarget target :
        List.of(
            new ErasureTarget.Items(List.of(rule.id())),
            new ErasureTarget.EntireSession("a"),
            new ErasureTarget.EntireProject())) {
      assertThat(shop.previewErasure(target).memoryCount()).isOne();
    }
    assertThat(listMemories(shop, Filter.ALL)).containsExactly(rule);
    assertThat(listJournalTexts(shop)).containsExactly(RULE);
  }

  @Test
  void captureErasesLateTurnsOnlyInSessionsOfErasedMemory() {
    Turn turn = createPrompt("a", RULE);
    shop.journal().append(List.of(turn));
    List<Turn> lateTurns =
        List.of(createReply("a", "OK, " + RULE + " now."), createReply("b", RULE));
    eraseItem(storeMemory(RULE, turn, RULE).id());
    shop.journal().append(lateTurns);
    shop.journal().append(List.of(createPrompt("a", RULE + " again")));
    assertThat(listJournalTexts(shop))
        .containsExactlyInAnyOrder("[forgotten]", "OK, [forgotten] now.", RULE, RULE + " again");
  }

  @Test
  void capturePopulatesHandoffOfOlderSessionAfterUnrelatedErasure() {
    List<Turn> olderTurns =
        List.of(
            createPrompt("a", "Fix the login page"),
            createTurn("a", Turn.Act.EDIT, "login.html"),
            createTurn("a", Turn.Act.TODOS, "Test the form"));
    eraseItem(shop.remember(RULE).memory().id());
    shop.capture(olderTurns);
    assertThat(getHandoff("a").files()).containsExactly("login.html");
    assertThat(getHandoff("a").todos()).containsExactly("Test the form");
  }

  @Test
  void mergeRetainsMemoryAndTurnsThatErasureRetained() {
    Turn turn = createPrompt("a", RULE);
    shop.getDataTransfer().importTurns(List.of(turn, createPrompt("b", RULE)));
    Memory archived = shop.getMemories().archive(storeMemory(RULE, turn, RULE).id());
    Memory duplicate = archived.toBuilder().id("00000001").status(Status.ACTIVE).build();
    assertThat(shop.getDataTransfer().importMemories(List.of(duplicate), false))
        .containsExactly(DataTransfer.ImportOutcome.ADDED);
    assertThat(eraseItem(duplicate.id()).similarMemories()).containsExactly(archived);
    engine.mergeProjects("shop", "blog");
    assertThat(listMemories(engine.project("blog"), Filter.ALL)).containsExactly(archived);
    assertThat(listJournalTexts(engine.project("blog"))).containsExactly(RULE, RULE);
  }

  @Test
  void eraseTurnRetainsHandoffAndMemoriesOfOtherTurns() {
    String prefix = "Please look at the failing integration test of ";
    shop.journal()
        .append(
            List.of(createPrompt("a", prefix + "billing"), createPrompt("a", prefix + "login")));
    Source otherSession = new Source("mcp", "b", "", "integration test");
    Memory unrelated =
        Memory.builder("The login integration test needs Docker", clock.instant())
            .sources(List.of(otherSession))
            .build();
    shop.getDataTransfer().importMemories(List.of(unrelated), false);
    eraseItem(findTurnId(prefix + "login"));
    assertThat(getHandoff("a").task()).isEqualTo(prefix + "billing");
    assertThat(getHandoff("a").latest()).isEmpty();
    assertThat(listLiveTexts(shop)).containsExactly(unrelated.text());
  }

  @Test
  void eraseSessionDetachesPinnedMemoryAndReportsDerivedOne() {
    Turn turn = createPrompt("a", RULE + ". Tag every release.");
    shop.journal().append(List.of(turn, createPrompt("b", "Did you tag every release?")));
    Memory pinned = storeMemory(RULE, turn, RULE);
    shop.getMemories().edit(pinned.id(), edit -> edit.pinned(true));
    Memory derived = storeMemory("Tag every release", turn, "Tag every release");
    ErasureReport report = shop.erase(new ErasureTarget.EntireSession("a"));
    assertThat(report.turnCount()).isOne();
    assertThat(report.memories()).containsExactly(derived);
    assertThat(report.detachedMemories()).isEqualTo(listMemories(shop, Filter.ALL)).hasSize(1);
    assertThat(shop.getMemories().get(pinned.id()).sources()).isEmpty();
    assertThat(listJournalTexts(shop)).containsExactly("Did you tag every release?");
  }

  @Test
  void eraseProjectRetainsUserMemoriesAndOtherProjects() {
    Memory userMemory = shop.remember(Note.of("Answer in English").withScope(Scope.USER)).memory();
    importFacts(shop, Stream.of(RULE));
    ProjectMemory blog = engine.project("blog");
    importFacts(blog, Stream.of(RULE));
    blog.journal().append(List.of(createPrompt("b", RULE)));
    assertThat(shop.erase(new ErasureTarget.EntireProject()).memoryCount()).isOne();
    assertThat(listMemories(shop, Filter.ALL)).containsExactly(userMemory);
    assertThat(listLiveTexts(blog)).containsExactlyInAnyOrder(RULE, userMemory.text());
    assertThat(listJournalTexts(blog)).containsExactly(RULE);
  }
}
