package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ExtractorQueue;
import dev.carryover.ExtractorQueue.Selection;
import dev.carryover.Journal;
import dev.carryover.Note;
import dev.carryover.SessionOrigin;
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
import org.junit.jupiter.api.Test;

/// Tests the capture of sessions that ended long before, or whose directory is gone.
class EarlierHistoryTest extends EngineTestBase {
  private static final String SHOP_URL = "https://example.com/team/shop.git";

  @Test
  void candidateTimeoutStartsWhenMemoryIsStored() {
    reopenEngine(
        createBuilder()
            .extractor(
                "candidates",
                extraction ->
                    extraction.turns().stream()
                        .filter(entry -> !entry.text().equals("ok"))
                        .map(entry -> Proposal.guess(Note.of(entry.text()), entry, entry.text()))
                        .toList()));
    List<Turn> history = new ArrayList<>(List.of(createPrompt("old", "Couriers bill monthly")));
    for (int day = 0; day < 10; day++) {
      clock.advanceBy(Duration.ofDays(1));
      history.add(createPrompt("later", "ok"));
    }

    shop.capture(history);
    assertThat(listLiveTexts(shop)).containsExactly("Couriers bill monthly");

    simulateWorkingDays(8);
    assertThat(listLiveTexts(shop)).isEmpty();
  }

  @Test
  void sessionsOfMissingDirectoriesJoinTheirRemoteWhenCloneAppearsLater() throws IOException {
    Path containerPath = tempDirectory.resolve("workspace");
    captureWithRemote(containerPath, SHOP_URL, "first shop turn");
    captureWithRemote(containerPath, "https://example.com/team/api.git", "api turn");
    captureWithRemote(tempDirectory.resolve("worktrees/4f1c"), SHOP_URL, "second shop turn");
    Path clone = createRepository("clone");
    runGit(clone, "remote", "add", "origin", "git@example.com:team/shop");

    assertThat(listJournalTexts(engine.project(clone)))
        .containsExactly("first shop turn", "second shop turn");
  }

  @Test
  void sessionOfMissingDirectoryIsRejectedWhenProjectOfItsRemoteIsOff() throws IOException {
    Path clone = createRepository("clone");
    runGit(clone, "remote", "add", "origin", SHOP_URL);
    engine.project(clone).setEnabled(false);

    assertThat(captureWithRemote(tempDirectory.resolve("workspace"), SHOP_URL, "private turn"))
        .isZero();
  }

  @Test
  void mergeProjectsRetainsDeferredAndSkippedTurns() {
    List<String> extractedTexts = new ArrayList<>();
    Extractor extractor =
        new Extractor() {
          @Override
          public boolean slow() {
            return true;
          }

          @Override
          public List<Proposal> extract(Extraction extraction) {
            extraction.turns().forEach(entry -> extractedTexts.add(entry.text()));
            throw new BatchRejectedException("The batch is refused.");
          }
        };
    reopenEngine(createBuilder().extractor("slow", extractor));
    engine.project("old").journal().append(List.of(createPrompt("a", "skipped")));
    engine.project("old").journal().learn(Journal.Effort.IMMEDIATE);
    reopenEngine(createBuilder().extractor("slow", extractor).deferSlowExtractors());
    engine
        .project("old")
        .journal()
        .append(List.of(createPrompt("a", "deferred"), createReply("a", "deferred too")));
    shop.remember("Couriers bill monthly");

    engine.mergeProjects("old", "shop");

    ExtractorQueue queue = shop.journal().getExtractorQueue("slow");
    assertThat(queue.countTurns(Selection.DEFERRED)).isEqualTo(2);
    assertThat(queue.countTurns(Selection.SKIPPED)).isEqualTo(1);
    extractedTexts.clear();
    queue.enqueueTurns(Selection.SKIPPED);
    shop.journal().learn(Journal.Effort.IMMEDIATE);
    assertThat(extractedTexts).containsOnly("skipped");
  }

  private int captureWithRemote(Path directory, String url, String text) {
    return engine
        .resolveProject(SessionOrigin.ofRemote(directory, url), directory.resolve("src"))
        .orElseThrow()
        .capture(List.of(createPrompt(text, text)));
  }
}
