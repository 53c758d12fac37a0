package dev.carryover.sqlite;

import dev.carryover.StoreException;
import dev.carryover.store.StoreLock;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// An empty file in which each key locks one byte. The operating system releases a process's locks
/// when it ends, but also when it closes any descriptor of the file, so all locks share one
/// channel.
final class RangeLockFile {
  private static final Map<Path, RangeLockFile> OPEN_FILES = new HashMap<>();

  private final Path file;
  private final FileChannel channel;
  private int lockCount;

  private RangeLockFile(Path file) throws IOException {
    this.file = file;
    channel = FileChannel.open(file, StandardOpenOption.WRITE);
  }

  /// Locks `key` in `file`, or returns empty if another thread or process has locked it.
  static synchronized Optional<StoreLock> tryAcquireLock(Path file, long key) {
    PrivateFiles.createIfMissing(file);
    try {
      Path realPath = file.toRealPath();
      RangeLockFile lockFile = OPEN_FILES.get(realPath);
      if (lockFile == null) {
        lockFile = new RangeLockFile(realPath);
        OPEN_FILES.put(realPath, lockFile);
      }
      // Some network file systems support only 31-bit offsets.
      return lockFile.tryLockByte(Math.floorMod(key, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw new StoreException("Cannot lock " + file + ": " + e, e);
    }
  }

  private Optional<StoreLock> tryLockByte(long offset) throws IOException {
    try {
      FileLock lock = tryLockChannel(offset);
      if (lock == null) {
        return Optional.empty();
      }
      lockCount++;
      return Optional.of(() -> releaseLock(this, lock));
    } finally {
      closeIfUnused();
    }
  }

  private @Nullable FileLock tryLockChannel(long offset) throws IOException {
    try {
      return channel.tryLock(offset, 1, false);
    } catch (OverlappingFileLockException _) {
      return null;
    }
  }

  private static synchronized void releaseLock(RangeLockFile lockFile, FileLock lock) {
    try {
      lockFile.lockCount--;
      lock.release();
      lockFile.closeIfUnused();
    } catch (IOException e) {
      throw new StoreException("Cannot unlock " + lockFile.file + ": " + e, e);
    }
  }

  private void closeIfUnused() throws IOException {
    if (lockCount == 0) {
      OPEN_FILES.remove(file);
      channel.close();
    }
  }
}
