package dev.carryover.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// Reads small, user-edited text files.
public final class TextFiles {
  /// The maximum size of a file, in bytes.
  public static final int MAX_BYTES = 8 << 20;

  /// The character that some editors write at the start of a UTF-8 file.
  public static final String BYTE_ORDER_MARK = "\uFEFF";

  /// The character that replaces a malformed byte sequence.
  public static final String REPLACEMENT_CHARACTER = "\uFFFD";

  private TextFiles() {}

  /// Returns `text` without its leading byte order mark, if it has one.
  public static String stripByteOrderMark(String text) {
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  /// Reads `file` as UTF-8, removes a byte order mark and normalizes line endings to LF.
  ///
  /// @throws MemoryException with the file and the cause
  public static String readText(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      return readText(input, file);
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
  }

  /// Reads `input` in the same way as a file. Error messages refer to it as `displayName`.
  public static String readText(InputStream input, Path displayName) {
    try {
      DecodedText decoded = decodeText(input);
      if (decoded.hasMalformedBytes()) {
        throw new CharacterCodingException();
      }
      return decoded.text();
    } catch (IOException e) {
      throw FileErrors.createException("read", displayName, e);
    }
  }

  /// A text in which [#REPLACEMENT_CHARACTER] replaces each malformed byte sequence.
  public record DecodedText(String text, boolean hasMalformedBytes) {}

  /// Like [#readText(InputStream,Path)], but accepts malformed byte sequences.
  public static DecodedText decodeText(InputStream input) throws IOException {
    byte[] bytes = input.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than " + (MAX_BYTES >> 20) + " MB. Split it");
    }
    String text = new String(bytes, UTF_8);
    if (text.indexOf(0) >= 0) {
      throw new CharacterCodingException();
    }
    return new DecodedText(
        stripByteOrderMark(text).replace("\r\n", "\n").replace('\r', '\n'),
        text.contains(REPLACEMENT_CHARACTER) && !Arrays.equals(text.getBytes(UTF_8), bytes));
  }
}
