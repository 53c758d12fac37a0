package dev.carryover.transcripts.internal.claude;

import dev.carryover.Turn.Act;
import dev.carryover.text.MarkupStripper;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.Plan;
import dev.carryover.transcripts.internal.SlashCommand;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.UserTextExtractor;
import java.util.List;
import java.util.Set;

/// Attributes the text of Claude Code's `user` and `assistant` records to its real author.
final class ClaudeMessages {
  /// The client sends an approved plan as a prompt if it clears the context first.
  private static final String PLAN_PREFIX = "Implement the following plan:\n\n";

  private static final String PLAN_SUFFIX_MARKER = "\n\nIf you need specific details from before";
  private static final String PLAN_FEEDBACK_MARKER = "\n\nUser feedback on this plan: ";

  /// The built-in commands whose arguments are addressed to the client, not to the agent.
  private static final Set<String> CLIENT_COMMANDS =
      Set.of(
          """
          /add-dir /agents /branch /bug /cd /clear /color /compact /config /copy /effort /export
          /fast /feedback /fork /login /mcp /model /output-style /permissions /plugin /rename
          /resume /theme\
          """
              .split("\\s"));

  /// Prefixes of the one-line replies that the client generates, for records without its flags.
  private static final List<String> CLIENT_REPLY_PREFIXES =
      List.of(
          "API Error",
          "No response requested.",
          "You've hit your",
          "Claude AI usage limit reached",
          "Credit balance is too low",
          "Invalid API key ·",
          "Not logged in ·",
          "Prompt is too long");

  private ClaudeMessages() {}

  /// Emits the turns of the prompt `record`, and returns true if it has any. The first turn has the
  /// record's id.
  static boolean emitPrompt(JsonObject record, TurnEmitter emitter) {
    String id = record.getString("uuid");
    List<String> parts = record.getObject("message").getTextParts("content");
    String text = extractPromptText(parts);
    if (record.hasValue("planContent")
        || (text.startsWith(PLAN_PREFIX) && !record.hasStringValue("promptSource", "typed"))) {
      emitApprovedPlan(id, text, emitter);
      return true;
    }
    emitter.emitMessage(id, Act.PROMPT, text);
    return !text.isBlank();
  }

  /// Returns the user's text in the `parts` of a prompt, which may invoke a command.
  static String extractPromptText(List<String> parts) {
    for (String part : parts) {
      if (part.stripLeading().startsWith("<command-")) {
        SlashCommand command =
            new SlashCommand(
                MarkupStripper.getElementContent(part, "command-name"),
                MarkupStripper.getElementContent(part, "command-args"));
        // Only the record of a custom command or a skill begins with its message.
        boolean isCustom = part.stripLeading().startsWith("<command-message>");
        return (isCustom || !command.arguments().isEmpty())
                && !CLIENT_COMMANDS.contains(command.name())
            ? command.toPromptText()
            : "";
      }
    }
    return UserTextExtractor.extractUserText(parts);
  }

  private static void emitApprovedPlan(String id, String prompt, TurnEmitter emitter) {
    String body = prompt.startsWith(PLAN_PREFIX) ? prompt.substring(PLAN_PREFIX.length()) : prompt;
    int suffixIndex = body.lastIndexOf(PLAN_SUFFIX_MARKER);
    new Plan(suffixIndex < 0 ? body : body.substring(0, suffixIndex)).emitWithApproval(id, emitter);
    // Before the suffix, the marker would be part of the agent's text.
    int feedbackIndex = suffixIndex < 0 ? -1 : body.indexOf(PLAN_FEEDBACK_MARKER, suffixIndex);
    if (feedbackIndex >= 0) {
      emitter.emitMessage(
          id + "-feedback",
          Act.FEEDBACK,
          body.substring(feedbackIndex + PLAN_FEEDBACK_MARKER.length()));
    }
  }

  /// Returns true if the client, and not the model, generated the `assistant` record.
  static boolean isClientReply(JsonObject record) {
    JsonObject message = record.getObject("message");
    String text = message.getJoinedText("content").strip();
    return record.isTrue("isApiErrorMessage")
        || message.hasStringValue("model", "<synthetic>")
        || (text.indexOf('\n') < 0 && CLIENT_REPLY_PREFIXES.stream().anyMatch(text::startsWith));
  }
}
