package dev.carryover.transcripts.internal;

import java.io.IOException;
import java.io.InputStream;

/// Truncates each JSON string after 1 MB. Jackson can skip a string or read it completely, but
/// cannot read a prefix. Strings are truncated between words, so that no partial secret remains
/// that the redactor would not match. The stream does not read ahead, so it blocks no longer than
/// its source.
public final class TruncatingJsonInputStream extends InputStream {
  static final int MAX_STRING_BYTES = 1 << 20;

  /// The range before the limit in which a space ends a string. A longer word is binary data.
  private static final int WORD_BOUNDARY_WINDOW_BYTES = 16 << 10;

  private final InputStream source;
  private boolean inString;
  private boolean escaped;
  private boolean truncating;
  private int remainingHexDigits;
  private int stringLength;

  /// Wraps `source`, which must be UTF-8.
  public TruncatingJsonInputStream(InputStream source) {
    this.source = source;
  }

  @Override
  public int read() throws IOException {
    byte[] singleByte = new byte[1];
    return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int count) throws IOException {
    int end = offset;
    while (end == offset && count > 0) {
      int bytesRead = source.read(bytes, offset, count);
      if (bytesRead < 0) {
        return -1;
      }
      for (int index = offset; index < offset + bytesRead; index++) {
        if (acceptByte(bytes[index])) {
          bytes[end++] = bytes[index];
        }
      }
    }
    return end - offset;
  }

  /// Updates the scanner's state with `nextByte`, and returns true if the byte is retained.
  private boolean acceptByte(byte nextByte) {
    if (!inString) {
      inString = nextByte == '"';
      stringLength = 0;
    } else if (escaped) {
      escaped = false;
      remainingHexDigits = nextByte == 'u' ? 4 : 0;
    } else if (nextByte == '"') {
      inString = false;
      truncating = false;
    } else if (remainingHexDigits > 0) {
      remainingHexDigits--;
    } else {
      escaped = nextByte == '\\';
      if (!truncating && ++stringLength > MAX_STRING_BYTES - WORD_BOUNDARY_WINDOW_BYTES) {
        boolean isCharacterStart = (nextByte & 0xC0) != 0x80;
        truncating = nextByte == ' ' || (isCharacterStart && stringLength > MAX_STRING_BYTES);
      }
    }
    return !truncating;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
