package dev.carryover.transcripts.internal;

import dev.carryover.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import tools.jackson.core.JsonParser;

/// Iterates over the lines of a file. A line that exceeds the buffer is parsed directly from the
/// file.
final class LineScanner {
  private final FileChannel channel;
  private final long endOffset;
  private final byte[] buffer;

  /// The file offset of the buffer's first byte.
  private long bufferOffset;

  private int bufferedBytes;
  private long lineStart;
  private long lineEnd;
  private long nextLineStart;

  /// Creates a scanner for the lines from `offset` to `endOffset`, positioned before the first.
  LineScanner(FileChannel channel, long offset, long endOffset) {
    this.channel = channel;
    this.endOffset = endOffset;
    buffer =
        new byte
            [(int) Math.min(endOffset - offset + 1, TruncatingJsonInputStream.MAX_STRING_BYTES)];
    bufferOffset = offset;
    nextLineStart = offset;
  }

  /// Advances to the next line, and returns false if there is none.
  boolean nextLine() throws IOException {
    lineStart = nextLineStart;
    long scanOffset = lineStart;
    do {
      for (int index = (int) (scanOffset - bufferOffset); index < bufferedBytes; index++) {
        if (buffer[index] == '\n') {
          lineEnd = bufferOffset + index;
          nextLineStart = lineEnd + 1;
          return true;
        }
      }
      scanOffset = bufferOffset + bufferedBytes;
    } while (fillBuffer());
    lineEnd = scanOffset;
    nextLineStart = lineEnd;
    return lineEnd > lineStart;
  }

  private boolean fillBuffer() throws IOException {
    long position = bufferOffset + bufferedBytes;
    if (position >= endOffset) {
      return false;
    }
    int retainedBytes = position - lineStart >= buffer.length ? 0 : (int) (position - lineStart);
    System.arraycopy(buffer, bufferedBytes - retainedBytes, buffer, 0, retainedBytes);
    bufferOffset = position - retainedBytes;
    int maxBytes = (int) Math.min(buffer.length - retainedBytes, endOffset - position);
    int bytesRead = channel.read(ByteBuffer.wrap(buffer, retainedBytes, maxBytes), position);
    bufferedBytes = retainedBytes + Math.max(bytesRead, 0);
    return bytesRead > 0;
  }

  /// Returns the file offset of the current line.
  long getLineStart() {
    return lineStart;
  }

  /// Returns the file offset of the next line.
  long getNextLineStart() {
    return nextLineStart;
  }

  /// Returns true if the current line ends in a line break.
  boolean hasLineBreak() {
    return nextLineStart > lineEnd;
  }

  /// Returns true if the current line exceeds the buffer, so that its strings may be truncated.
  boolean isOversized() {
    return lineStart < bufferOffset;
  }

  /// Creates a JSON parser for the current line.
  JsonParser createParser() {
    return isOversized()
        ? Json.createParser(new TruncatingJsonInputStream(new LineInputStream()))
        : Json.createParser(buffer, (int) (lineStart - bufferOffset), (int) (lineEnd - lineStart));
  }

  /// Streams the current line. Closing the stream does not close the file.
  private final class LineInputStream extends InputStream {
    private long position = lineStart;

    @Override
    public int read() throws IOException {
      byte[] singleByte = new byte[1];
      return read(singleByte, 0, 1) < 0 ? -1 : singleByte[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
      if (position >= lineEnd) {
        return -1;
      }
      int maxBytes = (int) Math.min(count, lineEnd - position);
      int bytesRead = channel.read(ByteBuffer.wrap(bytes, offset, maxBytes), position);
      position += Math.max(bytesRead, 0);
      return bytesRead;
    }
  }
}
