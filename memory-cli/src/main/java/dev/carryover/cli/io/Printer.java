package dev.carryover.cli.io;

import dev.carryover.io.Json;
import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.function.Consumer;

/// Prints text and JSON. The only escape sequences that it emits are those of a [TextStyle].
/// Control characters in text are replaced by visible symbols, so stored text cannot control the
/// terminal.
public final class Printer {
  private final PrintWriter writer;
  private final boolean colorEnabled;

  /// Creates a printer that writes to `writer`, with ANSI colors if `colorEnabled` is true.
  public Printer(PrintWriter writer, boolean colorEnabled) {
    this.writer = writer;
    this.colorEnabled = colorEnabled;
  }

  /// Prints unstyled and [styled][TextStyle#applyTo] `parts`, followed by a newline.
  public void printLine(Object... parts) {
    writer.print(joinParts(parts).append('\n'));
  }

  /// Prints `parts` without a newline.
  public void printParts(Object... parts) {
    writer.print(joinParts(parts));
  }

  private StringBuilder joinParts(Object... parts) {
    StringBuilder line = new StringBuilder();
    for (Object part : parts) {
      if (!(part instanceof TextStyle.StyledText styled)) {
        line.append(replaceControlCharacters(part.toString()));
      } else if (colorEnabled) {
        line.append("\033[").append(styled.style().ansiCode).append('m');
        line.append(replaceControlCharacters(styled.text())).append("\033[0m");
      } else {
        line.append(replaceControlCharacters(styled.text()));
      }
    }
    return line;
  }

  /// Prints `value` as one line of JSON.
  public void printJson(Object value) {
    writer.print(formatJsonLine(value));
    writer.print('\n');
  }

  /// Streams a JSON array of the elements that `producer` passes to its argument.
  public void printJsonArray(Consumer<Consumer<Object>> producer) {
    String[] separator = {"["};
    producer.accept(element -> {
      writer.print(separator[0]);
      writer.print(formatJsonLine(element));
      separator[0] = ",\n";
    });
    writer.print(separator[0].equals("[") ? "[]\n" : "]\n");
  }

  /// Flushes the underlying writer.
  public void flush() {
    writer.flush();
  }

  /// Formats `count` with its noun: "1 memory" or "1,200 memories".
  public static String formatCount(long count, String singular, String plural) {
    return formatNumber(count) + " " + (count == 1 ? singular : plural);
  }

  /// Formats the non-negative `count` with commas as thousands separators.
  public static String formatNumber(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int index = digits.length() - 3; index > 0; index -= 3) {
      digits.insert(index, ',');
    }
    return digits.toString();
  }

  /// Pads `value` with trailing spaces to `width` characters.
  public static String padRight(Object value, int width) {
    return value + " ".repeat(Math.max(0, width - value.toString().length()));
  }

  private static String replaceControlCharacters(String text) {
    if (hasNoControlCharacters(text)) {
      return text;
    }
    char[] chars = text.replace("\r\n", "\n").toCharArray();
    for (int i = 0; i < chars.length; i++) {
      char c = chars[i];
      if (c < ' ' && c != '\n' && c != '\t') {
        chars[i] = (char) (0x2400 + c); // The Unicode block Control Pictures.
      } else if (isExtendedControlCharacter(c)) {
        chars[i] = '\uFFFD';
      }
    }
    return new String(chars);
  }

  /// Serializes `value` with every control character escaped, not only those below U+0020.
  public static String formatJsonLine(Object value) {
    String json = Json.serialize(value);
    if (hasNoControlCharacters(json)) {
      return json;
    }
    StringBuilder escaped = new StringBuilder(json.length());
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (isExtendedControlCharacter(c)) {
        escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  private static boolean hasNoControlCharacters(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || (c >= 0x7F && isExtendedControlCharacter(c))) {
        return false;
      }
    }
    return true;
  }

  /// Returns true for DEL, C1 control characters, Unicode line separators and bidirectional
  /// overrides.
  private static boolean isExtendedControlCharacter(char c) {
    return (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || c == 0x202D || c == 0x202E;
  }
}
