package dev.carryover.cli.agent.opencode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.agent.settings.HookInvocation;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstalledCommands;
import dev.carryover.cli.agent.settings.SettingsEdits;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.io.ShellQuoting;
import dev.carryover.io.Json;
import dev.carryover.transcripts.internal.FieldSelector;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/// Installs and checks the OpenCode plugin, a single file that also registers the MCP server.
final class OpenCodeSetup implements AgentSetup {
  private static final String PLUGIN_SIGNATURE = "// Carryover's plugin for OpenCode.";
  private static final String HOOK_DECLARATION = "const HOOK = ";
  private static final FieldSelector ARGUMENTS_SELECTOR = FieldSelector.of("words");

  private final Agent agent;

  OpenCodeSetup(Agent agent) {
    this.agent = agent;
  }

  @Override
  public boolean isAgentInstalled(CarryoverHome home) {
    return Files.isDirectory(OpenCode.getConfigDirectory(home))
        || !AgentFiles.findExecutables(home, OpenCode.NAME).isEmpty();
  }

  @Override
  public void planInstall(InstallTarget target, SettingsEdits edits) {
    Path file = agent.getHookFile(target);
    if (!edits.getOriginalText(file).isEmpty()
        && !edits.getOriginalText(file).startsWith(PLUGIN_SIGNATURE)) {
      throw new MemoryException(
          file + " was not written by Carryover. Rename the file; nothing was changed.");
    }
    edits.replaceText(file, renderPlugin(target));
  }

  private static String renderPlugin(InstallTarget target) {
    List<String> arguments = new HookInvocation(OpenCode.NAME, target).getHookCommandLine();
    try (InputStream in =
        Objects.requireNonNull(OpenCodeSetup.class.getResourceAsStream("plugin.js"))) {
      return new String(in.readAllBytes(), UTF_8)
          .replace(HOOK_DECLARATION + "[]", HOOK_DECLARATION + Json.serialize(arguments))
          .replace("{{command}}", String.join(" ", arguments.subList(1, arguments.size())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void planUninstall(InstallTarget target, SettingsEdits edits) {
    if (edits.getOriginalText(agent.getHookFile(target)).startsWith(PLUGIN_SIGNATURE)) {
      edits.replaceText(agent.getHookFile(target), "");
    }
  }

  @Override
  public Optional<InstalledCommands> findInstalledCommands(InstallTarget target) {
    return new SettingsEdits()
        .getOriginalText(agent.getHookFile(target))
        .lines()
        .filter(line -> line.startsWith(HOOK_DECLARATION))
        .map(line ->
            parseArguments(line.substring(HOOK_DECLARATION.length()).replaceFirst(";\\s*$", "")))
        .filter(arguments ->
            new HookInvocation(OpenCode.NAME, target)
                .isHookForTarget(ShellQuoting.formatCommand(arguments)))
        .map(arguments ->
            new InstalledCommands(
                ShellQuoting.formatCommand(arguments), List.of(arguments.getFirst(), "mcp")))
        .findFirst();
  }

  private static List<String> parseArguments(String jsonArray) {
    try {
      return ARGUMENTS_SELECTOR
          .readObject("{\"words\":" + jsonArray + "}")
          .getList("words")
          .stream()
          .map(String::valueOf)
          .toList();
    } catch (JacksonException _) {
      return List.of();
    }
  }

  @Override
  public List<CheckResult> checkSettings(InstallTarget target) {
    Path file = agent.getHookFile(target);
    return new SettingsEdits().getOriginalText(file).equals(renderPlugin(target))
        ? List.of()
        : List.of(
            CheckResult.warning(
                OpenCode.DISPLAY_NAME,
                file + " differs from this version's plugin.",
                "Run `carryover init` again."));
  }
}
