package dev.carryover.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  private final Clock clock =
      Clock.fixed(Instant.parse("2026-03-10T12:00:00Z"), ZoneId.of("+08:00"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-01",
        " 2026/3/1 ",
        "2026.03.01",
        "1 March 2026",
        "MAR 1, 2026",
        "01-Mar-2026",
        "2026年3月1日",
        "9d"
      })
  void parseRangeReturnsDayBoundariesInClockZone(String text) {
    assertThat(Dates.parseRangeStart(text, clock)).isEqualTo("2026-02-28T16:00:00Z");
    assertThat(Dates.parseRangeEnd(text, clock)).isEqualTo("2026-03-01T16:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-01T06:05:00Z",
        "2026-03-01t06:05:00.000z",
        "2026-03-01 14:05",
        "2026-03-01T07:05:00+0100",
        "2026-03-01 06:05:00 UTC",
        "Sun, 1 Mar 2026 06:05:00 GMT",
        "1772345100",
        "1772345100000"
      })
  void parseRangeStartAcceptsTimestampFormats(String text) {
    assertThat(Dates.parseRangeStart(text, clock)).isEqualTo("2026-03-01T06:05:00Z");
  }

  @Test
  void parseRangeStartAcceptsEitherDayMonthOrderWhenUnambiguous() {
    assertThat(
            Stream.of("15/03/2026", "3/15/2026", "15.03.2026")
                .map(text -> Dates.parseRangeStart(text, clock)))
        .containsOnly(Instant.parse("2026-03-14T16:00:00Z"));
  }

  @Test
  void parseDeadlineAddsRelativePeriodToCurrentDate() {
    assertThat(Dates.parseDeadline("2w", clock)).isEqualTo("2026-03-24T16:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"03/04/2026", "2026-02-30", "soon", "26-03-01"})
  void parseRangeStartRejectsAmbiguousOrInvalidDate(String text) {
    assertThatThrownBy(() -> Dates.parseRangeStart(text, clock))
        .hasMessageContaining("Write it as");
  }
}
