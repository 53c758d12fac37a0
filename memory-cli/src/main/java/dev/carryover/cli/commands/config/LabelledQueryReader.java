package dev.carryover.cli.commands.config;

import dev.carryover.eval.LabelledQuery;
import dev.carryover.io.BadInputException;
import dev.carryover.io.Json;
import dev.carryover.io.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/// Reads the file of `eval --queries`: JSON Lines, or an array of the same objects.
final class LabelledQueryReader {
  private LabelledQueryReader() {}

  static List<LabelledQuery> readQueries(Path file) {
    List<LabelledQuery> queries = new ArrayList<>();
    try (JsonParser parser = Json.createParser(TextFiles.readText(file))) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
          String location = file + ", line " + parser.currentTokenLocation().getLineNr();
          queries.add(parseQuery(Json.parseObject(parser), location));
        }
      }
    } catch (JacksonException e) {
      throw Json.createSyntaxException(file, e);
    }
    if (queries.isEmpty()) {
      throw new BadInputException(file + " contains no queries.");
    }
    return queries;
  }

  private static LabelledQuery parseQuery(Map<String, Object> object, String location) {
    if (!(object.get("text") instanceof String text) || text.isBlank()) {
      throw new BadInputException(location + ": \"text\" must be a non-blank string.");
    }
    if (!(object.get("evidence") instanceof List<?> ids) || ids.isEmpty()) {
      throw new BadInputException(location + ": \"evidence\" must be a list of one or more ids.");
    }
    return new LabelledQuery(
        text, ids.stream().map(id -> id.toString().strip()).collect(Collectors.toSet()));
  }
}
