package dev.carryover.cli.agent.gemini;

import dev.carryover.cli.agent.Agent;
import dev.carryover.cli.agent.AgentFiles;
import dev.carryover.cli.agent.AgentSetup;
import dev.carryover.cli.agent.HookEvent;
import dev.carryover.cli.agent.InstructionCollector;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.transcripts.format.AgentTranscripts;
import dev.carryover.transcripts.format.SessionHeader;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.gemini.GeminiTranscripts;
import dev.carryover.transcripts.internal.gemini.ShellResultParser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// The adapter for Gemini CLI.
public final class Gemini implements Agent {
  static final String NAME = GeminiTranscripts.AGENT_NAME;
  static final String DISPLAY_NAME = "Gemini CLI";

  private static final String OPENING_TAG = "<carryover-memory>";
  private static final String CLOSING_TAG = "</carryover-memory>";
  private static final String ESCAPING_NOTE =
      "Here &lt; and &gt; stand for the plain less-than and greater-than signs.\n";

  /// Creates the adapter.
  public Gemini() {}

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public String getDisplayName() {
    return DISPLAY_NAME;
  }

  @Override
  public HookEvent parseEvent(JsonObject payload) {
    return switch (payload.getString("hook_event_name")) {
      case "BeforeAgent" -> HookEvent.parsePrompt(payload);
      case "AfterAgent" -> new HookEvent(HookEvent.EventType.TURN_END, "");
      // BeforeTool cannot add context.
      case "AfterTool" -> HookEvent.parseToolCall(payload, getFailureOutput(payload));
      // The automatic trigger fires before every request, even if no compaction follows.
      case "PreCompress" ->
          payload.hasStringValue("trigger", "manual")
              ? new HookEvent(HookEvent.EventType.COMPACTION, "")
              : HookEvent.IGNORED;
      default -> HookEvent.of(payload);
    };
  }

  private static String getFailureOutput(JsonObject payload) {
    return payload.hasStringValue("tool_name", ShellResultParser.TOOL_NAME)
        ? ShellResultParser.findFailureOutput(
                payload.getObject("tool_response").getString("llmContent"))
            .orElse("")
        : "";
  }

  /// The only trace of a headless run is that its prompt begins with the start hook's context.
  @Override
  public boolean isHeadless(
      CarryoverHome home, JsonObject payload, Supplier<Optional<SessionHeader>> header) {
    return payload.getString("prompt").startsWith("<hook_context>");
  }

  /// Without any context, a headless run could not be detected.
  @Override
  public String getEmptyBrief() {
    return OPENING_TAG + CLOSING_TAG;
  }

  /// Gemini CLI replaces `<` and `>` in injected text with character references, so the model is
  /// told how to read a memory such as `node >= 20`. The note follows the block's opening tag.
  @Override
  public String adaptContext(String context) {
    String body = context.replace(OPENING_TAG, "").replace(CLOSING_TAG, "");
    int firstLineEnd = context.indexOf('\n') + 1;
    return body.indexOf('<') < 0 && body.indexOf('>') < 0
        ? context
        : context.substring(0, firstLineEnd) + ESCAPING_NOTE + context.substring(firstLineEnd);
  }

  @Override
  public boolean hasStartHookAfterCompaction() {
    return false;
  }

  @Override
  public void collectInstructions(
      CarryoverHome home, Path cwd, Path projectRoot, InstructionCollector collector) {
    for (String fileName : listContextFileNames(home, cwd)) {
      for (Path directory : AgentFiles.listAncestorsInRepository(cwd)) {
        collector.addFileWithImports(directory.resolve(fileName));
      }
      collector.addFileWithImports(GeminiTranscripts.getConfigDirectory(home).resolve(fileName));
    }
  }

  /// Returns the setting `context.fileName`, which is one name or a list of names.
  private List<String> listContextFileNames(CarryoverHome home, Path cwd) {
    for (InstallScope scope : List.of(InstallScope.SHARED, InstallScope.USER)) {
      JsonObject context =
          AgentFiles.readSettings(getHookFile(new InstallTarget(home, scope, cwd)))
              .getObject("context");
      List<String> names = new ArrayList<>();
      for (Object name : context.getList("fileName")) {
        names.add(String.valueOf(name));
      }
      if (!context.getString("fileName").isEmpty()) {
        names.add(context.getString("fileName"));
      }
      if (!names.isEmpty()) {
        return List.copyOf(names);
      }
    }
    return List.of("GEMINI.md");
  }

  @Override
  public AgentTranscripts getTranscripts(CarryoverHome home) {
    return new GeminiTranscripts(home);
  }

  @Override
  public Path getHookFile(InstallTarget target) {
    return target
        .resolveConfigDirectory(GeminiTranscripts.getConfigDirectory(target.home()), ".gemini")
        .resolve("settings.json");
  }

  @Override
  public AgentSetup createSetup() {
    return new GeminiSetup(this);
  }
}
