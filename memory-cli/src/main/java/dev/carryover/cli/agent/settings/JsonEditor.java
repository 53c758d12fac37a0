package dev.carryover.cli.agent.settings;

import dev.carryover.MemoryException;
import dev.carryover.io.Json;
import dev.carryover.io.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/// Edits a JSON document by splicing its text, which preserves the user's field order, indentation,
/// line endings and comments. Values are addressed by JSON pointers.
public final class JsonEditor {
  private static final Pattern FIRST_INDENT = Pattern.compile("^([ \\t]+)\"", Pattern.MULTILINE);
  private static final Pattern COMMENT_OR_COMMA = Pattern.compile("//[^\\n]*|(?s:/\\*.*?\\*/)|,");

  /// An array element, or an object field including its name, with its offsets in the text.
  private record Member(String name, int start, int end) {}

  /// An object or an array, with the offsets of its opening and closing brackets.
  private record Container(int openOffset, int closeOffset, List<Member> members) {}

  private final Path file;
  private final ObjectMapper mapper;
  private final String byteOrderMark;
  private final String newline;
  private final String indent;
  private String text;
  private JsonNode tree;
  private boolean changed;

  JsonEditor(Path file, String content, boolean allowComments) {
    this.file = file;
    mapper =
        JsonMapper.builder()
            .configure(JsonReadFeature.ALLOW_JAVA_COMMENTS, allowComments)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    String json = TextFiles.stripByteOrderMark(content);
    byteOrderMark = content.substring(0, content.length() - json.length());
    text = json.isBlank() ? "{}\n" : json;
    newline = text.contains("\r\n") ? "\r\n" : "\n";
    Matcher indentMatcher = FIRST_INDENT.matcher(text);
    indent = indentMatcher.find() ? indentMatcher.group(1) : "  ";
    tree = parseTree();
    if (!tree.isObject()) {
      throw createSyntaxError("", "the top-level value must be an object in { }");
    }
  }

  /// Returns the pointer to the field `name` of `parent`, escaping special characters.
  public static String appendToPointer(String parent, String name) {
    return JsonPointer.compile(parent).appendProperty(name).toString();
  }

  /// Returns the value at `pointer`; a missing node if there is none.
  public JsonNode getNode(String pointer) {
    return tree.at(pointer);
  }

  /// Returns true if the value at `pointer` equals `value`.
  public boolean hasEqualValue(String pointer, Object value) {
    return getNode(pointer).equals(mapper.valueToTree(value));
  }

  /// Sets the field at `pointer`, creating missing parent objects.
  public void putValue(String pointer, Object value) {
    if (hasEqualValue(pointer, value)) {
      return;
    }
    removeValue(pointer);
    JsonPointer compiledPointer = JsonPointer.compile(pointer);
    String parent = compiledPointer.head().toString();
    String name = compiledPointer.last().getMatchingProperty();
    if (getNode(parent).isMissingNode() || getNode(parent).isNull()) {
      putValue(parent, Map.of(name, value));
    } else if (getNode(parent).isObject()) {
      insertMember(parent, Json.serialize(name) + ": " + Json.serializeIndented(value));
    } else {
      throw createSyntaxError("", parent + " must be an object in { }");
    }
  }

  /// Appends `element` to the array at `pointer`, creating the array if it is missing.
  public void appendElement(String pointer, Object element) {
    if (getNode(pointer).isMissingNode() || getNode(pointer).isNull()) {
      putValue(pointer, List.of(element));
    } else if (getNode(pointer).isArray()) {
      insertMember(pointer, Json.serializeIndented(element));
    } else {
      throw createSyntaxError("", pointer + " must be an array in [ ]");
    }
  }

  /// Removes the value at `pointer`, if any, and each ancestor that becomes empty.
  public void removeAndPruneParents(String pointer) {
    if (!getNode(pointer).isMissingNode()) {
      removeValue(pointer);
      String parent = JsonPointer.compile(pointer).head().toString();
      if (!parent.isEmpty() && getNode(parent).isEmpty()) {
        removeAndPruneParents(parent);
      }
    }
  }

