package dev.carryover.transcripts.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/// The read position in a JSON Lines file. It contains only numbers, never transcript text.
///
/// @param offset the file offset of the next line
/// @param lineCount the number of lines before `offset`
/// @param retainedLineOffsets the ascending offsets of the earlier lines that restore the reader's
///   state
record ReadPosition(long offset, long lineCount, List<Long> retainedLineOffsets) {
  private static final ReadPosition START = new ReadPosition(0, 0, List.of());
  private static final int FINGERPRINT_SAMPLE_BYTES = 64 << 10;

  /// Parses a serialized position. Returns the start of the file if `text` is invalid or the file
  /// has been replaced.
  static ReadPosition parse(String text, FileChannel channel) throws IOException {
    List<Long> numbers = new ArrayList<>();
    try {
      for (String number : text.split(" ", -1)) {
        numbers.add(Long.parseLong(number));
      }
    } catch (NumberFormatException _) {
      return START;
    }
    if (numbers.size() < 3) {
      return START;
    }
    long offset = numbers.get(0);
    long lineCount = numbers.get(1);
    long fingerprint = numbers.get(2);
    return offset <= channel.size() && fingerprint == computeFingerprint(channel, offset)
        ? new ReadPosition(offset, lineCount, numbers.subList(3, numbers.size()))
        : START;
  }

  String serialize(FileChannel channel) throws IOException {
    StringBuilder text = new StringBuilder();
    text.append(offset)
        .append(' ')
        .append(lineCount)
        .append(' ')
        .append(computeFingerprint(channel, offset));
    for (long lineOffset : retainedLineOffsets) {
      text.append(' ').append(lineOffset);
    }
    return text.toString();
  }

  /// Returns a checksum of the first and last bytes before `offset`, at constant cost for any file
  /// size.
  private static long computeFingerprint(FileChannel channel, long offset) throws IOException {
    CRC32 checksum = new CRC32();
    ByteBuffer sample = ByteBuffer.allocate((int) Math.min(offset, FINGERPRINT_SAMPLE_BYTES));
    for (long sampleOffset : new long[] {0, offset - sample.capacity()}) {
      channel.read(sample.clear(), sampleOffset);
      checksum.update(sample.flip());
    }
    return checksum.getValue();
  }
}
