package dev.carryover.internal.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/// One table of git's reftable format, version 1 or 2. Malformed data causes a runtime exception.
final class ReftableFile {
  private static final int BLOCK_HEADER_LENGTH = 4;
  private static final int FOOTER_FIELDS_LENGTH = 44;

  /// The distance of the footer's `log_position` field from the end of the file.
  private static final int LOG_POSITION_DISTANCE = 20;

  private static final int SYMBOLIC_REF_TYPE = 3;
  private static final int LOG_DELETION_TYPE = 0;

  private final ByteBuffer data;
  private final int headerLength;
  private final int objectIdLength;
  private final int footerStart;

  /// The current key, with one character for each byte. The next key shares a prefix with it.
  private String key = "";

  private ReftableFile(ByteBuffer data) {
    this.data = data;
    if (!readText(data, 4).equals("REFT") || data.get(4) > 2) {
      throw new IllegalArgumentException("The header is not that of reftable version 1 or 2.");
    }
    headerLength = data.get(4) == 1 ? 24 : 28;
    objectIdLength = headerLength == 28 && readText(data.position(24), 4).equals("s256") ? 32 : 20;
    footerStart = data.limit() - headerLength - FOOTER_FIELDS_LENGTH;
    if (footerStart < headerLength || data.getInt(footerStart) != data.getInt(0)) {
      throw new IllegalArgumentException("The table has no footer, so it is truncated.");
    }
  }

  static ReftableFile openFile(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return new ReftableFile(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()));
    }
  }

  /// Returns the target of the ref `name` if this table has it; an empty string if it is deleted or
  /// not symbolic.
  Optional<String> findRefTarget(String name) {
    int position = headerLength;
    while (position < footerStart && data.get(position) == 'r') {
      int end = position + BLOCK_HEADER_LENGTH + getContentLength(position);
      ByteBuffer records =
          sliceRecords(data.slice(position + BLOCK_HEADER_LENGTH, getContentLength(position)));
      while (records.hasRemaining()) {
        int type = readKey(records);
        readVarint(records); // The update index.
        String value =
            readText(
                records,
                type == SYMBOLIC_REF_TYPE ? (int) readVarint(records) : type * objectIdLength);
        if (key.compareTo(name) >= 0) {
          return key.equals(name)
              ? Optional.of(type == SYMBOLIC_REF_TYPE ? value : "")
              : Optional.empty();
        }
      }
      position = end;
      while (position < footerStart && data.get(position) == 0) {
        position++; // Padding.
      }
    }
    return Optional.empty();
  }

  /// Returns this table's oldest log entry of `name`, as a line of the `files` format.
  Optional<String> findFirstReflogLine(String name) {
    String keyPrefix = name + "\0";
    Optional<String> oldest = Optional.empty();
    data.position(Math.max(headerLength, (int) data.getLong(data.limit() - LOG_POSITION_DISTANCE)));
    while (data.position() < footerStart && data.get(data.position()) == 'g') {
      ByteBuffer records = sliceRecords(inflateBlock());
      while (records.hasRemaining()) {
        Optional<String> line =
            readKey(records) == LOG_DELETION_TYPE
                ? Optional.empty()
                : Optional.of(readLogEntry(records));
        // The entries of one ref are ordered newest first.
        if (key.startsWith(keyPrefix)) {
          oldest = line.isPresent() ? line : oldest;
        } else if (key.compareTo(keyPrefix) > 0) {
          return oldest;
        }
      }
    }
    return oldest;
  }

  /// The length field of the first block includes the file's header.
  private int getContentLength(int blockPosition) {
    return (data.getInt(blockPosition) & 0xFFFFFF)
        - BLOCK_HEADER_LENGTH
        - (blockPosition == headerLength ? headerLength : 0);
  }

  /// Returns the content of the log block at the current position, and advances past the block.
  private ByteBuffer inflateBlock() {
    // The additional byte lets the inflater reach the end of the stream.
    ByteBuffer content = ByteBuffer.allocate(getContentLength(data.position()) + 1);
    try (Inflater inflater = new Inflater()) {
      inflater.setInput(data.position(data.position() + BLOCK_HEADER_LENGTH));
      inflater.inflate(content);
    } catch (DataFormatException e) {
      throw new IllegalArgumentException("A log block is not valid zlib data.", e);
    }
    return content.flip();
  }

  /// Returns a block's `content` without its trailing table of three-byte restart offsets.
  private static ByteBuffer sliceRecords(ByteBuffer content) {
    int countPosition = content.limit() - Short.BYTES;
    return content.slice(
        0, countPosition - 3 * Short.toUnsignedInt(content.getShort(countPosition)));
  }

  /// Reads the next `key`, and returns the type of its value.
  private int readKey(ByteBuffer records) {
    int prefixLength = (int) readVarint(records);
    int suffixLengthAndType = (int) readVarint(records);
    key =
        key.substring(0, prefixLength)
            + new String(readBytes(records, suffixLengthAndType >>> 3), ISO_8859_1);
    return suffixLengthAndType & 7;
  }

  private String readLogEntry(ByteBuffer records) {
    String oldId = HexFormat.of().formatHex(readBytes(records, objectIdLength));
    String newId = HexFormat.of().formatHex(readBytes(records, objectIdLength));
    String name = readText(records, (int) readVarint(records));
    String email = readText(records, (int) readVarint(records));
    long epochSecond = readVarint(records);
    int zoneOffset = records.getShort();
    String message = readText(records, (int) readVarint(records));
    String zone =
        (zoneOffset < 0 ? "-" : "+") + Integer.toString(10_000 + Math.abs(zoneOffset)).substring(1);
    return (String.join(
                " ", oldId, newId, name, "<" + email + ">", Long.toString(epochSecond), zone)
            + "\t"
            + message)
        .strip();
  }

  /// Reads an integer in the offset encoding of git's pack files.
  private static long readVarint(ByteBuffer buffer) {
    byte next = buffer.get();
    long value = next & 0x7F;
    while (next < 0) {
      next = buffer.get();
      value = ((value + 1) << 7) | (next & 0x7F);
    }
    return value;
  }

  private static String readText(ByteBuffer buffer, int length) {
    return new String(readBytes(buffer, length), UTF_8);
  }

  private static byte[] readBytes(ByteBuffer buffer, int length) {
    byte[] bytes = new byte[Objects.checkIndex(length, buffer.remaining() + 1)];
    buffer.get(bytes);
    return bytes;
  }
}
