package dev.carryover.cli.agent.settings;

import dev.carryover.io.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Carryover's entries under `hooks` in a settings file, in the layout that the agents share.
public final class HookTable {
  /// A hook to install.
  ///
  /// @param event the event name
  /// @param matcher the tool or trigger to which the hook is restricted; empty for all
  /// @param handler the handler's JSON object
  public record HookDefinition(String event, String matcher, Map<String, Object> handler) {}

  /// A Carryover hook that is present in the settings.
  ///
  /// @param event the event name
  /// @param groupIndex the index of the hook's group within the event
  /// @param handlerIndex the index of the handler within the group
  /// @param matcher the group's matcher, or empty
  /// @param handler the handler's JSON object
  public record InstalledHook(
      String event, int groupIndex, int handlerIndex, String matcher, JsonNode handler) {
    /// Returns true if the handler calls the MCP tool `hook`, as those of version 0.1.0 did.
    public boolean isMcpToolHook() {
      return handler.path("type").asString("").equals("mcp_tool");
    }

    private boolean isEquivalentTo(HookDefinition expected) {
      return matcher.equals(expected.matcher())
          && handler.path("command").asString("").contains(" --relay")
              == String.valueOf(expected.handler().get("command")).contains(" --relay");
    }
  }

  private static final String INIT_REMEDIATION = "Run `carryover init` again.";

  private final JsonEditor settings;
  private final HookInvocation invocation;

  /// Creates a view of the entries in `settings` for the agent of `invocation`.
  public HookTable(JsonEditor settings, HookInvocation invocation) {
    this.settings = settings;
    this.invocation = invocation;
  }

  /// Lists Carryover's hooks in file order.
  public List<InstalledHook> listInstalledHooks() {
    List<InstalledHook> installedHooks = new ArrayList<>();
    for (Map.Entry<String, JsonNode> event : settings.getNode("/hooks").properties()) {
      for (int groupIndex = 0; groupIndex < event.getValue().size(); groupIndex++) {
        JsonNode group = event.getValue().path(groupIndex);
        for (int handlerIndex = 0; handlerIndex < group.path("hooks").size(); handlerIndex++) {
          JsonNode handler = group.path("hooks").path(handlerIndex);
          if (invocation.isCarryoverHook(handler.path("command").asString(""))
              || (handler.path("server").asString("").equals(HookInvocation.SERVER_NAME)
                  && handler.path("tool").asString("").equals("hook"))) {
            installedHooks.add(
                new InstalledHook(
                    event.getKey(),
                    groupIndex,
                    handlerIndex,
                    group.path("matcher").asString(""),
                    handler));
          }
        }
      }
    }
    return installedHooks;
  }

  /// Returns the commands that were installed for this target, with the MCP server of
  /// `serverEntry`; empty if no hook is installed.
  public Optional<InstalledCommands> findInstalledCommands(JsonNode serverEntry) {
    return listInstalledHooks().stream()
        .sorted(Comparator.comparing(installed -> !installed.event().equals("SessionStart")))
        .map(installed -> installed.handler().path("command").asString(""))
        .filter(invocation::isHookForTarget)
        .findFirst()
        .map(command -> new InstalledCommands(command, parseServerCommand(serverEntry)));
  }

  /// Replaces Carryover's entries with `hooks`. An unchanged entry retains its index, because Codex
  /// records trust by index.
  public void setHooks(List<HookDefinition> hooks) {
    List<HookDefinition> missingHooks = new ArrayList<>(hooks);
    // Iterate in reverse, so that a removal does not shift the remaining indexes.
    for (InstalledHook installed : listInstalledHooks().reversed()) {
      String groupPointer =
          JsonEditor.appendToPointer("/hooks", installed.event()) + "/" + installed.groupIndex();
      String handlerPointer = groupPointer + "/hooks/" + installed.handlerIndex();
      if (!missingHooks.removeIf(
          hook ->
              hook.event().equals(installed.event())
                  && hook.matcher().equals(installed.matcher())
                  && settings.hasEqualValue(handlerPointer, hook.handler()))) {
        settings.removeAndPruneParents(
            settings.getNode(groupPointer + "/hooks").size() == 1 ? groupPointer : handlerPointer);
      }
    }
    for (HookDefinition hook : missingHooks) {
      List<Object> handlers = List.of(hook.handler());
      settings.appendElement(
          JsonEditor.appendToPointer("/hooks", hook.event()),
          hook.matcher().isEmpty()
              ? Map.of("hooks", handlers)
              : Json.createObject("matcher", hook.matcher(), "hooks", handlers));
    }
  }

  /// Reports the events of `expectedHooks` that have no entry, or one that misses tools or starts a
  /// needless JVM. Reports nothing if no hook is installed at all.
  public List<CheckResult> checkForMissingHooks(
      String subject, List<HookDefinition> expectedHooks) {
    List<InstalledHook> installedHooks = listInstalledHooks();
    Set<String> missingEvents = new TreeSet<>();
    Set<String> outdatedEvents = new TreeSet<>();
    for (HookDefinition expected :
        installedHooks.isEmpty() ? List.<HookDefinition>of() : expectedHooks) {
      List<InstalledHook> eventHooks =
          installedHooks.stream().filter(hook -> hook.event().equals(expected.event())).toList();
      if (eventHooks.isEmpty()) {
        missingEvents.add(expected.event());
      } else if (!eventHooks.stream().allMatch(hook -> hook.isEquivalentTo(expected))) {
        outdatedEvents.add(expected.event());
      }
    }
    List<CheckResult> results = new ArrayList<>();
    if (!missingEvents.isEmpty()) {
      results.add(
          CheckResult.problem(
              subject,
              "There is no hook for " + String.join(", ", missingEvents) + ".",
              INIT_REMEDIATION));
    }
    if (!outdatedEvents.isEmpty()) {
      results.add(
          CheckResult.warning(
              subject,
              "The hook for " + String.join(", ", outdatedEvents) + " differs from this version's.",
              INIT_REMEDIATION));
    }
    return results;
  }

  /// Returns the executable and arguments in an MCP `serverEntry`; empty if the entry is missing.
  public static List<String> parseServerCommand(JsonNode serverEntry) {
    return serverEntry.has("command")
        ? Stream.concat(
                Stream.of(serverEntry.path("command")), serverEntry.path("args").valueStream())
            .map(node -> node.asString(""))
            .toList()
        : List.of();
  }
}
