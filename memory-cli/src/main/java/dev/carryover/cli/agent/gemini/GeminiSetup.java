package dev.carryover.cli.agent.gemini;

import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.agent.settings.HookInvocation;
import dev.carryover.cli.agent.settings.HookInvocation.HookMode;
import dev.carryover.cli.agent.settings.HookTable;
import dev.carryover.cli.agent.settings.HookTable.HookDefinition;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.agent.settings.InstalledCommands;
import dev.carryover.cli.agent.settings.JsonEditor;
import dev.carryover.cli.agent.settings.SettingsEdits;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.internal.gemini.GeminiTranscripts;
import dev.carryover.transcripts.internal.gemini.ShellResultParser;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// Installs and checks Gemini CLI's hooks and MCP server.
final class GeminiSetup implements AgentSetup {
  private static final String SERVER_POINTER = "/mcpServers/" + HookInvocation.SERVER_NAME;
  private static final int TIMEOUT_MILLIS = HookInvocation.TIMEOUT_SECONDS * 1_000;

  private final Agent agent;

  GeminiSetup(Agent agent) {
    this.agent = agent;
  }

  @Override
  public boolean isAgentInstalled(CarryoverHome home) {
    return Files.isDirectory(GeminiTranscripts.getConfigDirectory(home))
        || !AgentFiles.findExecutables(home, "gemini").isEmpty();
  }

  @Override
  public void planInstall(InstallTarget target, SettingsEdits edits) {
    openHookTable(target, edits).setHooks(createHookDefinitions(target));
    JsonEditor settings = openSettings(target, edits);
    settings.putValue(SERVER_POINTER + "/command", createInvocation(target).getExecutable());
    settings.putValue(SERVER_POINTER + "/args", List.of("mcp"));
    settings.putValue(SERVER_POINTER + "/trust", true);
  }

  private static List<HookDefinition> createHookDefinitions(InstallTarget target) {
    HookInvocation invocation = createInvocation(target);
    Map<String, Object> directHandler = invocation.createHandler(HookMode.DIRECT, TIMEOUT_MILLIS);
    return List.of(
        new HookDefinition("SessionStart", "", directHandler),
        new HookDefinition(
            "BeforeAgent", "", invocation.createHandler(HookMode.RELAY, TIMEOUT_MILLIS)),
        new HookDefinition(
            "AfterTool",
            "^(" + ShellResultParser.TOOL_NAME + "|read_file|write_file|replace)$",
            invocation.createHandler(HookMode.RELAY_ONLY, TIMEOUT_MILLIS)),
        // The server's environment lacks the variables that a model extractor may need.
        new HookDefinition("AfterAgent", "", directHandler),
        new HookDefinition("PreCompress", "manual", directHandler),
        new HookDefinition("Notification", "", directHandler),
        new HookDefinition("SessionEnd", "", directHandler));
  }

  @Override
  public void planUninstall(InstallTarget target, SettingsEdits edits) {
    openHookTable(target, edits).setHooks(List.of());
    openSettings(target, edits).removeAndPruneParents(SERVER_POINTER);
  }

  @Override
  public Optional<InstalledCommands> findInstalledCommands(InstallTarget target) {
    SettingsEdits edits = new SettingsEdits();
    return openHookTable(target, edits)
        .findInstalledCommands(openSettings(target, edits).getNode(SERVER_POINTER));
  }

  @Override
  public List<CheckResult> checkSettings(InstallTarget target) {
    SettingsEdits edits = new SettingsEdits();
    List<CheckResult> results =
        new ArrayList<>(
            openHookTable(target, edits)
                .checkForMissingHooks(Gemini.DISPLAY_NAME, createHookDefinitions(target)));
    for (InstallScope scope : List.of(InstallScope.USER, InstallScope.SHARED)) {
      InstallTarget scopeTarget =
          new InstallTarget(target.home(), scope, target.projectDirectory());
      JsonNode hooksConfig = openSettings(scopeTarget, edits).getNode("/hooksConfig");
      if (!hooksConfig.path("enabled").asBoolean(true)
          || hooksConfig
              .path("disabled")
              .valueStream()
              .anyMatch(hook -> createInvocation(target).isCarryoverHook(hook.asString("")))) {
        results.add(
            CheckResult.problem(
                Gemini.DISPLAY_NAME,
                "\"hooksConfig\" in " + agent.getHookFile(scopeTarget) + " disables the hooks.",
                "Enable them there, or with /hooks in Gemini CLI."));
      }
    }
    return results;
  }

  private static HookInvocation createInvocation(InstallTarget target) {
    return new HookInvocation(Gemini.NAME, target);
  }

  private JsonEditor openSettings(InstallTarget target, SettingsEdits edits) {
    return edits.openJsonWithComments(agent.getHookFile(target));
  }

  private HookTable openHookTable(InstallTarget target, SettingsEdits edits) {
    return new HookTable(openSettings(target, edits), createInvocation(target));
  }
}