  /// Removes the value at `pointer`, if any.
  public void removeValue(String pointer) {
    if (getNode(pointer).isMissingNode()) {
      return;
    }
    JsonPointer compiledPointer = JsonPointer.compile(pointer);
    Container parent = parseContainer(compiledPointer.head());
    List<Member> members = parent.members();
    int index =
        members.stream()
            .map(Member::name)
            .toList()
            .indexOf(compiledPointer.last().getMatchingProperty());
    Member member = members.get(index);
    StringBuilder newText = new StringBuilder(text);
    int start = text.substring(0, member.start()).stripTrailing().length();
    // A line comment before the member must retain its line break.
    if (text.substring(index == 0 ? parent.openOffset() : members.get(index - 1).end(), start)
        .contains("//")) {
      start = member.start();
    }
    if (members.size() == 1) {
      boolean hasNoComments =
          start == parent.openOffset() + 1
              && text.substring(member.end(), parent.closeOffset()).isBlank();
      newText.delete(start, hasNoComments ? parent.closeOffset() : member.end());
    } else if (index == 0) {
      newText.deleteCharAt(findCommaAfter(member)).delete(start, member.end());
    } else {
      newText.delete(start, member.end()).deleteCharAt(findCommaAfter(members.get(index - 1)));
    }
    setText(newText.toString());
  }

  boolean isChanged() {
    return changed;
  }

  String getText() {
    return byteOrderMark + text;
  }

  private int findCommaAfter(Member member) {
    return COMMENT_OR_COMMA
        .matcher(text)
        .region(member.end(), text.length())
        .results()
        .filter(match -> match.group().equals(","))
        .findFirst()
        .orElseThrow()
        .start();
  }

  private void insertMember(String pointer, String memberJson) {
    Container parent = parseContainer(JsonPointer.compile(pointer));
    String parentIndent = indent.repeat((int) pointer.chars().filter(c -> c == '/').count());
    StringBuilder lines = new StringBuilder();
    for (String line : memberJson.lines().toList()) {
      int depth = (line.length() - line.stripLeading().length()) / 2;
      lines
          .append(newline)
          .append(parentIndent)
          .append(indent.repeat(depth + 1))
          .append(line.strip());
    }
    StringBuilder newText = new StringBuilder(text);
    if (parent.members().isEmpty()) {
      newText.insert(parent.openOffset() + 1, lines + newline + parentIndent);
    } else {
      newText.insert(parent.members().getLast().end(), "," + lines);
    }
    setText(newText.toString());
  }

  private Container parseContainer(JsonPointer pointer) {
    try (JsonParser parser = mapper.createParser(text.toCharArray())) {
      parser.nextToken();
      for (JsonPointer remainingPointer = pointer;
          !remainingPointer.matches();
          remainingPointer = remainingPointer.tail()) {
        for (int index = 0;
            !readMemberName(parser, parser.nextToken(), index)
                .equals(remainingPointer.getMatchingProperty());
            index++) {
          parser.skipChildren();
        }
      }
      int openOffset = getTokenOffset(parser);
      List<Member> members = new ArrayList<>();
      for (JsonToken token = parser.nextToken(); !token.isStructEnd(); token = parser.nextToken()) {
        int start = getTokenOffset(parser);
        String name = readMemberName(parser, token, members.size());
        parser.skipChildren();
        parser.finishToken();
        members.add(new Member(name, start, (int) parser.currentLocation().getCharOffset()));
      }
      return new Container(openOffset, getTokenOffset(parser), members);
    }
  }

  /// Returns the name of the member that starts at `token`, or `index` for an array element, and
  /// advances `parser` to its value.
  private static String readMemberName(JsonParser parser, JsonToken token, int index) {
    if (token != JsonToken.PROPERTY_NAME) {
      return Integer.toString(index);
    }
    String name = parser.currentName();
    parser.nextToken();
    return name;
  }

  private static int getTokenOffset(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  private void setText(String newText) {
    text = newText;
    tree = parseTree();
    changed = true;
  }

  private JsonNode parseTree() {
    try {
      return mapper.readTree(text);
    } catch (JacksonException e) {
      throw createSyntaxError(
          e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr(),
          "not valid JSON. " + e.getOriginalMessage());
    }
  }

  private MemoryException createSyntaxError(String location, String cause) {
    return new MemoryException(
        file + location + ": " + cause + ". Fix the file; nothing was changed.");
  }
}
