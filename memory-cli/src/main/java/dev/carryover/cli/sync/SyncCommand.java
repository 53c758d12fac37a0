package dev.carryover.cli.sync;

import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.Json;
import dev.carryover.replication.SyncReport;
import dev.carryover.sync.DirectorySync;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `carryover sync`.
@CommandLine.Command(
    description = "Exchange your memories with your other machines through a directory.",
    footer =
        "%nAfter the first use it also runs at the start and end of each session. Another program,"
            + " such as Syncthing, a cloud drive or git, must replicate the directory.")
public final class SyncCommand extends BaseCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIRECTORY",
      description = "The replicated directory (default: the one that was used last).")
  private @Nullable Path requestedDirectory;

  @Option(names = "--off", description = "Stop synchronizing. No file or memory is deleted.")
  private boolean off;

  @Mixin private JsonOption json = new JsonOption();

  /// Creates the command.
  public SyncCommand() {}

  @Override
  protected void run() {
    SyncSetting setting = new SyncSetting(getHome());
    if (off) {
      disableSync(setting);
      return;
    }
    requireMemoryEnabled();
    Optional<Path> savedDirectory = setting.findDirectory();
    Path directory =
        Optional.ofNullable(requestedDirectory)
            .map(path -> getHome().getWorkingDirectory().resolve(path).normalize())
            .or(() -> savedDirectory)
            .orElseThrow(() -> new MemoryException("Sync is off. Run `carryover sync DIRECTORY`."));
    ProjectMemory project = getProjectMemory();
    DirectorySync client = setting.createClient(directory);
    boolean isFirstUse = !savedDirectory.equals(Optional.of(directory));
    if (isFirstUse) {
      client.initializeDirectory();
      setting.saveDirectory(directory);
    }
    DirectorySync.Result result = client.synchronize(project);
    result.warnings().forEach(getStderr()::printLine);
    if (json.isEnabled()) {
      getStdout().printJson(toJsonView(directory, result));
    } else {
      printReport(directory, result.report(), isFirstUse);
    }
  }

  private void disableSync(SyncSetting setting) {
    if (requestedDirectory != null) {
      throw new MemoryException(
          "--off cannot be combined with the directory "
              + requestedDirectory
              + ". Specify only one.");
    }
    setting.deleteSetting();
    if (json.isEnabled()) {
      getStdout().printJson(Map.of("enabled", false));
    } else {
      getStdout().printLine("Sync is off. The files in its directory are unchanged.");
    }
  }

  private static Map<String, Object> toJsonView(Path directory, DirectorySync.Result result) {
    Map<String, Object> view =
        Json.createObject("enabled", true, "directory", directory.toString());
    view.put("sent", result.report().sentCount());
    view.put("received", result.report().receivedCount());
    view.put("erased", result.report().erasedCount());
    view.put("conflicts", result.report().conflictIds());
    view.put("local_projects", result.report().localProjects());
    view.put("warnings", result.warnings());
    return view;
  }

  private void printReport(Path directory, SyncReport report, boolean isFirstUse) {
    Printer stdout = getStdout();
    stdout.printLine(
        TextStyle.GREEN.applyTo("Synced"),
        " with %s: %s sent, %s received, %s erased."
            .formatted(
                directory,
                Printer.formatCount(report.sentCount(), "change", "changes"),
                Printer.formatNumber(report.receivedCount()),
                Printer.formatNumber(report.erasedCount())));
    if (!report.conflictIds().isEmpty()) {
      stdout.printLine(
          "Both versions of a concurrent edit were kept (",
          String.join(", ", report.conflictIds()),
          "). Run `carryover review` in the project.");
    }
    if (!report.localProjects().isEmpty()) {
      stdout.printLine("Not synced: ", String.join(", ", report.localProjects()), ".");
    }
    if (isFirstUse) {
      stdout.printLine(
          "It now also runs at the start and end of each session; `carryover sync --off` stops it.");
      stdout.printLine("Carryover does not run git: in a clone, commit, pull and push as usual.");
    }
  }
}
