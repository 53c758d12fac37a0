package dev.carryover.cli.transfer;

import dev.carryover.EnumLabels;
import dev.carryover.Globs;
import dev.carryover.MemoryException;
import dev.carryover.io.BadInputException;
import dev.carryover.io.Dates;
import dev.carryover.text.Texts;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// The fields of a JSON object, of front matter or of a database row, by case-insensitive name. A
/// blank value counts as absent, and a value of the wrong type causes a [BadInputException].
final class StrictJsonObject {
  private static final int MAX_QUOTED_VALUE_LENGTH = 12;

  private final Map<String, Object> values = new HashMap<>();

  StrictJsonObject(Map<?, ?> object) {
    object.forEach((name, value) -> {
      if (value != null) {
        values.put(String.valueOf(name).strip().toLowerCase(Locale.ROOT), value);
      }
    });
  }

  boolean hasField(String name) {
    return values.containsKey(name);
  }

  /// Returns field `name` without stripping whitespace, or an empty string if it is absent.
  String getRawString(String name) {
    Object value = values.getOrDefault(name, "");
    if (value instanceof Map || value instanceof List) {
      throw createTypeError(name, "a string");
    }
    return value.toString();
  }

  Optional<String> findString(String name) {
    return Optional.of(getRawString(name).strip()).filter(text -> !text.isEmpty());
  }

  String requireString(String name) {
    return findString(name).orElseThrow(() -> createMissingFieldError(name));
  }

  /// Returns the elements of field `name`, which is a list or a comma-separated string.
  List<String> getStringList(String name) {
    if (values.get(name) instanceof List<?> list) {
      if (list.stream().anyMatch(value -> value instanceof Map || value instanceof List)) {
        throw createTypeError(name, "a list of strings");
      }
      return list.stream().map(String::valueOf).filter(value -> !value.isBlank()).toList();
    }
    return Globs.splitGlobList(getRawString(name));
  }

  /// Returns the nested object `name`, or an empty object if the field has another type.
  StrictJsonObject getObject(String name) {
    return new StrictJsonObject(values.get(name) instanceof Map<?, ?> object ? object : Map.of());
  }

  List<StrictJsonObject> getObjectList(String name) {
    List<StrictJsonObject> objects = new ArrayList<>();
    for (Object element : values.get(name) instanceof List<?> list ? list : List.of()) {
      if (!(element instanceof Map<?, ?> object)) {
        throw createTypeError(name, "a list of objects");
      }
      objects.add(new StrictJsonObject(object));
    }
    return objects;
  }

  boolean getBoolean(String name) {
    return switch (findString(name).orElse("false").toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw createValueError(name, "true or false");
    };
  }

  double getNumber(String name, double defaultValue) {
    try {
      return findString(name).map(Double::parseDouble).orElse(defaultValue);
    } catch (NumberFormatException _) {
      throw createValueError(name, "a number");
    }
  }

  <E extends Enum<E>> Optional<E> findEnum(String name, Class<E> type) {
    return parseField(name, text -> EnumLabels.parse(type, text));
  }

  /// Returns field `name` truncated to milliseconds. A date means the start of that day.
  Optional<Instant> findInstant(String name) {
    return parseField(name, text -> Dates.parseRangeStart(text, Dates.getSystemClock()))
        .map(time -> time.truncatedTo(ChronoUnit.MILLIS));
  }

  /// Returns field `name` as an instant. A date means the end of that day.
  Optional<Instant> findDeadline(String name) {
    return parseField(name, text -> Dates.parseDeadline(text, Dates.getSystemClock()));
  }

  static BadInputException createMissingFieldError(String name) {
    return new BadInputException("The field \"" + name + "\" is missing.");
  }

  private <T> Optional<T> parseField(String name, Function<String, T> parser) {
    Optional<String> text = findString(name);
    try {
      return text.map(parser);
    } catch (MemoryException e) {
      throw new BadInputException("\"" + name + "\": " + e.getMessage(), e);
    }
  }

  private BadInputException createValueError(String name, String expectedValue) {
    return new BadInputException(
        "\"%s\" must be %s, but is '%s'."
            .formatted(
                name, expectedValue, Texts.truncate(getRawString(name), MAX_QUOTED_VALUE_LENGTH)));
  }

  private static BadInputException createTypeError(String name, String expectedType) {
    return new BadInputException("\"" + name + "\" must be " + expectedType + ".");
  }
}
