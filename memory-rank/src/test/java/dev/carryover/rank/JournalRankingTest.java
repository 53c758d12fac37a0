package dev.carryover.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.carryover.Turn;
import dev.carryover.spi.Partition;
import dev.carryover.spi.Score;
import dev.carryover.spi.Search;
import java.time.Duration;
import java.time.Instant;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

/// Checks each weight of a journal search in isolation. Without hints, the weights sum to 8.
class JournalRankingTest {
  private static final Offset<Double> TOLERANCE = within(1e-4);
  private static final Instant TIME = Instant.parse("2026-03-10T12:00:00Z");

  /// Long enough that the short-turn penalty does not apply.
  private static final String UNRELATED_TEXT = "lemon mango ".repeat(20).strip();

  private final InMemoryCorpus journal = new InMemoryCorpus(Partition.JOURNAL);

  private long addTurn(int sessionNumber, int index, String text) {
    return journal.addTurn(sessionNumber, index, "", TIME, text);
  }

  /// Returns the score without the factor for the query's coverage.
  private double computeScore(String query, long doc) {
    Score score = journal.scoreByKeywords(Search.Purpose.RECALL, query, doc);
    return score.value() / score.parts().get("coverage");
  }

  @Test
  void matchScorePropagatesToTwoTurnsOnEachSide() {
    long match = addTurn(1, 5, "kafka");
    for (int index : new int[] {2, 3, 4, 6, 7, 8}) {
      addTurn(1, index, UNRELATED_TEXT);
    }
    assertThat(computeScore("kafka", match)).isCloseTo(1, TOLERANCE);
    assertThat(computeScore("kafka", match + 1)).isCloseTo((5.1 * 0.7 + 2.5) / 8, TOLERANCE);
    for (int offset : new int[] {-2, -1, 2}) {
      assertThat(computeScore("kafka", match + offset)).isCloseTo((5.1 * 0.5 + 2.5) / 8, TOLERANCE);
    }
  }

  @Test
  void nonNeighbourTurnReceivesOnlySessionScore() {
    addTurn(1, 5, "kafka");
    long sameSession = addTurn(1, 8, UNRELATED_TEXT);
    long otherSession = addTurn(2, 5, UNRELATED_TEXT);
    assertThat(computeScore("kafka", sameSession)).isCloseTo(2.5 / 8, TOLERANCE);
    assertThat(computeScore("kafka", otherSession)).isZero();
  }

  @Test
  void roleScalesScoreOfEqualMatches() {
    long prompt = journal.appendTurn(Turn.Act.PROMPT, "kafka");
    long progressMessage = journal.appendTurn(Turn.Act.REPLY, "kafka");
    long finalReply = journal.appendTurn(Turn.Act.REPLY, "kafka");
    long failure = journal.appendTurn(Turn.Act.FAILURE, "kafka");
    long notification = journal.appendTurn(Turn.Act.AUTOMATION, "kafka");
    assertThat(computeScore("kafka", prompt)).isCloseTo(1, TOLERANCE);
    assertThat(computeScore("kafka", progressMessage)).isCloseTo(0.7, TOLERANCE);
    assertThat(computeScore("kafka", finalReply)).isCloseTo(0.85, TOLERANCE);
    assertThat(computeScore("kafka", failure)).isCloseTo(0.85, TOLERANCE);
    assertThat(computeScore("kafka", notification)).isCloseTo(0.7, TOLERANCE);
  }

  @Test
  void matchScorePropagatesToPromptAndFinalReplyOfItsExchange() {
    long prompt = journal.appendTurn(Turn.Act.PROMPT, UNRELATED_TEXT);
    for (int index = 1; index < 8; index++) {
      journal.appendTurn(Turn.Act.REPLY, index == 4 ? "kafka" : UNRELATED_TEXT);
    }
    long finalReply = journal.appendTurn(Turn.Act.REPLY, UNRELATED_TEXT);
    long nextPrompt = journal.appendTurn(Turn.Act.PROMPT, UNRELATED_TEXT);
    assertThat(computeScore("kafka", prompt)).isCloseTo((5.1 * 0.5 + 2.5) / 8, TOLERANCE);
    assertThat(computeScore("kafka", finalReply))
        .isCloseTo(0.85 * (5.1 * 0.5 + 2.5) / 8, TOLERANCE);
    assertThat(computeScore("kafka", nextPrompt)).isCloseTo(2.5 / 8, TOLERANCE);
  }

  @Test
  void questionScoresBelowStatement() {
    assertThat(computeScore("kafka", addTurn(1, 5, "kafka?"))).isCloseTo(0.92, TOLERANCE);
  }

  @Test
  void shortTurnWithoutMatchIsPenalized() {
    addTurn(1, 5, "kafka");
    // "ok" is 1 token of the 30 at which the penalty ends.
    assertThat(computeScore("kafka", addTurn(1, 8, "ok")))
        .isCloseTo((0.75 + 0.25 / 30) * 2.5 / 8, TOLERANCE);
  }

  @Test
  void speakerNamedInQueryAddsItsWeight() {
    long namedSpeakerDoc = journal.addTurn(1, 5, "Operator", TIME, "kafka");
    long otherSpeakerDoc = journal.addTurn(2, 5, "Reviewer", TIME, "kafka");
    assertThat(computeScore("Operator kafka", namedSpeakerDoc)).isCloseTo(1, TOLERANCE);
    assertThat(computeScore("Operator kafka", otherSpeakerDoc)).isCloseTo(8 / (8 + 2.9), TOLERANCE);
  }

  @Test
  void dateInQueryAddsWeightsInsideAndNearItsRange() {
    long inRangeDoc = journal.addTurn(1, 5, "", TIME, "kafka");
    long paddedRangeDoc = journal.addTurn(2, 5, "", TIME.plus(Duration.ofDays(5)), "kafka");
    long outOfRangeDoc = journal.addTurn(3, 5, "", TIME.plus(Duration.ofDays(30)), "kafka");
    String query = "kafka on 2026-03-10";
    assertThat(computeScore(query, inRangeDoc)).isCloseTo(1, TOLERANCE);
    assertThat(computeScore(query, paddedRangeDoc)).isCloseTo((8 + 2.7) / 13.2, TOLERANCE);
    assertThat(computeScore(query, outOfRangeDoc)).isCloseTo(8 / 13.2, TOLERANCE);
  }
}
