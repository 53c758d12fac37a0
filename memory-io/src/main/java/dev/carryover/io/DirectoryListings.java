package dev.carryover.io;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Lists directories that may not exist.
public final class DirectoryListings {
  private DirectoryListings() {}

  /// Lists, sorted, the files that end in `suffix` and are at most `maxDepth` levels below
  /// `directory`.
  public static List<Path> listFiles(Path directory, int maxDepth, String suffix) {
    List<Path> files = new ArrayList<>();
    for (Path entry : listEntries(directory)) {
      if (entry.toString().endsWith(suffix) && Files.isRegularFile(entry)) {
        files.add(entry);
      } else if (maxDepth > 1) {
        files.addAll(listFiles(entry, maxDepth - 1, suffix));
      }
    }
    return files;
  }

  /// Lists the entries of `directory`, sorted; none if it is not a directory.
  public static List<Path> listEntries(Path directory) {
    List<Path> entries = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
        for (Path entry : stream) {
          entries.add(entry);
        }
      } catch (IOException e) {
        throw FileErrors.createException("list", directory, e);
      }
    }
    Collections.sort(entries);
    return entries;
  }
}
