package dev.carryover.cli.hook;

import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.hook.SubprocessRunner.SubprocessResult;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/// The directory `servers/AGENT_PID-SERVER_PID-RANDOM`, with the FIFOs of one [HookRelayServer].
/// Only the user can enter it. A hook selects it by the id of its parent process.
final class RelayDirectory {
  private static final Duration MKFIFO_TIMEOUT = Duration.ofSeconds(10);

  /// A process id proves nothing about a server in another container, but each of its hooks updates
  /// the directory's modification time.
  private static final Duration MIN_AGE_FOR_DELETION = Duration.ofDays(1);

  private final CarryoverHome home;
  private final Path serversDirectory;
  private final Path directory;

  RelayDirectory(CarryoverHome home, ProcessHandle agent) {
    this.home = home;
    serversDirectory = home.getDataDirectory().resolve("servers");
    directory =
        serversDirectory.resolve(
            agent.pid()
                + "-"
                + ProcessHandle.current().pid()
                + "-"
                + Integer.toHexString(ThreadLocalRandom.current().nextInt()));
  }

  Path resolve(String fileName) {
    return directory.resolve(fileName);
  }

  /// Creates the directory and its FIFO `requests`, and returns that FIFO's channel.
  FileChannel createRequestFifo() {
    deleteAbandonedDirectories();
    Path fifo = AtomicFiles.createPrivateDirectory(directory).resolve("requests");
    SubprocessResult result =
        SubprocessRunner.runProcess(
            home, List.of("mkfifo", "-m", "600", fifo.toString()), "", MKFIFO_TIMEOUT);
    try {
      if (result.exitCode() != 0) {
        throw new IOException("mkfifo " + result.describeExit() + ": " + result.output().strip());
      }
      return openWithoutBlocking(fifo);
    } catch (IOException e) {
      delete();
      throw FileErrors.createException("create the FIFO", fifo, e);
    }
  }

  /// Opens `fifo` for reading and writing, which does not wait for another process.
  static FileChannel openWithoutBlocking(Path fifo) throws IOException {
    return FileChannel.open(fifo, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  void delete() {
    deleteWithEntries(directory.toFile());
  }

  /// Deletes the directories of servers that were killed.
  private void deleteAbandonedDirectories() {
    long cutoffMillis = System.currentTimeMillis() - MIN_AGE_FOR_DELETION.toMillis();
    for (File other : listEntries(serversDirectory.toFile())) {
      if (other.lastModified() < cutoffMillis
          && other.getName().matches("\\d+-\\d{1,10}-\\w+")
          && ProcessHandle.of(Long.parseLong(other.getName().split("-", -1)[1])).isEmpty()) {
        deleteWithEntries(other);
      }
    }
  }

  private static void deleteWithEntries(File directory) {
    for (File entry : listEntries(directory)) {
      entry.delete();
    }
    directory.delete();
  }

  private static File[] listEntries(File directory) {
    return Objects.requireNonNullElse(directory.listFiles(), new File[0]);
  }
}
