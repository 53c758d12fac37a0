package dev.carryover.cli.setup;

import dev.carryover.MemoryException;
import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.sync.SyncSetting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The checks of `doctor` for the directory of `sync`.
final class SyncChecks {
  private static final String SUBJECT = "Sync";

  private SyncChecks() {}

  static List<CheckResult> runChecks(CarryoverHome home) {
    SyncSetting setting = new SyncSetting(home);
    try {
      Optional<Path> directory = setting.findDirectory();
      if (directory.isEmpty()) {
        return List.of();
      }
      List<String> warnings = setting.createClient(directory.get()).checkFiles();
      String remediation = "If this persists, run `carryover sync` on the machine that wrote it.";
      return warnings.isEmpty()
          ? List.of(CheckResult.ok(SUBJECT, directory.get() + " is available."))
          : warnings.stream()
              .map(warning -> CheckResult.warning(SUBJECT, warning, remediation))
              .toList();
    } catch (MemoryException e) {
      return List.of(
          CheckResult.problem(
              SUBJECT,
              ErrorLog.describeError(e),
              "Mount it. To start again, run `carryover sync --off`, then `carryover sync DIRECTORY`."));
    }
  }
}
