package dev.carryover.io;

import dev.carryover.EnumLabels;
import dev.carryover.MemoryException;
import dev.carryover.text.Texts;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/// Reads and writes JSON as maps, lists, strings, numbers and booleans. It uses only Jackson's
/// streaming API, because loading data binding would add a sixth to the time of a cold hook. A JSON
/// null is read as an absent value.
public final class Json {
  private static final JsonFactory FACTORY = new JsonFactory();

  private Json() {}

  /// Returns a mutable, insertion-ordered object of alternating field names and values.
  public static Map<String, Object> createObject(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put(namesAndValues[i].toString(), namesAndValues[i + 1]);
    }
    return object;
  }

  /// Creates a parser of `text`.
  public static JsonParser createParser(String text) {
    return FACTORY.createParser(ObjectReadContext.empty(), text);
  }

  /// Creates a parser that reads `input`, and closes it when it is closed.
  public static JsonParser createParser(InputStream input) {
    return FACTORY.createParser(ObjectReadContext.empty(), input);
  }

  /// Creates a parser of `length` bytes from `offset`.
  public static JsonParser createParser(byte[] bytes, int offset, int length) {
    return FACTORY.createParser(ObjectReadContext.empty(), bytes, offset, length);
  }

  /// Throws the cause of `exception` if the input could not be read, and returns if the input was
  /// malformed. Jackson reports both as [JacksonException], but only malformed input may be
  /// skipped.
  public static void rethrowReadFailure(JacksonException exception) throws IOException {
    if (exception instanceof JacksonIOException failure
        && !(failure.getCause() instanceof CharConversionException)) {
      throw Objects.requireNonNull(failure.getCause());
    }
  }

  /// Reads `file`, which contains one object or is empty.
  ///
  /// @throws MemoryException with the file, the line number and the cause
  public static Map<String, Object> readObject(Path file) {
    JsonFactory strictFactory =
        JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
    try (JsonParser parser =
        strictFactory.createParser(ObjectReadContext.empty(), Files.newInputStream(file))) {
      if (parser.nextToken() == null) {
        return new LinkedHashMap<>();
      }
      Map<String, Object> object = parseObject(parser);
      if (parser.nextToken() != null) {
        throw new StreamReadException(parser, "Unexpected content after the object");
      }
      return object;
    } catch (JacksonIOException e) {
      throw FileErrors.createException("read", file, Objects.requireNonNull(e.getCause()));
    } catch (JacksonException e) {
      throw createSyntaxException(file, e);
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
  }

  /// Returns an exception that names `file`, the line and the cause of the syntax error `e`.
  public static MemoryException createSyntaxException(Path file, JacksonException e) {
    String location = e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
    return new MemoryException(file + location + ": not valid JSON. " + describeSyntaxError(e), e);
  }

  /// Describes the syntax error `e` in one sentence, without Jackson's configuration advice.
  public static String describeSyntaxError(JacksonException e) {
    String message = e.getOriginalMessage();
    if (message.contains("comment")) {
      return "JSON has no comments.";
    }
    String summary = Texts.truncate(message.split(": | \\(code ", 2)[0].replace("('", "'"), 80);
    return summary + (summary.matches(".*'[]}]'") ? ". Is there a comma before it?" : ".");
  }

  /// Parses the object that starts at the current token of `parser`, and no subsequent tokens.
  public static Map<String, Object> parseObject(JsonParser parser) {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new StreamReadException(parser, "Expected an object in { }");
    }
    Map<String, Object> object = new LinkedHashMap<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      if (parser.nextToken() != JsonToken.VALUE_NULL) {
        object.put(name, parseValue(parser));
      }
    }
    return object;
  }

  /// Parses the value that starts at the current token of `parser`, which must not be null.
  public static Object parseValue(JsonParser parser) {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      return parseObject(parser);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Object> list = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (parser.currentToken() != JsonToken.VALUE_NULL) {
          list.add(parseValue(parser));
        }
      }
      return list;
    }
    if (token.isNumeric()) {
      return parser.getNumberValue();
    }
    return token.isBoolean() ? (Object) parser.getBooleanValue() : parser.getString();
  }

  /// Serializes `value` on one line. An enum constant is written as its label, and any other
  /// unsupported type as its `toString()`.
  public static String serialize(Object value) {
    return serialize(value, ObjectWriteContext.empty());
  }

  private static String serialize(Object value, ObjectWriteContext context) {
    StringWriter writer = new StringWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(context, writer)) {
      writeValue(generator, value);
    }
    return writer.toString();
  }

  /// Serializes `value` with indentation, for a file that users edit.
  public static String serializeIndented(Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    ObjectWriteContext indentingContext =
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter(separators)
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
          }
        };
    return serialize(value, indentingContext) + "\n";
  }

  // Not a pattern switch, whose bootstrap generates a class in every cold hook.
  @SuppressWarnings("IfChainToSwitch")
  private static void writeValue(JsonGenerator generator, Object value) {
    if (value instanceof Map<?, ?> object) {
      generator.writeStartObject();
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        generator.writeName(formatScalar(entry.getKey()));
        writeValue(generator, entry.getValue());
      }
      generator.writeEndObject();
    } else if (value instanceof Collection<?> list) {
      generator.writeStartArray();
      for (Object element : list) {
        writeValue(generator, element);
      }
      generator.writeEndArray();
    } else if (value instanceof Double number) {
      generator.writeNumber(number);
    } else if (value instanceof Number || value instanceof Boolean) {
      generator.writeRawValue(value.toString());
    } else {
      generator.writeString(formatScalar(value));
    }
  }

  private static String formatScalar(Object value) {
    return value instanceof Enum<?> constant ? EnumLabels.of(constant) : value.toString();
  }
}
