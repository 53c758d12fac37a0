package dev.carryover.io;

import dev.carryover.Globs;
import dev.carryover.MemoryException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/// A Markdown file, split into its YAML front matter (between two `---` lines) and its body.
///
/// @param fields the fields by lower-case name; empty if the file has no front matter. Values are
///   strings (so that an id such as `1e500000` is preserved), or lists and maps of strings
/// @param body the text after the front matter, stripped
/// @param bodyLineNumber the 1-based number of the body's first line
public record FrontMatter(Map<String, Object> fields, String body, int bodyLineNumber) {
  private static final int MAX_CODE_POINTS = 256 << 10;

  /// Blank lines or a heading may precede the front matter.
  private static final Pattern OPENING_DELIMITER =
      Pattern.compile("\\s*+(?:# [^\\n]*+\\s++)?---[ \\t]*+\\n(?=\\s*+[\\w\"'-]++[ \\t]*:)");

  private static final Pattern CLOSING_DELIMITER = Pattern.compile("(?m)^---[ \\t]*$");

  /// Users and agents write these fields unquoted, with colons and hashes that are YAML syntax.
  private static final Pattern UNQUOTED_TEXT_FIELD =
      Pattern.compile("(?im)^(name|title|description):[ \\t]++([^\"'|>\\n].*+)$(?!\\n[ \\t]+\\S)");

  /// Cursor writes globs unquoted, although `*` starts an alias in YAML. Group 1 is a field name or
  /// a list marker, and group 2 the globs.
  private static final Pattern UNQUOTED_GLOBS =
      Pattern.compile(
          "(?im)^((?:globs|paths|applyTo):[ \\t]++(?=[^\"'\\n]*+$)(?=[^\\n]*\\*)|[ \\t]*+- (?=\\*))([^\\n]++)");

  private static final List<String> NULL_LITERALS = List.of("null", "~");

  /// Reads and parses `file`.
  ///
  /// @throws MemoryException with the file, the line number and the cause
  public static FrontMatter readFile(Path file) {
    return parseDocument(TextFiles.readText(file), file);
  }

  /// Parses `text`, which [TextFiles] has read from `file`.
  public static FrontMatter parseDocument(String text, Path file) {
    Matcher opening = OPENING_DELIMITER.matcher(text);
    if (!opening.lookingAt()) {
      return withBody(Map.of(), text, 0);
    }
    int lineNumber = getLineNumber(text, opening.end());
    Matcher closing = CLOSING_DELIMITER.matcher(text);
    if (!closing.find(opening.end())) {
      throw createSyntaxError(file, lineNumber - 1, "the closing --- line is missing", null);
    }
    String yaml =
        UNQUOTED_TEXT_FIELD
            .matcher(text.substring(opening.end(), closing.start()))
            .replaceAll(
                field -> "$1: " + Matcher.quoteReplacement(Json.serialize(field.group(2).strip())));
    return withBody(
        parseYaml(
            UNQUOTED_GLOBS.matcher(yaml).replaceAll(FrontMatter::quoteGlobs), file, lineNumber),
        text,
        closing.end());
  }

  private static String quoteGlobs(MatchResult field) {
    String globs = field.group(2).replaceFirst(" #.*", "").strip().replaceFirst("^\\[(.*)]$", "$1");
    return "$1" + Matcher.quoteReplacement(Json.serialize(globs));
  }

  /// Returns a Markdown document with `fields`, in iteration order, and `body`.
  public static String formatDocument(Map<String, ?> fields, String body) {
    DumpSettings settings =
        DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).setSplitLines(false).build();
    return "---\n" + new Dump(settings).dumpToString(fields) + "---\n\n" + body + "\n";
  }

  /// Returns the field `name` if it is a non-blank string.
  public Optional<String> findString(String name) {
    return fields.get(name) instanceof String text && !text.isBlank()
        ? Optional.of(text.strip())
        : Optional.empty();
  }

  /// Returns the elements of the field `name`, which is a list or a comma-separated string.
  public List<String> getList(String name) {
    List<?> values =
        fields.get(name) instanceof List<?> list
            ? list
            : Globs.splitGlobList(findString(name).orElse(""));
    return values.stream()
        .map(value -> String.valueOf(value).strip())
        .filter(value -> !value.isEmpty())
        .toList();
  }

  private static Map<String, Object> parseYaml(String yaml, Path file, int lineNumber) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new FailsafeSchema())
            .setTagConstructors(Map.of(Tag.NULL, _ -> ""))
            .setCodePointLimit(MAX_CODE_POINTS)
            .setMaxAliasesForCollections(0)
            .build();
    Object document;
    try {
      document = new Load(settings).loadFromString(yaml);
    } catch (MarkedYamlEngineException e) {
      int lineOffset = e.getProblemMark().map(mark -> mark.getLine()).orElse(0);
      throw createSyntaxError(file, lineNumber + lineOffset, e.getProblem(), e);
    } catch (YamlEngineException e) {
      throw createSyntaxError(file, lineNumber, String.valueOf(e.getMessage()), e);
    } catch (StackOverflowError e) { // The parser does not limit the nesting depth.
      throw createSyntaxError(file, lineNumber, "it is nested too deeply", null);
    }
    if (!(document instanceof Map<?, ?> map)) {
      throw createSyntaxError(file, lineNumber, "each line must have the form 'name: value'", null);
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    map.forEach((name, value) -> {
      if (value != null && !value.equals("") && !NULL_LITERALS.contains(value)) {
        fields.put(String.valueOf(name).toLowerCase(Locale.ROOT), value);
      }
    });
    return fields;
  }

  private static FrontMatter withBody(Map<String, Object> fields, String text, int bodyOffset) {
    String body = text.substring(bodyOffset).stripLeading();
    return new FrontMatter(
        fields, body.stripTrailing(), getLineNumber(text, text.length() - body.length()));
  }

  private static int getLineNumber(String text, int offset) {
    return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
  }

  private static BadInputException createSyntaxError(
      Path file, int lineNumber, String reason, @Nullable Throwable cause) {
    return new BadInputException(
        file + ", line " + lineNumber + ": the front matter is not valid: " + reason + ".", cause);
  }
}
