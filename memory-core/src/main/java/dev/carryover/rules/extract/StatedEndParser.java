package dev.carryover.rules.extract;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.MonthDay;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Parses the end that a statement gives itself: "until tomorrow", "for the next two weeks", 到周五.
final class StatedEndParser {
  private static final List<String> NUMBER_WORDS =
      List.of("one two three four five six seven eight nine ten".split(" ", -1));
  private static final String CHINESE_WEEKDAYS = "一二三四五六日";

  private static final Pattern STATED_END =
      Pattern.compile(
          """
          (?<!wait )\\b(?:until|till) (?:the )?(?:end of (?:the )?)?(?:next |this )?(?:(?<date>\\d{4}-\\d\\d-\\d\\d)\
          |(?<weekday>mon|tues|wednes|thurs|fri|satur|sun)day|(?:tomorrow|tonight|today|day|week|month)\
          |(?:(?<leadingDay>\\d\\d?)(?:st|nd|rd|th)? (?:of )?)?(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\
          (?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?: (?<day>\\d\\d?)(?:st|nd|rd|th)?)?)\\b(?!['’]s)\
          |\\bfor the (?:next (?<count>\\d{1,3}|%s)|rest of (?:the|this)) (?<period>day|week|month)s?\\b\
          |(?:到|至|(?=.{2,4}前))(?:明天|今晚|(?:周|週|星期)(?<chineseWeekday>[%s]))\
          """
              .formatted(String.join("|", NUMBER_WORDS), CHINESE_WEEKDAYS));

  private StatedEndParser() {}

  static boolean hasStatedEnd(String text) {
    return STATED_END.matcher(text.toLowerCase(Locale.ROOT)).find();
  }

  /// Returns the end of the last day on which `text` applies, if it states one.
  static Optional<Instant> parseEnd(String text, ZonedDateTime statedAt) {
    Matcher matcher = STATED_END.matcher(text.toLowerCase(Locale.ROOT));
    if (!matcher.find()) {
      return Optional.empty();
    }
    try {
      LocalDate lastDay = findLastDay(matcher, statedAt.toLocalDate());
      return Optional.of(lastDay.plusDays(1).atStartOfDay(statedAt.getZone()).toInstant());
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  private static LocalDate findLastDay(Matcher matcher, LocalDate today) {
    String date = matcher.group("date");
    if (date != null) {
      return LocalDate.parse(date);
    }
    String weekday = matcher.group("weekday");
    if (weekday != null) {
      return today.with(TemporalAdjusters.next(findByPrefix(DayOfWeek.values(), weekday)));
    }
    String chineseWeekday = matcher.group("chineseWeekday");
    if (chineseWeekday != null) {
      return today.with(
          TemporalAdjusters.next(DayOfWeek.of(CHINESE_WEEKDAYS.indexOf(chineseWeekday) + 1)));
    }
    String monthName = matcher.group("month");
    if (monthName != null) {
      Month month = findByPrefix(Month.values(), monthName);
      String day =
          matcher.group("day") == null ? matcher.group("leadingDay") : matcher.group("day");
      MonthDay monthDay =
          MonthDay.of(month, day == null ? month.maxLength() : Integer.parseInt(day));
      return monthDay.atYear(today.getYear() + (monthDay.isBefore(MonthDay.from(today)) ? 1 : 0));
    }
    String count = matcher.group("count");
    if (count != null) {
      int amount =
          NUMBER_WORDS.contains(count) ? NUMBER_WORDS.indexOf(count) + 1 : Integer.parseInt(count);
      return today.plus(amount, findByPrefix(ChronoUnit.values(), matcher.group("period")));
    }
    String phrase = matcher.group();
    int nextCount = phrase.contains("next") ? 1 : 0;
    if (phrase.contains("week")) {
      return today.plusWeeks(nextCount).with(TemporalAdjusters.nextOrSame(DayOfWeek.SUNDAY));
    }
    if (phrase.contains("month")) {
      return today.plusMonths(nextCount).with(TemporalAdjusters.lastDayOfMonth());
    }
    return today.plusDays(phrase.contains("tomorrow") || phrase.contains("明天") ? 1 : nextCount);
  }

  private static <E extends Enum<E>> E findByPrefix(E[] constants, String prefix) {
    return Arrays.stream(constants)
        .filter(constant -> constant.name().startsWith(prefix.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow();
  }
}
