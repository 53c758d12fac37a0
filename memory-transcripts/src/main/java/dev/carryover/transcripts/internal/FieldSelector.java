package dev.carryover.transcripts.internal;

import dev.carryover.io.Json;
import dev.carryover.transcripts.format.InvalidRecordException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;

/// Selects the fields of a record that a reader uses. Other fields are skipped without being
/// allocated.
public final class FieldSelector {
  /// The maximum size of the selected values of one record.
  private static final int MAX_RECORD_CHARS = 8 << 20;

  private static final int VALUE_OVERHEAD_CHARS = 32;

  private final Map<String, FieldSelector> children = new HashMap<>();
  private Set<String> excludedTypes = Set.of();

  private FieldSelector() {}

  /// Creates a selector from whitespace-separated `paths` with dots between the levels. A path into
  /// an array applies to its elements, and `*` matches any name.
  public static FieldSelector of(String paths) {
    FieldSelector root = new FieldSelector();
    for (String path : paths.replace('\n', ' ').split(" ", -1)) {
      FieldSelector selector = root;
      for (String name : path.split("\\.", -1)) {
        selector.children.putIfAbsent(name, new FieldSelector());
        selector = Objects.requireNonNull(selector.children.get(name));
      }
    }
    return root;
  }

  /// Makes this selector skip a record as soon as its field "type" is one of `types`.
  public FieldSelector excludeTypes(String... types) {
    excludedTypes = Set.of(types);
    return this;
  }

  /// Reads the selected fields of the object in `json`.
  public JsonObject readObject(String json) {
    try (JsonParser parser = Json.createParser(json)) {
      parser.nextToken();
      return readObject(parser).orElseGet(() -> new JsonObject(Map.of(), this));
    }
  }

  /// Like [#readObject(String)], but returns an empty object if `json` is invalid, as the text that
  /// a model or a tool generated may be.
  public JsonObject readObjectOrEmpty(String json) {
    try {
      return readObject(json);
    } catch (JacksonException _) {
      return new JsonObject(Map.of(), this);
    }
  }

  /// Reads the object that starts at the current token of `parser`. If its type is excluded,
  /// returns empty and leaves `parser` inside the object.
  public Optional<JsonObject> readObject(JsonParser parser) {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new StreamReadException(parser, "Expected an object");
    }
    Map<String, Object> object = readFields(parser, new int[1]);
    return object == null ? Optional.empty() : Optional.of(new JsonObject(object, this));
  }

  /// Returns the selector for the value of the field `name`; null if it is not selected.
  @Nullable FieldSelector findChild(String name) {
    FieldSelector child = children.get(name);
    return child != null ? child : children.get("*");
  }

  private @Nullable Map<String, Object> readFields(JsonParser parser, int[] charCount) {
    Map<String, Object> object = new LinkedHashMap<>();

    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      FieldSelector child = findChild(name);
      Object value = child == null ? null : child.readValue(parser, charCount);
      if (value == null) {
        parser.skipChildren();
      } else if (name.equals("type") && excludedTypes.contains(value)) {
        return null;
      } else {
        object.put(name, value);
      }
    }
    return object;
  }

  private @Nullable Object readValue(JsonParser parser, int[] charCount) {
    charCount[0] += VALUE_OVERHEAD_CHARS;
    if (charCount[0] > MAX_RECORD_CHARS) {
      throw new InvalidRecordException("the record contains more than 8 MB of messages");
    }
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      return readFields(parser, charCount);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Object> list = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        Object element = readValue(parser, charCount);
        if (element != null) {
          list.add(element);
        }
      }
      return list;
    }
    if (token == JsonToken.VALUE_STRING) {
      charCount[0] += parser.getStringLength();
    }
    return token == JsonToken.VALUE_NULL ? null : Json.parseValue(parser);
  }
}
