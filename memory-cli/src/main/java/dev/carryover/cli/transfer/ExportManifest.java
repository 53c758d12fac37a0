package dev.carryover.cli.transfer;

import dev.carryover.ProjectMemory;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.AtomicFiles;
import dev.carryover.io.FileErrors;
import dev.carryover.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/// The checksums of the files that the last export wrote to one output path. Only a file with one
/// of these checksums is replaced without confirmation. The manifest contains no text and no path.
final class ExportManifest {
  private static final String DIRECTORY = "exports";

  private final Path manifestFile;

  /// The first line. An export of another project to the same path does not match it.
  private final String selectionChecksum;

  ExportManifest(CarryoverHome home, Path output, List<ProjectMemory> projects, boolean exportAll) {
    manifestFile =
        home.getDataDirectory().resolve(DIRECTORY).resolve(Sha256.hashToHex(output.toString()));
    selectionChecksum = Sha256.hashToHex(exportAll ? "" : projects.getFirst().getProject().id());
  }

  /// Returns the `files` that are not empty and differ from what the last export wrote.
  List<Path> findUnrecognizedFiles(Collection<Path> files) throws IOException {
    List<String> lines = Files.exists(manifestFile) ? Files.readAllLines(manifestFile) : List.of();
    Set<String> checksums = lines.indexOf(selectionChecksum) == 0 ? Set.copyOf(lines) : Set.of();
    return files.stream()
        .filter(file -> Files.isRegularFile(file) && file.toFile().length() > 0)
        .filter(file -> checksums.isEmpty() || !checksums.contains(computeChecksum(file)))
        .sorted()
        .toList();
  }

  /// Records `files` as the output of the last export.
  void saveChecksums(Collection<Path> files) {
    StringBuilder lines = new StringBuilder(selectionChecksum).append('\n');
    files.forEach(file -> lines.append(computeChecksum(file)).append('\n'));
    AtomicFiles.writePrivateFile(manifestFile, lines.toString());
  }

  private static String computeChecksum(Path file) {
    try {
      return Sha256.hashToHex(file);
    } catch (IOException e) {
      throw FileErrors.createException("read", file, e);
    }
  }
}
