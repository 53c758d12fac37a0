package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.Entry;
import dev.carryover.ExtractorQueue;
import dev.carryover.ExtractorQueue.Selection;
import dev.carryover.Journal.Effort;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Note;
import dev.carryover.Stats;
import dev.carryover.Turn;
import dev.carryover.spi.BatchRejectedException;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Proposal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the queue of a slow extractor: rejections, outages, interruptions and backfills.
class SlowExtractionTest extends EngineTestBase {
  private static final String REFUSED_TEXT = "refused";

  private final List<String> extractedTexts = new ArrayList<>();
  private int callCount;
  private Consumer<Extraction> onCall = _ -> {};

  /// A slow extractor that calls `delegate`.
  private record SlowExtractor(Extractor delegate) implements Extractor {
    @Override
    public boolean slow() {
      return true;
    }

    @Override
    public List<Proposal> extract(Extraction extraction) {
      return delegate.extract(extraction);
    }
  }

  /// A process that prints a line from within its first call, which never returns.
  static final class BlockedWorker {
    private BlockedWorker() {}

    public static void main(String[] arguments) {
      Extractor extractor =
          _ -> {
            IO.println("extracting");
            return new CompletableFuture<List<Proposal>>().join();
          };
      Carryover.builder()
          .store("sqlite", Map.of("path", arguments[0]))
          .extractor("slow", new SlowExtractor(extractor))
          .build()
          .project("shop")
          .journal()
          .learn(Effort.IMMEDIATE);
    }
  }

  @BeforeEach
  void enableSlowExtractor() {
    reopenEngine(createSlowBuilder());
  }

  private Carryover.Builder createSlowBuilder() {
    return createBuilder().extractor("slow", new SlowExtractor(this::recordCall));
  }

  private List<Proposal> recordCall(Extraction extraction) {
    callCount++;
    onCall.accept(extraction);
    extraction.turns().forEach(entry -> extractedTexts.add(entry.text()));
    return List.of();
  }

  private static void rejectRefusedText(Extraction extraction) {
    if (Stream.concat(extraction.precedingTurns().stream(), extraction.turns().stream())
        .anyMatch(entry -> entry.text().equals(REFUSED_TEXT))) {
      throw new BatchRejectedException("The model refused.");
    }
  }

  private List<String> appendPrompts(String session, int count) {
    List<String> texts = IntStream.range(0, count).mapToObj(index -> session + index).toList();
    appendTexts(session, texts.toArray(String[]::new));
    return texts;
  }

  private void appendTexts(String session, String... texts) {
    shop.journal().append(Stream.of(texts).map(text -> createPrompt(session, text)).toList());
  }

  private Stats.ExtractorStatus getStatus() {
    return shop.getStats().extractors().get("slow");
  }

  private ExtractorQueue getQueue() {
    return shop.journal().getExtractorQueue("slow");
  }

  @Test
  void learnSkipsOnlyRejectedTurnAndRetriesItOnRequest() {
    onCall = SlowExtractionTest::rejectRefusedText;
    appendTexts("a", "one", "two", REFUSED_TEXT, "three", "four");
    appendTexts("b", "five");

    shop.journal().learn(Effort.BACKGROUND);
    shop.journal().learn(Effort.IMMEDIATE);

    assertThat(extractedTexts).containsExactly("one", "two", "three", "four", "five");
    assertThat(shop.warnings()).isEmpty();
    assertThat(getStatus().pending()).isZero();
    assertThat(getStatus().counters())
        .isEqualTo(Map.of("skipped turns", "1", "rejected calls", "3"));

    onCall = _ -> {};
    extractedTexts.clear();
    getQueue().enqueueTurns(Selection.SKIPPED);
    shop.journal().learn(Effort.BACKGROUND);

    assertThat(extractedTexts).containsExactly(REFUSED_TEXT);
    assertThat(getStatus().counters()).doesNotContainKey("skipped turns");
  }

  @Test
  void learnLimitsSplittingOfLongSession() {
    onCall = SlowExtractionTest::rejectRefusedText;
    appendTexts("a", REFUSED_TEXT);
    List<String> texts = appendPrompts("a", 319);

    shop.journal().learn(Effort.BACKGROUND);

    assertThat(callCount).isEqualTo(9);
    assertThat(extractedTexts).isEqualTo(texts.subList(19, 319));
  }

  @Test
  void learnStopsSplittingAndWarnsWhenEveryCallIsRejected() {
    onCall =
        _ -> {
          throw new BatchRejectedException("The response is malformed.");
        };
    Stream.of("a", "b", "c").forEach(session -> appendPrompts(session, 64));

    shop.journal().learn(Effort.BACKGROUND);

    assertThat(callCount).isEqualTo(13);
    assertThat(getQueue().countTurns(Selection.SKIPPED)).isEqualTo(192);
    assertThat(shop.warnings()).singleElement().asString().contains("malformed", "--skipped");
  }

  @Test
  void learnRetainsTurnsAndSplitWhenOutageFollowsRejection() {
    onCall =
        _ -> {
          throw callCount == 1
              ? new BatchRejectedException("The response was truncated.")
              : new MemoryException("The rate limit was reached.");
        };
    List<String> texts = appendPrompts("a", 4);
    shop.journal().learn(Effort.BACKGROUND);
    shop.journal().learn(Effort.BACKGROUND);
    assertThat(callCount).isEqualTo(2);
    assertThat(shop.warnings()).singleElement().asString().contains("rate limit");

    onCall = extraction -> assertThat(extraction.turns()).hasSize(2);
    clock.advanceBy(Duration.ofMinutes(2));
    shop.journal().learn(Effort.BACKGROUND);

    assertThat(extractedTexts).isEqualTo(texts);
    assertThat(shop.warnings()).isEmpty();
  }

