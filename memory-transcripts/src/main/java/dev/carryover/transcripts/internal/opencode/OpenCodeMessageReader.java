package dev.carryover.transcripts.internal.opencode;

import dev.carryover.Turn.Act;
import dev.carryover.text.MarkupStripper;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.Plan;
import dev.carryover.transcripts.internal.Question;
import dev.carryover.transcripts.internal.SlashCommand;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.UserTextExtractor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/// Reads OpenCode's messages, which have the same schema in exports, plugin payloads and the
/// database.
public final class OpenCodeMessageReader {
  /// The selected fields of one part of a message.
  static final String PART_FIELDS =
      """
      id type text synthetic ignored tool time.start time.end state.status state.output state.error
      state.metadata.exit state.input.command state.input.filePath state.input.content
      state.input.newString state.input.todos.* state.input.questions.question
      state.input.questions.options.* state.metadata.answers metadata.carryover.*\
      """;

  /// The selected fields of a message's `info`.
  static final String INFO_FIELDS = "id role summary time.created time.completed";

  /// The selected fields of a session's `info`.
  static final String SESSION_FIELDS = "id parentID directory permission.* revert.messageID";

  private static final String REJECTION_PREFIX = "The user rejected permission";
  private static final String FEEDBACK_MARKER = "with the following feedback: ";

  private final TurnEmitter emitter;

  /// The id of the message at which a pending `/undo` begins; otherwise empty.
  private final String firstRevertedId;

  private boolean reverted;

  /// Creates a reader for the messages of `session`, an object with the [#SESSION_FIELDS].
  OpenCodeMessageReader(JsonObject session, TurnEmitter emitter) {
    this.emitter = emitter.setHeadless(isHeadless(session));
    firstRevertedId = session.getObject("revert").getString("messageID");
  }

  /// `opencode run` denies its sessions the tools that need a user.
  public static boolean isHeadless(JsonObject session) {
    return session.getObjects("permission").stream()
        .filter(rule -> rule.hasStringValue("action", "deny"))
        .map(rule -> rule.getString("permission"))
        .toList()
        .containsAll(List.of("question", "plan_enter", "plan_exit"));
  }

  /// Emits the turns of the plugin's `payload`.
  public static void readPayload(JsonObject payload, TurnEmitter emitter) {
    emitter
        .setSession(payload.getString("session_id"), payload.getString("cwd"), "")
        .setTimestamp(Instant.now().toString());
    for (Object messageId : payload.getList("removed_messages")) {
      emitter.emitRewind(messageId.toString());
    }
    OpenCodeMessageReader reader = new OpenCodeMessageReader(payload.getObject("session"), emitter);
    payload.getObjects("messages").forEach(reader::readMessage);
  }

  /// Emits the turns of `message`, an object with the fields `info` and `parts`. A reverted message
  /// is skipped: `/redo` can restore it until the next prompt deletes it.
  void readMessage(JsonObject message) {
    JsonObject info = message.getObject("info");
    reverted |= !firstRevertedId.isEmpty() && info.hasStringValue("id", firstRevertedId);
    if (reverted) {
      return;
    }
    emitter.setTimestamp(info.getObject("time").getString("created"));
    if (info.hasStringValue("role", "user")) {
      emitter.emitMessage(info.getString("id"), Act.PROMPT, extractPromptText(message));
    } else if (info.hasStringValue("role", "assistant") && !info.isTrue("summary")) {
      for (JsonObject part : message.getObjects("parts")) {
        if (part.hasStringValue("type", "tool")) {
          readToolPart(part);
        } else if (isAuthoredText(part)
            && (part.getObject("time").hasValue("end")
                || info.getObject("time").hasValue("completed"))) {
          emitter.emitMessage(part.getString("id"), Act.REPLY, part.getString("text"));
        }
      }
    }
  }

  private static String extractPromptText(JsonObject message) {
    List<String> textParts = new ArrayList<>();
    for (JsonObject part : message.getObjects("parts")) {
      // The plugin records a command's invocation on the parts of its expanded template.
      JsonObject invocation = part.getObject("metadata").getObject("carryover");
      if (invocation.hasValue("command")) {
        return new SlashCommand(
                "/" + invocation.getString("command"), invocation.getString("arguments").strip())
            .toPromptText();
      }
      if (isAuthoredText(part)) {
        textParts.add(part.getString("text"));
      }
    }
    return UserTextExtractor.extractUserText(textParts);
  }

  private static boolean isAuthoredText(JsonObject part) {
    return part.hasStringValue("type", "text")
        && !part.isTrue("synthetic")
        && !part.isTrue("ignored");
  }

  private void readToolPart(JsonObject part) {
    String id = part.getString("id");
    JsonObject state = part.getObject("state");
    JsonObject input = state.getObject("input");
    String error = state.getString("error");
    // An MCP tool (named SERVER_TOOL) controls its error text, so it could forge a rejection.
    if (error.startsWith(REJECTION_PREFIX)
        && error.contains(FEEDBACK_MARKER)
        && !part.getString("tool").contains("_")) {
      emitter.emitMessage(
          id,
          Act.FEEDBACK,
          error.substring(error.indexOf(FEEDBACK_MARKER) + FEEDBACK_MARKER.length()));
    }
    switch (state.hasStringValue("status", "completed") ? part.getString("tool") : "") {
      case "bash" -> {
        String exitCode = state.getObject("metadata").getString("exit");
        if (!exitCode.isEmpty()) {
          emitter.emitCommand(
              id,
              input.getString("command"),
              !exitCode.equals("0"),
              MarkupStripper.stripClosedElements(
                  state.getString("output"), "hook_context"::equals));
        }
      }
      case "edit", "write" ->
          emitter.emitEdit(
              id, input.getString("filePath"), input.getStringOrFallback("newString", "content"));
      case "todowrite" -> emitter.emitTodos(id, input.getObjects("todos"), "content");
      case "question" ->
          emitAnswers(id, Question.parseAll(input), state.getObject("metadata").getList("answers"));
      case "plan_exit" -> new Plan("").emitWithApproval(id, emitter);
      default -> {}
    }
  }

  private void emitAnswers(String id, List<Question> questions, List<?> answerLists) {
    for (int index = 0; index < Math.min(questions.size(), answerLists.size()); index++) {
      if (answerLists.get(index) instanceof List<?> answers) {
        questions
            .get(index)
            .emitWithAnswers(
                id + "-" + index, answers.stream().map(String::valueOf).toList(), emitter);
      }
    }
  }
}
