package dev.carryover.team;

import dev.carryover.MemoryException;
import dev.carryover.io.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/// The front matter of a team file. The syntax is a subset of YAML: one `name: value` per line, and
/// lists in flow or block style. Unlike in YAML, a glob such as `*.{ts,tsx}` needs no quotes.
///
/// The session start hook parses every team file. This class replaces the general YAML parser
/// there, which is not on a hook's class path and costs about 1 ms of CPU time more per file.
final class TeamFrontMatter {
  static final String DELIMITER = "---";

  private static final List<String> FIELD_NAMES =
      List.of("kind", "date", "until", "tags", "paths", "keywords", "commands", "always_apply");

  private record Field(int lineIndex, List<String> values) {}

  private final Path file;
  private final Map<String, Field> fieldsByName = new HashMap<>();
  private final int bodyLineIndex;

  /// Parses the front matter in `lines`, if there is any. Blank lines and titles may precede it.
  ///
  /// @param file the source of `lines`, for error messages
  TeamFrontMatter(Path file, List<String> lines) {
    this.file = file;
    int index = 0;
    while (index < lines.size()
        && (lines.get(index).isBlank() || lines.get(index).startsWith("# "))) {
      index++;
    }
    boolean hasFrontMatter = index < lines.size() && lines.get(index).strip().equals(DELIMITER);
    bodyLineIndex = hasFrontMatter ? parseFields(lines, index) : 0;
  }

  /// Returns the index of the first line after the front matter.
  int getBodyLineIndex() {
    return bodyLineIndex;
  }

  List<String> getList(String name) {
    Field field = fieldsByName.get(name);
    return field == null ? List.of() : field.values();
  }

  /// Returns the value of field `name`, or an empty string if it is absent.
  String getString(String name) {
    return String.join(", ", getList(name));
  }

  /// Returns an exception with `message` and the location of field `name`.
  MemoryException createFieldError(String name, String message) {
    Field field = fieldsByName.get(name);
    return createError(file, field == null ? 0 : field.lineIndex(), message);
  }

  static MemoryException createError(Path file, int lineIndex, String message) {
    return new MemoryException(file + ", line " + (lineIndex + 1) + ": " + message);
  }

  /// Parses the lines after `openingIndex`, and returns the index after the closing delimiter.
  private int parseFields(List<String> lines, int openingIndex) {
    Field field = null;
    for (int index = openingIndex + 1; index < lines.size(); index++) {
      String line = lines.get(index).strip();
      if (line.equals(DELIMITER)) {
        return index + 1;
      } else if (line.startsWith("- ") && field != null) {
        field.values().addAll(splitValues(line.substring(2), index));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        field = parseField(line, index);
      }
    }
    throw createError(file, openingIndex, "The front matter is not closed. Add a line with ---.");
  }

  private Field parseField(String line, int lineIndex) {
    int colonIndex = line.indexOf(':');
    String name = line.substring(0, Math.max(0, colonIndex)).strip().toLowerCase(Locale.ROOT);
    if (!FIELD_NAMES.contains(name)) {
      throw createError(
          file, lineIndex, "Expected 'name: value' with one of the names " + FIELD_NAMES + ".");
    }
    Field field =
        new Field(lineIndex, splitValues(line.substring(colonIndex + 1).strip(), lineIndex));
    if (fieldsByName.put(name, field) != null) {
      throw createError(file, lineIndex, "The field '" + name + "' occurs twice. Remove one.");
    }
    return field;
  }

  /// Splits `text` at the commas that are neither in quotes nor in a glob's braces.
  private List<String> splitValues(String text, int lineIndex) {
    List<String> values = new ArrayList<>();
    boolean isFlowList = text.startsWith("[");
    int valueStart = isFlowList ? 1 : 0;
    int bracketDepth = 0;
    char openQuote = 0;
    int offset = valueStart;
    for (; offset < text.length(); offset++) {
      char c = text.charAt(offset);
      if (openQuote != 0) {
        offset += c == '\\' && openQuote == '"' ? 1 : 0;
        openQuote = c == openQuote ? 0 : openQuote;
      } else if ((c == '"' || c == '\'') && text.substring(valueStart, offset).isBlank()) {
        openQuote = c;
      } else if ((c == ']' && bracketDepth == 0) || text.startsWith(" #", offset)) {
        break;
      } else if (c == ',' && bracketDepth == 0) {
        values.add(removeQuotes(text.substring(valueStart, offset).strip(), lineIndex));
        valueStart = offset + 1;
      } else {
        bracketDepth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
      }
    }
    if (openQuote != 0 || isFlowList != text.startsWith("]", offset)) {
      throw createError(
          file, lineIndex, "A quote or a bracket is not closed. Close it on this line.");
    }
    String trailingText = isFlowList ? text.substring(offset + 1).strip() : "";
    if (!trailingText.isEmpty() && !trailingText.startsWith("#")) {
      throw createError(
          file, lineIndex, "Text follows the closing bracket. Put the value in quotes.");
    }
    values.add(removeQuotes(text.substring(valueStart, offset).strip(), lineIndex));
    values.removeAll(List.of(""));
    return values;
  }

  private String removeQuotes(String value, int lineIndex) {
    if (!value.startsWith("\"") && !value.startsWith("'")) {
      return value;
    }
    if (value.charAt(value.length() - 1) != value.charAt(0)) {
      throw createError(
          file, lineIndex, "Text follows the closing quote. Separate values with commas.");
    }
    if (value.startsWith("'")) {
      return value.substring(1, value.length() - 1).replace("''", "'");
    }
    try (JsonParser parser = Json.createParser(value)) {
      parser.nextToken();
      return parser.getString();
    } catch (JacksonException _) {
      throw createError(
          file,
          lineIndex,
          "A double-quoted string has an invalid escape sequence. Double the backslash.");
    }
  }
}
