package dev.carryover.cli.agent;

import dev.carryover.ToolCall;
import dev.carryover.text.MarkupStripper;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.UserTextExtractor;
import java.util.Locale;
import java.util.Optional;

/// The agent-independent event for which a hook was called.
///
/// @param type the event type
/// @param text the user-authored text of a prompt, or a failed command's output; otherwise empty
/// @param toolCall the call for which memories are requested, if any
public record HookEvent(EventType type, String text, Optional<ToolCall> toolCall) {
  /// An event that Carryover does not handle.
  public static final HookEvent IGNORED = new HookEvent(EventType.IGNORED, "");

  /// The types of hook event.
  public enum EventType {
    /// A context starts, or restarts after `/clear` or a compaction.
    SESSION_START,
    SESSION_RESUME,
    PROMPT,
    /// A tool is about to run or has run.
    TOOL_CALL,
    SUBAGENT_START,
    TURN_END,
    /// The context is about to be compacted.
    COMPACTION,
    SESSION_END,
    /// The agent is waiting for the user's permission.
    PERMISSION_REQUEST,
    IGNORED
  }

  /// Creates an event without a tool call.
  public HookEvent(EventType type, String text) {
    this(type, text, Optional.empty());
  }

  /// Parses a `payload` in Claude Code's schema, most of which the other agents have adopted.
  public static HookEvent of(JsonObject payload) {
    return switch (payload.getString("hook_event_name")) {
      case "SessionStart" ->
          new HookEvent(
              payload.hasStringValue("source", "resume")
                  ? EventType.SESSION_RESUME
                  : EventType.SESSION_START,
              "");
      case "UserPromptSubmit" -> parsePrompt(payload);
      case "PreToolUse" -> parseToolCall(payload, "");
      case "PostToolUseFailure" ->
          payload.isTrue("is_interrupt")
              ? IGNORED
              : parseCommandFailure(payload, payload.getString("error"));
      case "SubagentStart" -> new HookEvent(EventType.SUBAGENT_START, "");
      case "Stop", "StopFailure", "Interrupt" -> new HookEvent(EventType.TURN_END, "");
      case "PreCompact" -> new HookEvent(EventType.COMPACTION, "");
      case "SessionEnd" -> new HookEvent(EventType.SESSION_END, "");
      case "PermissionRequest" -> new HookEvent(EventType.PERMISSION_REQUEST, "");
      case "Notification" ->
          payload.getString("notification_type").toLowerCase(Locale.ROOT).contains("permission")
              ? new HookEvent(EventType.PERMISSION_REQUEST, "")
              : IGNORED;
      default -> IGNORED;
    };
  }

  /// Parses the tool call of `payload`. `failureOutput` is empty unless it is a failed command.
  public static HookEvent parseToolCall(JsonObject payload, String failureOutput) {
    Optional<ToolCall> toolCall = ToolCallParser.parseToolCall(payload);
    return toolCall.isEmpty()
        ? IGNORED
        : new HookEvent(EventType.TOOL_CALL, failureOutput, toolCall);
  }

  /// Parses the failure of a command whose call an earlier hook has reported.
  public static HookEvent parseCommandFailure(JsonObject payload, String output) {
    return output.isEmpty() || payload.getObject("tool_input").getString("command").isEmpty()
        ? IGNORED
        : new HookEvent(EventType.TOOL_CALL, output);
  }

  /// Parses the field `prompt`. Returns [#IGNORED] unless it contains user-authored text.
  public static HookEvent parsePrompt(JsonObject payload) {
    String prompt = payload.getString("prompt");
    // A custom command is the same query in the transcript's markup as in the form that was typed.
    String userText =
        prompt.startsWith("<command-message>")
            ? (MarkupStripper.getElementContent(prompt, "command-name")
                    + " "
                    + MarkupStripper.getElementContent(prompt, "command-args"))
                .strip()
            : UserTextExtractor.extractUserText(prompt);
    return userText.isBlank() || !payload.getString("agent_id").isEmpty()
        ? IGNORED
        : new HookEvent(EventType.PROMPT, userText);
  }
}
