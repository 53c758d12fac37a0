package dev.carryover.cli.agent.codex;

import static dev.carryover.cli.agent.settings.HookInvocation.TIMEOUT_SECONDS;

import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.agent.settings.HookInvocation;
import dev.carryover.cli.agent.settings.HookInvocation.HookMode;
import dev.carryover.cli.agent.settings.HookTable;
import dev.carryover.cli.agent.settings.HookTable.HookDefinition;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstalledCommands;
import dev.carryover.cli.agent.settings.SettingsEdits;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.io.Json;
import dev.carryover.io.Sha256;
import dev.carryover.transcripts.internal.codex.CodexTranscripts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// Installs and checks Codex's hooks and MCP server. The user must mark the hooks as trusted.
final class CodexSetup implements AgentSetup {
  private static final String TRUST_INSTRUCTION =
      "Start `codex` and approve Carryover's hooks when it asks, or with /hooks.";

  /// The maximum timeout that Codex allows for `Interrupt` and `SessionEnd` hooks.
  private static final int SHORT_TIMEOUT_SECONDS = 3;

  private final Agent agent;

  CodexSetup(Agent agent) {
    this.agent = agent;
  }

  @Override
  public boolean isAgentInstalled(CarryoverHome home) {
    return Files.isDirectory(CodexTranscripts.getConfigDirectory(home))
        || !AgentFiles.findExecutables(home, "codex").isEmpty();
  }

  @Override
  public void planInstall(InstallTarget target, SettingsEdits edits) {
    openHookTable(target, edits).setHooks(createHookDefinitions(target));
    openConfig(Codex.getConfigDirectory(target), edits)
        .addServer(createInvocation(target).getExecutable());
  }

  private static List<HookDefinition> createHookDefinitions(InstallTarget target) {
    HookInvocation invocation = createInvocation(target);
    Map<String, Object> directHandler = invocation.createHandler(HookMode.DIRECT, TIMEOUT_SECONDS);
    Map<String, Object> relayHandler = invocation.createHandler(HookMode.RELAY, TIMEOUT_SECONDS);
    Map<String, Object> toolHandler =
        invocation.createHandler(HookMode.RELAY_ONLY, TIMEOUT_SECONDS);
    Map<String, Object> shortHandler =
        invocation.createHandler(HookMode.DIRECT, SHORT_TIMEOUT_SECONDS);
    return List.of(
        new HookDefinition("SessionStart", "", directHandler),
        new HookDefinition("UserPromptSubmit", "", relayHandler),
        new HookDefinition("PreToolUse", "Bash|apply_patch", toolHandler),
        new HookDefinition("PostToolUse", "Bash", toolHandler),
        new HookDefinition("SubagentStart", "", relayHandler),
        // The server's environment lacks the variables that a model extractor may need.
        new HookDefinition("Stop", "", directHandler),
        new HookDefinition("PreCompact", "", directHandler),
        new HookDefinition("PermissionRequest", "", directHandler),
        new HookDefinition("Interrupt", "", shortHandler),
        new HookDefinition("SessionEnd", "", shortHandler));
  }

  @Override
  public void planUninstall(InstallTarget target, SettingsEdits edits) {
    openHookTable(target, edits).setHooks(List.of());
    openConfig(Codex.getConfigDirectory(target), edits).removeServer();
  }

  @Override
  public Optional<InstalledCommands> findInstalledCommands(InstallTarget target) {
    SettingsEdits edits = new SettingsEdits();
    return openHookTable(target, edits)
        .findInstalledCommands(
            openConfig(Codex.getConfigDirectory(target), edits).getServerEntry());
  }

  @Override
  public List<CheckResult> checkSettings(InstallTarget target) {
    SettingsEdits edits = new SettingsEdits();
    HookTable table = openHookTable(target, edits);
    JsonNode config =
        openConfig(CodexTranscripts.getConfigDirectory(target.home()), edits).getTree();
    List<CheckResult> results =
        new ArrayList<>(
            table.checkForMissingHooks(Codex.DISPLAY_NAME, createHookDefinitions(target)));
    if (!config.at("/features/hooks").asBoolean(true)) {
      results.add(
          CheckResult.problem(
              Codex.DISPLAY_NAME,
              "Hooks are disabled under [features] in config.toml.",
              "Remove `hooks = false`."));
    }
    List<String> untrustedEvents =
        table.listInstalledHooks().stream()
            .filter(hook -> !isTrusted(config, agent.getHookFile(target), hook))
            .map(HookTable.InstalledHook::event)
            .toList();
    if (!untrustedEvents.isEmpty()) {
      results.add(
          CheckResult.problem(
              Codex.DISPLAY_NAME,
              "Codex silently skips hooks that are not trusted, have changed since or are disabled: "
                  + String.join(", ", untrustedEvents)
                  + ".",
              TRUST_INSTRUCTION));
    }
    return results;
  }

  /// Codex records an approval under the hook's position, with a hash of its key-sorted definition.
  private static boolean isTrusted(JsonNode config, Path file, HookTable.InstalledHook hook) {
    String event = hook.event().replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    JsonNode state =
        config
            .at("/hooks/state")
            .path(file + ":" + event + ":" + hook.groupIndex() + ":" + hook.handlerIndex());
    if (!state.has("trusted_hash") || !state.path("enabled").asBoolean(true)) {
      return false;
    } else if (hook.isMcpToolHook()) {
      return true;
    }
    JsonNode handler = hook.handler();
    Map<String, Object> definition =
        Json.createObject(
            "async", handler.path("async").asBoolean(false),
            "command", handler.path("command").asString(""),
            "timeout", handler.path("timeout").asInt(0),
            "type", "command");
    Map<String, Object> hashInput =
        Json.createObject("event_name", event, "hooks", List.of(definition));
    if (!hook.matcher().isEmpty()) {
      hashInput.put("matcher", hook.matcher());
    }
    return state
        .path("trusted_hash")
        .asString("")
        .equals("sha256:" + Sha256.hashToHex(Json.serialize(hashInput)));
  }

  @Override
  public Optional<String> getPostInstallStep() {
    return Optional.of(TRUST_INSTRUCTION);
  }

  private static CodexConfig openConfig(Path directory, SettingsEdits edits) {
    return new CodexConfig(directory.resolve("config.toml"), edits);
  }

  private static HookInvocation createInvocation(InstallTarget target) {
    return new HookInvocation(Codex.NAME, target);
  }

  private HookTable openHookTable(InstallTarget target, SettingsEdits edits) {
    return new HookTable(edits.openJson(agent.getHookFile(target)), createInvocation(target));
  }
}
