package dev.carryover.transcripts.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A lenient view of a JSON object without a schema. A field that is absent or has another type
/// reads as empty.
///
/// A field that the [FieldSelector] does not list was skipped, and would silently read as empty
/// too. With assertions enabled, as in tests, requesting one throws.
public final class JsonObject {
  private final Map<?, ?> values;
  private final @Nullable FieldSelector selector;

  /// Wraps `values`, which may contain maps, lists, strings, numbers and booleans.
  public JsonObject(Map<?, ?> values) {
    this(values, null);
  }

  /// Wraps the `values` that `selector` has read; null if no field was skipped.
  JsonObject(Map<?, ?> values, @Nullable FieldSelector selector) {
    this.values = values;
    this.selector = selector;
  }

  /// Returns the underlying map.
  public Map<?, ?> toMap() {
    return values;
  }

  /// Returns true if the field `name` is present and not null.
  public boolean hasValue(String name) {
    return getValue(name) != null;
  }

  /// Returns the field `name` if it is a string or a number, and otherwise an empty string.
  public String getString(String name) {
    Object value = getValue(name);
    return value instanceof String || value instanceof Number ? value.toString() : "";
  }

  /// Returns the string in the field `name` or, if that is empty, in `fallbackName`.
  public String getStringOrFallback(String name, String fallbackName) {
    String text = getString(name);
    return text.isEmpty() ? getString(fallbackName) : text;
  }

  /// Returns true if the field `name` is the string `expected`.
  public boolean hasStringValue(String name, String expected) {
    return expected.equals(getValue(name));
  }

  /// Returns true if the field `name` is true or "true". Hook templates convert booleans to
  /// strings.
  public boolean isTrue(String name) {
    Object value = getValue(name);
    return value instanceof Boolean booleanValue ? booleanValue : "true".equals(value);
  }

  /// Returns the nested object in the field `name`.
  public JsonObject getObject(String name) {
    return getValue(name) instanceof Map<?, ?> map
        ? createChild(name, map)
        : createChild(name, Map.of());
  }

  /// Returns the elements of the array in the field `name`.
  public List<?> getList(String name) {
    return getValue(name) instanceof List<?> list ? list : List.of();
  }

  /// Returns the elements of the array in the field `name` that are objects.
  public List<JsonObject> getObjects(String name) {
    List<JsonObject> objects = new ArrayList<>();
    for (Object element : getList(name)) {
      if (element instanceof Map<?, ?> map) {
        objects.add(createChild(name, map));
      }
    }
    return objects;
  }

  /// Returns the texts of a message's content, which is a string or an array of parts with a
  /// `text`.
  public List<String> getTextParts(String name) {
    if (getValue(name) instanceof String text) {
      return List.of(text);
    }
    List<String> texts = new ArrayList<>();
    for (JsonObject part : getObjects(name)) {
      if (part.hasValue("text")) {
        texts.add(part.getString("text"));
      }
    }
    return List.copyOf(texts);
  }

  /// Returns the texts of a message's content, joined by line breaks.
  public String getJoinedText(String name) {
    List<String> texts = getTextParts(name);
    return texts.size() == 1 ? texts.getFirst() : String.join("\n", texts);
  }

  private @Nullable Object getValue(String name) {
    assert selector == null || selector.findChild(name) != null
        : "The field '" + name + "' is not listed in the reader's FieldSelector";
    return values.get(name);
  }

  private JsonObject createChild(String name, Map<?, ?> childValues) {
    return new JsonObject(childValues, selector == null ? null : selector.findChild(name));
  }
}
