package dev.carryover.cli.transfer;

import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `carryover backup`.
@CommandLine.Command(
    description = "Copy the entire store to a file; agents may continue to write.",
    footer =
        "%nTo restore a backup, close your agents, move memory.db, memory.db-wal and memory.db-shm out of"
            + " Carryover's data directory, and copy the backup there as memory.db.")
public final class BackupCommand extends BaseCommand {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "PATH",
      description = "A new file, or a directory to create it in (default: ~/.carryover-backups).")
  private @Nullable Path output;

  @Mixin private JsonOption json = new JsonOption();

  /// Creates the command.
  public BackupCommand() {}

  @Override
  protected void run() throws IOException {
    // The default is outside the data directory, which must contain no data that `forget` has
    // erased.
    Path target =
        output == null
            ? AtomicFiles.createPrivateDirectory(Path.of(getHome().getDataDirectory() + "-backups"))
            : getHome().getWorkingDirectory().resolve(output).normalize();
    if (Files.isDirectory(target)) {
      target = findUnusedFileName(target);
    }
    getEngine().createBackup(target);
    long byteCount = Files.size(target);
    if (json.isEnabled()) {
      getStdout().printJson(new TreeMap<>(Map.of("output", target.toString(), "bytes", byteCount)));
    } else {
      getStdout()
          .printLine(
              TextStyle.GREEN.applyTo("Backed up "),
              Printer.formatNumber(byteCount / 1024),
              " KB to ",
              target);
    }
  }

  private static Path findUnusedFileName(Path directory) {
    LocalDateTime time = LocalDateTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MINUTES);
    String name = "carryover-" + time.toString().replace(":", "");
    Path file = directory.resolve(name + ".db");
    for (int suffix = 2; Files.exists(file); suffix++) {
      file = directory.resolve(name + "-" + suffix + ".db");
    }
    return file;
  }
}
