package dev.carryover.cli.agent;

import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstalledCommands;
import dev.carryover.cli.agent.settings.SettingsEdits;
import dev.carryover.cli.home.CarryoverHome;
import java.util.List;
import java.util.Optional;

/// Edits and checks one agent's settings.
public interface AgentSetup {
  /// Returns true if the agent's configuration directory or executable exists on this machine.
  boolean isAgentInstalled(CarryoverHome home);

  /// Adds to `edits` the changes that install or update Carryover's hooks and MCP server.
  void planInstall(InstallTarget target, SettingsEdits edits);

  /// Adds to `edits` the changes that remove exactly what `planInstall` adds.
  void planUninstall(InstallTarget target, SettingsEdits edits);

  /// Returns the commands installed for `target`; empty if no hook is installed.
  Optional<InstalledCommands> findInstalledCommands(InstallTarget target);

  /// Returns the problems in the agent's settings that affect the hooks installed for `target`.
  List<CheckResult> checkSettings(InstallTarget target);

  /// Returns the manual step that the user must take after an installation, if any.
  default Optional<String> getPostInstallStep() {
    return Optional.empty();
  }
}
