package dev.carryover.cli.setup;

import dev.carryover.MemoryException;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.registry.Agents;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.agent.settings.SettingsEdits;
import dev.carryover.cli.command.BaseCommand;
import dev.carryover.cli.command.JsonOption;
import dev.carryover.cli.command.YesOption;
import dev.carryover.io.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The base class of `init` and `uninstall`. It selects the agents and the scope, and reports the
/// changed files.
abstract class AgentSettingsCommand extends BaseCommand {
  private enum ScopeOption {
    USER,
    PROJECT
  }

  @Option(
      names = "--agent",
      paramLabel = "NAME",
      description = "claude-code, codex, gemini or opencode. Repeatable.")
  private List<String> agentNames = new ArrayList<>();

  @Option(
      names = "--scope",
      paramLabel = "user|project",
      description = "Change the agent's user settings (the default), or this project's.")
  private @Nullable ScopeOption scopeOption;

  @Option(
      names = "--shared",
      description = "Change the project's committed settings, which apply to every clone.")
  private boolean shared;

  @Mixin JsonOption json = new JsonOption();
  @Mixin YesOption yes = new YesOption();

  private final List<Object> jsonResults = new ArrayList<>();

  /// Returns the agents that `--agent` specifies.
  final List<Agent> getSpecifiedAgents() {
    return agentNames.stream().map(Agents::getByName).distinct().toList();
  }

  /// Returns the scope that `--scope` or `--shared` specifies, or empty if both are absent.
  final Optional<InstallScope> findSpecifiedScope() {
    if (shared && scopeOption == ScopeOption.USER) {
      throw new MemoryException(
          "--shared cannot be combined with --scope user. Use --scope project.");
    } else if (shared) {
      return Optional.of(InstallScope.SHARED);
    }
    return Optional.ofNullable(scopeOption)
        .map(option -> option == ScopeOption.USER ? InstallScope.USER : InstallScope.LOCAL);
  }

  final InstallTarget resolveTarget(InstallScope scope) {
    return SettingsTargets.resolveTarget(getHome(), scope, findProjectOption());
  }

  /// Applies the edits of `planner` to the files of `agent` atomically. Returns the changed files,
  /// or empty on failure. A project's committed settings are changed only with `--shared`.
  final Optional<List<Path>> applyChanges(
      Agent agent, InstallTarget target, BiConsumer<InstallTarget, SettingsEdits> planner) {
    try {
      if (SettingsTargets.collidesWithUserSettings(agent, target)) {
        throw new MemoryException(
            target.projectDirectory()
                + " is your home directory, not a project. Use --scope user.");
      }
      SettingsEdits edits = new SettingsEdits();
      if (!SettingsTargets.collidesWithSharedSettings(agent, target)) {
        planner.accept(target, edits);
      }
      List<Path> changedFiles = edits.writeChanges(target);
      jsonResults.add(
          Json.createObject(
              "agent", agent.getName(), "scope", target.scope(), "changed", changedFiles));
      return Optional.of(changedFiles);
    } catch (MemoryException e) {
      getStderr()
          .printLine("carryover: ", agent.getDisplayName(), ": ", String.valueOf(e.getMessage()));
      markFailed();
      return Optional.empty();
    }
  }

  /// Prints a line of text, unless `--json` was specified.
  final void printUnlessJson(Object... parts) {
    if (!json.isEnabled()) {
      getStdout().printLine(parts);
    }
  }

  /// Prints the results if `--json` was specified.
  final void printJsonResults() {
    if (json.isEnabled()) {
      getStdout().printJson(jsonResults);
    }
  }
}
