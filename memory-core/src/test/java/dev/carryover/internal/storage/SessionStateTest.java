package dev.carryover.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionStateTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true,0,0,0                        | true  | 0  | 0             | 0 | false
          false,15,1700000000000,2          | false | 15 | 1700000000000 | 2 | false
          false,15,1700000000000,2,imported | false | 15 | 1700000000000 | 2 | true
          """)
  void parseAndFormatUseStoredFormat(
      String stored,
      boolean ended,
      int remainingFixTurns,
      long failedAtMillis,
      int provisionalReplyCount,
      boolean awaitsImportedHandoff) {
    SessionState state =
        new SessionState(
            ended,
            remainingFixTurns,
            failedAtMillis,
            provisionalReplyCount,
            awaitsImportedHandoff,
            SessionState.HandoffPositions.NONE);
    assertThat(SessionState.parse(stored)).isEqualTo(state);
    assertThat(state.format()).isEqualTo(stored);
  }

  @Test
  void withHandoffSetClearsOnlyImportedFlag() {
    assertThat(SessionState.parse("true,1,2,3,imported,4 5 6").withHandoffSet().format())
        .isEqualTo("true,1,2,3,,4 5 6");
    assertThat(SessionState.parse("true,1,2,3,imported").withHandoffSet().format())
        .isEqualTo("true,1,2,3");
  }
}
