package dev.carryover.sync;

import dev.carryover.io.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JsonParser;

/// The fields of one JSON object. A getter throws [IllegalArgumentException] if its field is
/// missing or invalid; the message omits the value, which has not been redacted.
record RecordFields(Map<?, ?> values) {
  static RecordFields parseLine(String line) {
    try (JsonParser parser = Json.createParser(line)) {
      parser.nextToken();
      RecordFields fields = new RecordFields(Json.parseObject(parser));
      if (parser.nextToken() != null) {
        throw new IllegalArgumentException("It has more than one value.");
      }
      return fields;
    }
  }

  boolean hasField(String name) {
    return values.containsKey(name);
  }

  RecordFields getObject(String name) {
    return new RecordFields(getValue(name, Map.class, "an object"));
  }

  String getString(String name) {
    return getValue(name, String.class, "a string");
  }

  Number getNumber(String name) {
    return getValue(name, Number.class, "a number");
  }

  boolean getFlag(String name) {
    return hasField(name) && getValue(name, Boolean.class, "true or false");
  }

  List<String> getStrings(String name) {
    List<?> list = hasField(name) ? getValue(name, List.class, "an array of strings") : List.of();
    if (!list.stream().allMatch(String.class::isInstance)) {
      throw createException(name, "an array of strings");
    }
    return list.stream().map(String.class::cast).toList();
  }

  String getIdentifier(String name) {
    return requireIdentifier(name, getString(name));
  }

  Set<String> getIdentifiers(String name) {
    List<String> identifiers = getStrings(name);
    identifiers.forEach(identifier -> requireIdentifier(name, identifier));
    return Set.copyOf(identifiers);
  }

  Optional<Instant> findInstant(String name) {
    return hasField(name) ? Optional.of(getInstant(name)) : Optional.empty();
  }

  Instant getInstant(String name) {
    try {
      return Instant.ofEpochMilli(Instant.parse(getString(name)).toEpochMilli());
    } catch (DateTimeException | ArithmeticException _) {
      throw createException(name, "a time in ISO 8601");
    }
  }

  <E extends Enum<E>> E getEnum(String name, Class<E> type) {
    try {
      return Enum.valueOf(type, getString(name).toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException _) {
      throw createException(
          name, "one of " + List.of(type.getEnumConstants()).toString().toLowerCase(Locale.ROOT));
    }
  }

  private <T> T getValue(String name, Class<T> type, String description) {
    Object value = values.get(name);
    if (value == null || !type.isInstance(value)) {
      throw createException(name, description);
    }
    return type.cast(value);
  }

  private static String requireIdentifier(String name, String value) {
    if (value.isEmpty()
        || value.length() > 64
        || !value.chars().allMatch(c -> (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z'))) {
      throw createException(name, "1 to 64 lower-case letters and digits");
    }
    return value;
  }

  private static IllegalArgumentException createException(String name, String description) {
    return new IllegalArgumentException("The field '" + name + "' must be " + description + ".");
  }
}
