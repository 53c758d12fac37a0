package dev.carryover.cli.setup;

import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// Resolves which settings of an agent a command operates on.
final class SettingsTargets {
  private SettingsTargets() {}

  /// Agents store a project's settings in the root directory of its checkout.
  static InstallTarget resolveTarget(
      CarryoverHome home, InstallScope scope, Optional<Path> projectDirectory) {
    Path directory = projectDirectory.orElse(home.getWorkingDirectory());
    try {
      List<Path> directories = AgentFiles.listAncestorsInRepository(directory.toRealPath());
      return new InstallTarget(home, scope, directories.getLast());
    } catch (IOException e) {
      throw FileErrors.createException("read", directory, e);
    }
  }

  /// Returns true if the project-level hook file of `target` is the user-level hook file.
  static boolean collidesWithUserSettings(Agent agent, InstallTarget target) {
    return target.scope() != InstallScope.USER
        && agent
            .getHookFile(target)
            .equals(
                agent.getHookFile(
                    new InstallTarget(
                        target.home(), InstallScope.USER, target.projectDirectory())));
  }

  /// Returns true if the user's local hook file of `target` is the committed file, and shared hooks
  /// are installed in it.
  static boolean collidesWithSharedSettings(Agent agent, InstallTarget target) {
    InstallTarget sharedTarget =
        new InstallTarget(target.home(), InstallScope.SHARED, target.projectDirectory());
    return target.scope() == InstallScope.LOCAL
        && agent.getHookFile(target).equals(agent.getHookFile(sharedTarget))
        && agent.createSetup().findInstalledCommands(sharedTarget).isPresent();
  }
}
