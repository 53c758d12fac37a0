package dev.carryover.cli.agent.settings;

import dev.carryover.EnumLabels;
import dev.carryover.MemoryException;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.io.ShellQuoting;
import dev.carryover.io.Json;
import java.util.List;
import java.util.Map;

/// Builds the commands and hook handlers with which an agent calls Carryover. They name the
/// launcher, whose path is stable across upgrades. In the shared scope they name no path. They do
/// nothing where Carryover is not installed, as in a container that mounts the agent's settings.
///
/// @param agentName the name of the calling agent
/// @param target where the hooks are installed
public record HookInvocation(String agentName, InstallTarget target) {
  /// The name under which the MCP server is registered.
  public static final String SERVER_NAME = "carryover";

  /// The hook timeout in the agent's settings. The hook's watchdog expires slightly earlier.
  public static final int TIMEOUT_SECONDS = 10;

  /// How a hook command handles its payload.
  public enum HookMode {
    /// It starts a JVM.
    DIRECT(""),
    /// It passes the payload to the agent's MCP server, or starts a JVM if none is running.
    RELAY(" --relay"),
    /// It passes the payload to the agent's MCP server, or does nothing if none is running.
    RELAY_ONLY(" --relay-only");

    private final String commandSuffix;

    HookMode(String commandSuffix) {
      this.commandSuffix = commandSuffix;
    }
  }

  /// Returns the hook's executable, followed by its arguments.
  public List<String> getHookCommandLine() {
    return target.scope() == InstallScope.USER
        ? List.of(getExecutable(), "hook", agentName)
        : List.of(getExecutable(), "hook", agentName, "--scope=" + EnumLabels.of(target.scope()));
  }

  /// Returns the hook as a shell command. With `exec`, the hook is a child of the agent's process,
  /// which identifies its MCP server.
  public String getShellCommand(HookMode mode) {
    String command =
        "exec " + ShellQuoting.formatCommand(getHookCommandLine()) + mode.commandSuffix;
    return target.scope() == InstallScope.SHARED
        ? "PATH=\"$PATH:$HOME/.local/bin\"; if command -v carryover >/dev/null; then "
            + command
            + "; fi"
        : "test ! -e " + ShellQuoting.formatCommand(List.of(getExecutable())) + " || " + command;
  }

  /// Returns a handler that runs the shell command. `timeout` is in the agent's unit.
  public Map<String, Object> createHandler(HookMode mode, int timeout) {
    return Json.createObject(
        "type", "command", "command", getShellCommand(mode), "timeout", timeout);
  }

  /// Returns the executable for both the hook and the MCP server.
  public String getExecutable() {
    return target.scope() == InstallScope.SHARED
        ? "carryover"
        : target
            .home()
            .findLauncher()
            .orElseThrow(() ->
                new MemoryException(
                    "The launcher's path is unknown, because this is not the installed command. Run install.sh."))
            .toString();
  }

  /// Returns true if `command` is Carryover's hook for this agent, in any scope.
  public boolean isCarryoverHook(String command) {
    return command.contains("carryover hook " + agentName)
        || command.contains("carryover' hook " + agentName);
  }

  /// Returns true if `command` is Carryover's hook for this agent and this target's scope.
  public boolean isHookForTarget(String command) {
    return isCarryoverHook(command)
        && (target.scope() == InstallScope.USER
            ? !command.contains("--scope=")
            : command.contains("--scope=" + EnumLabels.of(target.scope())));
  }
}
