package dev.carryover.io;

import dev.carryover.MemoryException;
import dev.carryover.text.Texts;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Parses and formats dates. The accepted input is `2026-03-01`, `2026/3/1`, `1 March 2026`, `Mar
/// 1, 2026` or `2026年3月1日`, each with an optional time and offset; epoch seconds or milliseconds;
/// `today`, `yesterday` and `tomorrow`; and relative periods such as `7d` and `2w`. `03/04/2026` is
/// rejected as ambiguous. A time without an offset is in the clock's zone.
///
/// Any other input causes a [MemoryException] that shows the expected format.
public final class Dates {
  /// A lazy holder, so that a command that only formats dates does not build the parsers.
  private static final class InputFormats {
    static final Pattern RELATIVE_PERIOD = Pattern.compile("(\\d{1,4}) ?(d|days?|w|weeks?)");
    static final Pattern EPOCH_TIME = Pattern.compile("\\d{9,13}");

    static final List<DateTimeFormatter> DAY_FIRST = List.of(createFormatter("d/M/uuuu"));
    static final List<DateTimeFormatter> MONTH_FIRST = List.of(createFormatter("M/d/uuuu"));

    static final List<DateTimeFormatter> UNAMBIGUOUS =
        Stream.of(
                "uuuu-M-d",
                "uuuu/M/d",
                "uuuu.M.d",
                "d.M.uuuu",
                "uuuu年M月d日",
                "d MMMM uuuu",
                "d MMM uuuu",
                "d-MMM-uuuu",
                "MMMM d[,] uuuu",
                "MMM d[,] uuuu",
                "EEE, d MMM uuuu")
            .map(Dates::createFormatter)
            .toList();
  }

  private Dates() {}

  /// Returns the system clock in the user's time zone.
  public static Clock getSystemClock() {
    return Clock.system(ZoneId.systemDefault());
  }

  /// Parses `text`. A date without a time means the start of that day, and a relative period counts
  /// backward.
  public static Instant parseRangeStart(String text, Clock clock) {
    return parseInstant(text, clock, -1, 0);
  }

  /// Parses `text`. A date without a time means the end of that day, and a relative period counts
  /// backward.
  public static Instant parseRangeEnd(String text, Clock clock) {
    return parseInstant(text, clock, -1, 1);
  }

  /// Parses `text`. A date without a time means the end of that day, and a relative period counts
  /// forward.
  public static Instant parseDeadline(String text, Clock clock) {
    return parseInstant(text, clock, 1, 1);
  }

  /// Formats `time` as a local date: `2026-03-01`.
  public static String formatDate(Instant time) {
    return LocalDate.ofInstant(time, ZoneId.systemDefault()).toString();
  }

  /// Formats `time` as a local date and time: `2026-03-01 14:05`.
  public static String formatDateTime(Instant time) {
    return LocalDateTime.ofInstant(time, ZoneId.systemDefault())
        .truncatedTo(ChronoUnit.MINUTES)
        .toString()
        .replace('T', ' ');
  }

  private static Instant parseInstant(String input, Clock clock, int direction, int dayOffset) {
    String text = input.strip().toLowerCase(Locale.ROOT);
    if (InputFormats.EPOCH_TIME.matcher(text).matches()) {
      long epochTime = Long.parseLong(text);
      return text.length() > 10
          ? Instant.ofEpochMilli(epochTime)
          : Instant.ofEpochSecond(epochTime);
    }
    TemporalAccessor date =
        parseAbsoluteDate(text).orElseGet(() -> parseRelativeDate(text, clock, direction));
    if (date instanceof OffsetDateTime offsetTime) {
      return offsetTime.toInstant();
    }
    LocalDateTime localTime =
        date instanceof LocalDateTime time
            ? time
            : LocalDate.from(date).plusDays(dayOffset).atStartOfDay();
    return localTime.atZone(clock.getZone()).toInstant();
  }

  private static Optional<TemporalAccessor> parseAbsoluteDate(String text) {
    return parseWithFormats(text, InputFormats.UNAMBIGUOUS)
        .or(() -> {
          List<TemporalAccessor> candidates =
              Stream.of(InputFormats.DAY_FIRST, InputFormats.MONTH_FIRST)
                  .flatMap(formats -> parseWithFormats(text, formats).stream())
                  .distinct()
                  .toList();
          return candidates.size() == 1 ? Optional.of(candidates.getFirst()) : Optional.empty();
        });
  }

  private static Optional<TemporalAccessor> parseWithFormats(
      String text, List<DateTimeFormatter> formats) {
    for (DateTimeFormatter format : formats) {
      try {
        return Optional.of(
            format.parseBest(text, OffsetDateTime::from, LocalDateTime::from, LocalDate::from));
      } catch (DateTimeParseException _) {
        // Try the next format.
      }
    }
    return Optional.empty();
  }

  private static LocalDate parseRelativeDate(String text, Clock clock, int direction) {
    LocalDate today = LocalDate.now(clock);
    Matcher period = InputFormats.RELATIVE_PERIOD.matcher(text);
    if (period.matches()) {
      long days = Long.parseLong(period.group(1)) * (period.group(2).startsWith("w") ? 7 : 1);
      return today.plusDays(direction * days);
    }
    return switch (text) {
      case "today" -> today;
      case "yesterday" -> today.minusDays(1);
      case "tomorrow" -> today.plusDays(1);
      default ->
          throw new MemoryException(
              "'%s' is not a date, or is ambiguous. Write it as 2026-03-01 or 2026-03-01T14:05:00Z."
                  .formatted(Texts.truncate(text, 40)));
    };
  }

  private static DateTimeFormatter createFormatter(String datePattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(datePattern)
        .optionalStart()
        .appendPattern("['T'][ ]H:mm[:ss")
        .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
        .appendPattern("][ ][XXX][XX][X]")
        .optionalStart()
        .appendOffset("+HH:MM", "UTC")
        .optionalEnd()
        .optionalStart()
        .appendOffset("+HH:MM", "GMT")
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
