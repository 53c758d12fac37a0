package dev.carryover.cli.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import dev.carryover.io.AtomicFiles;
import dev.carryover.text.Texts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;

/// The error log, with one entry per line. The file and its one rotated predecessor each stay under
/// 256 KB. Logging never throws, and adds no cost to a process that logs nothing.
///
/// The log must not contain stored text, payloads or environment variables. An exception's message
/// is therefore logged only if its type is known to contain none of these; otherwise its class name
/// and stack frames are logged.
public final class ErrorLog {
  private static final int MAX_FILE_BYTES = 256 << 10;
  private static final int MAX_LINE_LENGTH = 2_000;
  private static final int MAX_STACK_FRAMES = 6;

  private ErrorLog() {}

  /// Returns the log file, which may not exist.
  public static Path getFile(CarryoverHome home) {
    return home.getDataDirectory().resolve("carryover.log");
  }

  /// Logs that `operation` failed with `error`.
  public static void logError(CarryoverHome home, String operation, Throwable error) {
    StringBuilder line = new StringBuilder(operation).append(": ").append(describeError(error));
    if (!(error instanceof MemoryException)) {
      StackTraceElement[] frames = error.getStackTrace();
      for (int i = 0; i < Math.min(MAX_STACK_FRAMES, frames.length); i++) {
        line.append(" at ").append(frames[i]);
      }
    }
    logMessage(home, line.toString());
  }

  /// Logs `message`, which must not contain text from a user or an agent.
  public static void logMessage(CarryoverHome home, String message) {
    String line =
        Instant.now().truncatedTo(ChronoUnit.SECONDS)
            + " "
            + Texts.truncate(Texts.collapseWhitespace(message), MAX_LINE_LENGTH)
            + "\n";
    try {
      Path file = getFile(home);
      AtomicFiles.createPrivateDirectory(home.getDataDirectory());
      if (Files.exists(file) && Files.size(file) > MAX_FILE_BYTES - 4 * MAX_LINE_LENGTH) {
        Files.move(file, file.resolveSibling("carryover.log.1"), StandardCopyOption.ATOMIC_MOVE);
      }
      try (SeekableByteChannel channel =
          Files.newByteChannel(
              file,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
              AtomicFiles.toPermissionsAttribute("rw-------"))) {
        channel.write(ByteBuffer.wrap(line.getBytes(UTF_8)));
      }
    } catch (IOException | RuntimeException _) {
      // This failure cannot be reported; `doctor` detects an unwritable data directory.
    }
  }

  /// Returns a description of `error` that is safe to log and to display.
  public static String describeError(Throwable error) {
    if (error instanceof MemoryException) {
      return String.valueOf(error.getMessage());
    }
    boolean isMessageSafe =
        error instanceof FileSystemException
            || error instanceof LinkageError
            || error instanceof OutOfMemoryError;
    return isMessageSafe ? error.toString() : error.getClass().getName();
  }
}
