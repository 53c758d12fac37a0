package dev.carryover.cli.setup;

import dev.carryover.MemoryException;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.registry.Agents;
import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.agent.settings.InstalledCommands;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.hook.HookHandler;
import dev.carryover.cli.hook.HookRelayServer;
import dev.carryover.cli.hook.SubprocessRunner;
import dev.carryover.cli.hook.SubprocessRunner.SubprocessResult;
import dev.carryover.cli.io.ShellQuoting;
import dev.carryover.io.Json;
import dev.carryover.text.Texts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The checks of `doctor` for the agents. They run the exact commands in the agents' settings.
final class AgentChecks {
  private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(20);
  private static final int MAX_OUTPUT_LENGTH = 400;
  private static final String REINSTALL_REMEDIATION =
      "Run install.sh again, which also runs `carryover init`.";
  private static final String FIX_ERROR_REMEDIATION = "Fix the error in this output.";
  private static final String INITIALIZE_REQUEST =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",\
      "capabilities":{},"clientInfo":{"name":"carryover-doctor","version":"1"}}}
      """;

  private final CarryoverHome home;
  private final List<CheckResult> findings = new ArrayList<>();
  private final Map<List<String>, SubprocessResult> serverResults = new HashMap<>();

  private AgentChecks(CarryoverHome home) {
    this.home = home;
  }

  static List<CheckResult> runChecks(InstallTarget userTarget) {
    AgentChecks checks = new AgentChecks(userTarget.home());
    List<Agent> unconnectedAgents = new ArrayList<>();
    for (Agent agent : Agents.getAll()) {
      if (!checks.checkAgent(agent, userTarget.projectDirectory())) {
        unconnectedAgents.add(agent);
      }
    }
    if (unconnectedAgents.size() == Agents.getAll().size()) {
      return List.of(
          CheckResult.problem(
              "Agents",
              "No agent has Carryover's hooks in its settings.",
              "Run `carryover init`."));
    }
    for (Agent agent : unconnectedAgents) {
      if (agent.createSetup().isAgentInstalled(userTarget.home())) {
        checks.findings.add(
            CheckResult.warning(
                agent.getDisplayName(),
                "The agent is installed, but Carryover's hooks are not.",
                "Run `carryover init --agent " + agent.getName() + "`."));
      }
    }
    checks.checkRelay();
    return checks.findings;
  }

  /// Runs a tool hook against a relay in this process.
  @SuppressWarnings("try") // The hook's process uses the relay.
  private void checkRelay() {
    Optional<Path> launcher = home.findLauncher();
    if (launcher.isEmpty() || home.isMemoryDisabled()) {
      return;
    }
    String cause;
    try (HookRelayServer relay =
        new HookRelayServer(home, ProcessHandle.current(), this, _ -> HookHandler.PROBE_RESPONSE)) {
      SubprocessResult result =
          SubprocessRunner.runProcess(
              home,
              List.of(
                  launcher.get().toString(), "hook", Agents.getDefault().getName(), "--relay-only"),
              "{}",
              COMMAND_TIMEOUT);
      if (result.output().strip().equals(HookHandler.PROBE_RESPONSE)) {
        return;
      }
      cause = "The hook " + describeResult(result);
    } catch (MemoryException e) {
      cause = ErrorLog.describeError(e);
    }
    findings.add(
        CheckResult.warning(
            "Tool hooks",
            "Hooks cannot reach the MCP server, so nothing is injected at a tool call. " + cause,
            "Set CARRYOVER_HOME to a directory on a file system that supports FIFOs."));
  }

  /// Checks the installation that is effective in `projectDirectory`. Returns true if one exists,
  /// or if the settings cannot be read.
  private boolean checkAgent(Agent agent, Path projectDirectory) {
    AgentSetup setup = agent.createSetup();
    try {
      for (InstallScope scope : InstallScope.values()) {
        InstallTarget target = new InstallTarget(home, scope, projectDirectory);
        Optional<InstalledCommands> installed = setup.findInstalledCommands(target);
        if (installed.isPresent()) {
          int previousFindingCount = findings.size();
          checkHook(agent, installed.get().hookCommand(), projectDirectory);
          checkServer(agent, installed.get().serverCommand());
          findings.addAll(setup.checkSettings(target));
          if (findings.size() == previousFindingCount) {
            findings.add(
                CheckResult.ok(agent.getDisplayName(), "The hook and the MCP server respond."));
          }
          return true;
        }
      }
      return false;
    } catch (MemoryException e) {
      findings.add(CheckResult.problem(agent.getDisplayName(), ErrorLog.describeError(e), ""));
      return true;
    }
  }

  private void checkHook(Agent agent, String command, Path projectDirectory) {
    String payload =
        Json.serialize(Map.of("hook_event_name", HookHandler.PROBE_EVENT, "cwd", projectDirectory));
    SubprocessResult result =
        SubprocessRunner.runProcess(
            home, List.of("/bin/sh", "-c", command), payload, COMMAND_TIMEOUT);
    if (result.exitCode() != 0 || !result.output().strip().equals(HookHandler.PROBE_RESPONSE)) {
      findings.add(
          CheckResult.problem(
              agent.getDisplayName(),
              "The hook `" + command + "` failed: it " + describeResult(result),
              result.output().contains("systemMessage")
                  ? FIX_ERROR_REMEDIATION
                  : REINSTALL_REMEDIATION));
    }
  }

  private void checkServer(Agent agent, List<String> command) {
    if (command.isEmpty()) {
      findings.add(
          CheckResult.problem(
              agent.getDisplayName(),
              "The MCP server is not registered.",
              "Run `carryover init` again."));
      return;
    }
    SubprocessResult result =
        serverResults.computeIfAbsent(
            command,
            arguments ->
                SubprocessRunner.runProcess(home, arguments, INITIALIZE_REQUEST, COMMAND_TIMEOUT));
    if (!result.output().contains("\"serverInfo\"")) {
      findings.add(
          CheckResult.problem(
              agent.getDisplayName(),
              "The MCP server `"
                  + ShellQuoting.formatCommand(command)
                  + "` does not respond: it "
                  + describeResult(result),
              result.output().startsWith("carryover:")
                  ? FIX_ERROR_REMEDIATION
                  : REINSTALL_REMEDIATION));
    }
  }

  private static String describeResult(SubprocessResult result) {
    String output = Texts.truncate(Texts.collapseWhitespace(result.output()), MAX_OUTPUT_LENGTH);
    return result.describeExit()
        + (output.isEmpty() ? " and printed nothing." : " and printed: " + output);
  }
}
