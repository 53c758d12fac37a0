package dev.carryover.cli.setup;

import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.agent.settings.CheckResult.Severity;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

@CommandLine.Command(
    name = "doctor",
    description = "Check the installation. The exit status is 1 if there is a problem.")
public final class DoctorCommand extends BaseCommand {
  @CommandLine.Mixin private JsonOption json = new JsonOption();

  @Override
  protected void run() {
    List<CheckResult> findings = new ArrayList<>();
    findings.addAll(
        MemoryChecks.runChecks(
            getHome(), findProjectOption().orElse(getHome().getWorkingDirectory())));
    findings.addAll(MergeSuggestions.runChecks(getHome()));
    findings.addAll(
        AgentChecks.runChecks(
            SettingsTargets.resolveTarget(getHome(), InstallScope.USER, findProjectOption())));
    findings.addAll(SyncChecks.runChecks(getHome()));
    if (json.isEnabled()) {
      getStdout().printJson(findings.stream().map(DoctorCommand::toJsonView).toList());
    } else {
      findings.forEach(this::printFinding);
    }
    if (findings.stream().anyMatch(finding -> finding.severity() == Severity.PROBLEM)) {
      markFailed();
    }
  }

  private static Map<String, Object> toJsonView(CheckResult finding) {
    return Json.createObject(
        "level",
        finding.severity(),
        "subject",
        finding.subject(),
        "detail",
        finding.detail(),
        "cure",
        finding.remediation());
  }

  private void printFinding(CheckResult finding) {
    TextStyle.StyledText symbol =
        switch (finding.severity()) {
          case OK -> TextStyle.GREEN.applyTo("✓");
          case WARNING -> TextStyle.YELLOW.applyTo("!");
          case PROBLEM -> TextStyle.RED.applyTo("✗");
        };
    getStdout()
        .printLine(symbol, " ", TextStyle.BOLD.applyTo(finding.subject()), ": ", finding.detail());
    if (!finding.remediation().isEmpty()) {
      getStdout().printLine("  → ", finding.remediation());
    }
  }
}