  @Test
  void learnProcessesOtherSessionsWhenOneKeepsFailing() {
    onCall =
        extraction -> {
          if (extraction.turns().getFirst().text().equals("slow")) {
            throw new MemoryException("The call timed out.");
          }
        };
    appendTexts("a", "slow");
    appendTexts("b", "same agent");
    shop.journal()
        .append(List.of(createPrompt("c", "other agent").withAgent("codex", Turn.IdScope.SESSION)));

    shop.journal().learn(Effort.IMMEDIATE);
    assertThat(extractedTexts).containsExactly("other agent");

    shop.journal().learn(Effort.IMMEDIATE);
    assertThat(extractedTexts).containsExactly("other agent", "same agent");
    assertThat(getStatus().pending()).isEqualTo(1);
  }

  @Test
  void learnTakesOverOnlyAfterOtherProcessIsKilled() throws IOException {
    appendTexts("a", "one");
    Process worker =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                BlockedWorker.class.getName(),
                getDatabasePath().toString())
            .start();
    try {
      assertThat(worker.inputReader().readLine()).isEqualTo("extracting");
      shop.journal().learn(Effort.IMMEDIATE);
      assertThat(extractedTexts).isEmpty();
    } finally {
      worker.destroyForcibly().onExit().join();
    }

    shop.journal().learn(Effort.BACKGROUND);

    assertThat(extractedTexts).containsExactly("one");
  }

  /// Closes the engine during a call of `extractor`, which is made once the thread is interrupted.
  private void closeDuringCall(Extractor extractor) throws Exception {
    CountDownLatch callStarted = new CountDownLatch(1);
    Extractor blockingExtractor =
        extraction -> {
          callStarted.countDown();
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
          }
          return extractor.extract(extraction);
        };
    reopenEngine(createBuilder().extractor("slow", new SlowExtractor(blockingExtractor)));
    CompletableFuture<Boolean> isWorkerInterrupted =
        CompletableFuture.supplyAsync(() -> {
          shop.journal().learn(Effort.BACKGROUND);
          return Thread.interrupted();
        });
    callStarted.await();
    reopenEngine(createSlowBuilder());
    assertThat(isWorkerInterrupted.get()).isFalse();
  }

  @Test
  void closeInterruptsCallAndLeavesTurnsWithoutBackoff() throws Exception {
    appendTexts("a", "one");

    closeDuringCall(_ -> {
      throw new MemoryException("The call was interrupted.");
    });

    assertThat(shop.warnings()).isEmpty();
    shop.journal().learn(Effort.BACKGROUND);
    assertThat(extractedTexts).containsExactly("one");
  }

  @Test
  void closeStoresResultThatArrivesDuringClose() throws Exception {
    appendTexts("a", "We deploy on Mondays.");

    closeDuringCall(extraction -> {
      Entry entry = extraction.turns().getFirst();
      return List.of(Proposal.sure(Note.of(entry.text()), entry, entry.text()));
    });

    assertThat(listLiveTexts(shop)).containsExactly("We deploy on Mondays.");
    assertThat(getStatus().pending()).isZero();
  }

  @Test
  void learnReadsDeferredTurnsOnlyOnRequestAndNewestSessionFirst() {
    reopenEngine(createSlowBuilder().deferSlowExtractors());
    Stream.of("oldest", "older", "old").forEach(session -> appendTexts(session, session));
    reopenEngine(createSlowBuilder());
    shop.journal().learn(Effort.IMMEDIATE);
    assertThat(extractedTexts).isEmpty();
    assertThat(getStatus().counters()).containsEntry("deferred turns", "3");
    assertThat(getQueue().estimateCalls(Selection.DEFERRED)).isEqualTo(3);

    getQueue().enqueueTurns(Selection.DEFERRED);
    Stream.of("first", "second").forEach(session -> appendTexts(session, session));
    shop.journal().learn(Effort.BACKGROUND);

    assertThat(extractedTexts).containsExactly("first", "second", "old", "older", "oldest");
  }

  @Test
  void learnRereadsRemainingTurnsWhenOneIsRewoundDuringCall() {
    Turn undone = createPrompt("a", "undone");
    shop.journal().append(List.of(createPrompt("a", "retained"), undone));
    Turn rewind = createTurn("a", Turn.Act.REWIND, undone.id());
    onCall = _ -> shop.journal().append(List.of(rewind));

    shop.journal().learn(Effort.BACKGROUND);

    assertThat(extractedTexts)
        .startsWith("retained", "undone", "retained")
        .containsOnlyOnce("undone");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void learnRetainsNewerMemoryWhenOlderSessionReplacesOrClosesIt(boolean closes) {
    Extractor extractor =
        extraction -> {
          Entry entry = extraction.turns().getFirst();
          Note note = Note.of(entry.text());
          List<Memory> related = extraction.related().apply("deploy");
          Proposal proposal =
              Proposal.sure(
                  related.isEmpty() ? note : note.replacing(related.getFirst().id()),
                  entry,
                  entry.text());
          return List.of(
              closes && !related.isEmpty()
                  ? new Proposal(
                      Proposal.Effect.RETRACT,
                      proposal.note(),
                      entry.id(),
                      entry.text(),
                      0.9,
                      Map.of())
                  : proposal);
        };
    reopenEngine(createBuilder().extractor("slow", new SlowExtractor(extractor)));
    appendTexts("older", "We deploy with Heroku.");
    appendTexts("newer", "We deploy with Kubernetes.");

    getQueue().enqueueTurns(Selection.ALL);
    shop.journal().learn(Effort.BACKGROUND);

    assertThat(listLiveTexts(shop)).containsExactly("We deploy with Kubernetes.");
  }
}
