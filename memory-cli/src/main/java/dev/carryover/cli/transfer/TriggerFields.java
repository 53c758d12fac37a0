package dev.carryover.cli.transfer;

import dev.carryover.Memory;
import dev.carryover.Triggers;
import dev.carryover.io.BadInputException;
import dev.carryover.io.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/// Converts a memory's triggers to and from the fields of a JSON object or of front matter.
final class TriggerFields {
  private static final String COMMENT_PREFIX = " <!-- carryover: ";
  private static final Pattern COMMENT = Pattern.compile(COMMENT_PREFIX + "(\\{[^>\\n]*}) -->\\z");

  /// The names that Carryover and Claude Code, Cursor and Copilot give the field.
  private static final List<String> PATH_FIELDS = List.of("paths", "globs", "applyto");

  private static final List<String> ALL_FILE_GLOBS = List.of("**", "**/*");

  private TriggerFields() {}

  /// Sets the triggers of `builder` to those in `fields`.
  static Memory.Builder parseTriggers(StrictJsonObject fields, Memory.Builder builder) {
    return builder
        .alwaysApply(fields.getBoolean("always_apply"))
        .keywords(fields.getStringList("keywords"))
        .paths(fields.getStringList("paths"))
        .commands(fields.getStringList("commands"));
  }

  /// Like [#parseTriggers], for the front matter of any agent's rule file. A rule for all files has
  /// no paths, and always applies.
  static Memory.Builder parseRuleScope(StrictJsonObject frontMatter, Memory.Builder builder) {
    List<String> paths =
        PATH_FIELDS.stream().flatMap(name -> frontMatter.getStringList(name).stream()).toList();
    parseTriggers(frontMatter, builder);
    // Cursor ignores the globs of a rule with alwaysApply.
    return frontMatter.getBoolean("alwaysapply")
            || paths.stream().anyMatch(ALL_FILE_GLOBS::contains)
        ? builder.alwaysApply(true).paths(List.of())
        : builder.paths(Triggers.requireValid("paths", paths));
  }

  /// Returns the triggers that `memory` has, by field name.
  static Map<String, Object> formatTriggers(Memory memory) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("always_apply", memory.alwaysApply());
    // YAML would write an alias for the second reference to one list.
    fields.put("keywords", new ArrayList<>(memory.keywords()));
    fields.put("paths", new ArrayList<>(memory.paths()));
    fields.put("commands", new ArrayList<>(memory.commands()));
    fields.values().removeAll(List.of(false, List.of()));
    return fields;
  }

  /// Returns an HTML comment with the triggers of `memory`, to append to its text in Markdown;
  /// empty if it has none.
  static String formatComment(Memory memory) {
    Map<String, Object> fields = formatTriggers(memory);
    return fields.isEmpty()
        ? ""
        : COMMENT_PREFIX + Json.serialize(fields).replace(">", "\\u003e") + " -->";
  }

  /// Moves the triggers of a [#formatComment] comment at the end of `text` to `builder`.
  static Memory.Builder parseComment(String text, Memory.Builder builder) {
    Matcher comment = COMMENT.matcher(text);
    if (!comment.find()) {
      return builder;
    }
    try (JsonParser parser = Json.createParser(comment.group(1))) {
      parser.nextToken();
      return parseTriggers(new StrictJsonObject(Json.parseObject(parser)), builder)
          .text(text.substring(0, comment.start()));
    } catch (JacksonException e) {
      throw new BadInputException(
          "The carryover comment is not valid JSON: " + Json.describeSyntaxError(e), e);
    }
  }
}
