package dev.carryover.transcripts.internal.claude;

import dev.carryover.Turn.Act;
import dev.carryover.Turn.IdScope;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.internal.FieldSelector;
import dev.carryover.transcripts.internal.JsonLinesFormat;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.LineReader;
import dev.carryover.transcripts.internal.Plan;
import dev.carryover.transcripts.internal.Question;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.UserTextExtractor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/// Reads Claude Code's transcripts. A record of type `user` is not necessarily user-authored, and
/// older versions record no origin, so client-generated records are detected by their flags and
/// prefixes.
final class ClaudeReader extends LineReader {
  static final TranscriptFormat FORMAT =
      new JsonLinesFormat(
          ClaudeTranscripts.AGENT_NAME,
          FieldSelector.of(
                  """
                  type uuid parentUuid sessionId timestamp cwd gitBranch entrypoint planContent
                  isSidechain isMeta isCompactSummary toolUseResult.answers.* toolUseResult.plan
                  toolUseResult.annotations.*.notes message.content.input.plan
                  message.content.input.questions.question
                  message.content.input.questions.options.*
                  isApiErrorMessage origin.kind promptSource userFeedback operation content
                  attachment.type attachment.prompt.text attachment.commandMode
                  attachment.origin.kind toolUseResult.task.* message.model
                  message.content.type message.content.text message.content.id message.content.name
                  message.content.tool_use_id message.content.is_error message.content.content.text
                  message.content.input.command message.content.input.run_in_background
                  message.content.input.file_path message.content.input.notebook_path
                  message.content.input.content message.content.input.new_string
                  message.content.input.new_source message.content.input.edits.new_string
                  message.content.input.todos.* message.content.input.taskId
                  message.content.input.status\
                  """)
              .excludeTypes("api-request", "api-request-blob", "api-request-shape", "progress"),
          file -> new ClaudeReader());

  private static final String REJECTION_PREFIX =
      "The user doesn't want to proceed with this tool use.";
  private static final String FEEDBACK_MARKER = "the user said:\n";

  private static final String FEEDBACK_SUFFIX_MARKER = "\n\nNote: The user's next message";

  /// The entry point of `claude -p`. Editors and desktop front ends have other ones.
  private static final String HEADLESS_ENTRY_POINT = "sdk-cli";

  /// The ids of the recent prompts, by the session and the record that each one follows.
  private final ResumableMap<String> promptIdsByParent = createResumableMap();

  /// The id of the latest prompt, if it has no parent.
  private final ResumableMap<Boolean> rootPromptIds = createResumableMap();

  /// Calls of built-in tools that have no result yet, by call id.
  private final ResumableMap<JsonObject> pendingToolCalls = createResumableMap();

  private final ResumableMap<String> openTasks = createResumableMap();

  /// Prompts that the user entered while the agent was busy, by timestamp.
  private final ResumableMap<String> queuedPrompts = createResumableMap();

  /// The keys of the queued prompts that the running turn has consumed.
  private final ResumableMap<Boolean> consumedQueueKeys = createResumableMap();

  @Override
  protected boolean matchesRecord(JsonObject record) {
    return record.hasValue("type")
        && (record.hasValue("sessionId") || record.hasStringValue("type", "file-history-snapshot"));
  }

  @Override
  protected void readRecord(JsonObject record, TurnEmitter emitter) {
    if (record.isTrue("isSidechain")) {
      return;
    }
    emitter
        .setSession(
            record.getString("sessionId"), record.getString("cwd"), record.getString("gitBranch"))
        .setTimestamp(record.getString("timestamp"))
        .setHeadless(record.hasStringValue("entrypoint", HEADLESS_ENTRY_POINT))
        .setIdScope(IdScope.AGENT);
    if (rootPromptIds.get(record.getString("parentUuid")).isPresent()) {
      promptIdsByParent.put(getRootKey(record), record.getString("parentUuid"));
    }
    switch (record.getString("type")) {
      case "user" -> readUserRecord(record, emitter);
      case "assistant" -> readAssistantRecord(record, emitter);
      case "attachment" -> readAttachmentRecord(record, emitter);
      case "queue-operation" -> readQueueOperation(record);
      default -> {}
    }
  }

  private void readUserRecord(JsonObject record, TurnEmitter emitter) {
    JsonObject message = record.getObject("message");
    boolean hasToolResults = false;
    for (JsonObject block : message.getObjects("content")) {
      if (block.hasStringValue("type", "tool_result")) {
        hasToolResults = true;
        readToolResult(record, block, emitter);
      }
    }
    if (hasToolResults || record.isTrue("isCompactSummary")) {
      return;
    }
    emitRewindIfBranching(record, emitter);
    if (isFromUser(record)
        && !record.isTrue("isMeta")
        && !record.hasStringValue("promptSource", "system")) {
      removeQueuedPrompt(message.getJoinedText("content"));
      if (ClaudeMessages.emitPrompt(record, emitter)) {
        recordPrompt(record);
      }
    }
  }

  /// A missing parent can also be a broken chain, so a prompt without one counts as rewound only
  /// while it is the session's only prompt and has a child.
  private void recordPrompt(JsonObject record) {
    rootPromptIds.clear();
    promptIdsByParent.remove(getRootKey(record));
    if (record.hasValue("parentUuid")) {
      promptIdsByParent.put(getParentKey(record), record.getString("uuid"));
    } else if (promptIdsByParent.toMap().isEmpty()) {
      rootPromptIds.put(record.getString("uuid"), true);
    }
  }

  /// A rewind only appends: the next message gets the same parent as the first undone prompt. The
  /// other branches of the record tree, such as those of parallel tool calls, begin at no prompt.
  private void emitRewindIfBranching(JsonObject record, TurnEmitter emitter) {
    promptIdsByParent
        .get(getParentKey(record))
        .filter(promptId -> !record.hasStringValue("uuid", promptId))
        .ifPresent(emitter::emitRewind);
  }

  private static String getParentKey(JsonObject record) {
    return getRootKey(record) + record.getString("parentUuid");
  }

  private static String getRootKey(JsonObject record) {
    return record.getString("sessionId") + " ";
  }

  private static boolean isFromUser(JsonObject record) {
    return !record.hasValue("origin") || record.getObject("origin").hasStringValue("kind", "human");
  }

  private void readToolResult(JsonObject record, JsonObject block, TurnEmitter emitter) {
    String id = block.getString("tool_use_id");
    Optional<JsonObject> call = pendingToolCalls.remove(id);
    boolean failed = block.isTrue("is_error");
    String output = failed ? block.getJoinedText("content") : "";
    JsonObject task = record.getObject("toolUseResult").getObject("task");
    if (call.isPresent() && call.get().hasStringValue("name", "ExitPlanMode")) {
      emitPlan(id, call.get(), record.getObject("toolUseResult"), !failed, emitter);
    }
    String feedback =
        record.hasValue("userFeedback") || call.isEmpty()
            ? record.getString("userFeedback")
            : extractFeedback(output);
    if (!feedback.isEmpty()) {
      emitter.emitMessage(
          record.getString("uuid"), Act.FEEDBACK, UserTextExtractor.extractUserText(feedback));
    } else if (call.isPresent() && call.get().hasStringValue("name", "AskUserQuestion")) {
      emitAnswers(id, call.get(), record.getObject("toolUseResult"), emitter);
    } else if (task.hasValue("subject") && !TurnEmitter.isTodoClosed(task)) {
      openTasks.put(task.getString("id"), task.getString("subject"));
      emitter.emitOpenTodos(id, openTasks.toMap().values());
    } else if (call.isPresent() && (!failed || isCommandFailure(output))) {
      // Any other error is a denied permission or an invalid argument: the tool did not run.
      emitFinishedToolCall(id, call.get(), failed, output, emitter);
    }
  }

  /// Returns true if `output` is that of a command that failed, or that the user's hook denied.
  private static boolean isCommandFailure(String output) {
    return output.startsWith("Exit code")
        || output.startsWith("Hook PreToolUse:Bash denied")
        || output.startsWith("PreToolUse:Bash hook error");
  }

  /// Returns the user's reason in the `output` of a rejected call, or an empty string.
  private static String extractFeedback(String output) {
    int markerIndex = output.startsWith(REJECTION_PREFIX) ? output.indexOf(FEEDBACK_MARKER) : -1;
    if (markerIndex < 0) {
      return "";
    }
    int start = markerIndex + FEEDBACK_MARKER.length();
    int suffixIndex = output.indexOf(FEEDBACK_SUFFIX_MARKER, start);
    return output.substring(start, suffixIndex < 0 ? output.length() : suffixIndex);
  }

  private static void emitPlan(
      String id, JsonObject call, JsonObject result, boolean approved, TurnEmitter emitter) {
    String text = (result.hasValue("plan") ? result : call.getObject("input")).getString("plan");
    if (approved) {
      new Plan(text).emitWithApproval(id, emitter);
    } else {
      emitter.emitMessage(id, Act.PLAN, text);
    }
  }

  private static void emitAnswers(
      String id, JsonObject call, JsonObject result, TurnEmitter emitter) {
    List<Question> questions = Question.parseAll(call.getObject("input"));
    for (int index = 0; index < questions.size(); index++) {
      Question question = questions.get(index);
      question.emitWithAnswers(
          id + "-" + index,
          List.of(
              result.getObject("answers").getString(question.text()),
              result.getObject("annotations").getObject(question.text()).getString("notes")),
          emitter);
    }
  }

  private void emitFinishedToolCall(
      String id, JsonObject call, boolean failed, String output, TurnEmitter emitter) {
    JsonObject input = call.getObject("input");
    switch (call.getString("name")) {
      case "Bash" -> {
        if (!input.isTrue("run_in_background")) {
          emitter.emitCommand(id, input.getString("command"), failed, output);
        }
      }
      case "Edit", "Write" ->
          emitter.emitEdit(
              id, input.getString("file_path"), input.getStringOrFallback("new_string", "content"));
      case "NotebookEdit" ->
          emitter.emitEdit(id, input.getString("notebook_path"), input.getString("new_source"));
      case "MultiEdit" -> {
        StringJoiner writtenText = new StringJoiner("\n");
        input.getObjects("edits").forEach(edit -> writtenText.add(edit.getString("new_string")));
        emitter.emitEdit(id, input.getString("file_path"), writtenText.toString());
      }
      case "TodoWrite" -> emitter.emitTodos(id, input.getObjects("todos"), "content");
      case "TaskUpdate" -> {
        if (TurnEmitter.isTodoClosed(input)
            && openTasks.remove(input.getString("taskId")).isPresent()) {
          emitter.emitOpenTodos(id, openTasks.toMap().values());
        }
      }
      default -> {}
    }
  }

  private void readAssistantRecord(JsonObject record, TurnEmitter emitter) {
    // In older versions, a prompt consumed by the running turn appears only in queue operations.
    for (String timestamp : consumedQueueKeys.toMap().keySet()) {
      String text = queuedPrompts.remove(timestamp).orElse("");
      if (!text.isEmpty() && "{</!".indexOf(text.charAt(0)) < 0) {
        emitter.setTimestamp(timestamp).emitMessage("queued-" + timestamp, Act.PROMPT, text);
      }
    }
    consumedQueueKeys.clear();
    JsonObject message = record.getObject("message");
    if (ClaudeMessages.isClientReply(record)) {
      return;
    }
    emitter
        .setTimestamp(record.getString("timestamp"))
        .emitMessage(record.getString("uuid"), Act.REPLY, message.getJoinedText("content"));
    for (JsonObject block : message.getObjects("content")) {
      // An MCP tool controls its error text, so it could forge a rejection by the user.
      if (block.hasStringValue("type", "tool_use")
          && !block.getString("name").startsWith("mcp__")) {
        pendingToolCalls.put(block.getString("id"), block);
      }
    }
  }

  private void readAttachmentRecord(JsonObject record, TurnEmitter emitter) {
    JsonObject attachment = record.getObject("attachment");
    if (attachment.hasStringValue("type", "queued_command")) {
      removeQueuedPrompt(attachment.getJoinedText("prompt"));
      if (isFromUser(attachment)
          && (!attachment.hasValue("commandMode")
              || attachment.hasStringValue("commandMode", "prompt"))) {
        emitter.emitMessage(
            record.getString("uuid"),
            Act.PROMPT,
            ClaudeMessages.extractPromptText(attachment.getTextParts("prompt")));
      }
    }
  }

  private void readQueueOperation(JsonObject record) {
    switch (record.getString("operation")) {
      case "enqueue" ->
          queuedPrompts.put(record.getString("timestamp"), record.getString("content"));
      case "dequeue" -> findFirstUnconsumedQueueKey().ifPresent(queuedPrompts::remove);
      case "remove" -> {
        if (record.hasValue("content")) {
          removeQueuedPrompt(record.getString("content"));
        } else {
          findFirstUnconsumedQueueKey()
              .ifPresent(timestamp -> consumedQueueKeys.put(timestamp, true));
        }
      }
      default -> {
        queuedPrompts.clear();
        consumedQueueKeys.clear();
      }
    }
  }

  private Optional<String> findFirstUnconsumedQueueKey() {
    return queuedPrompts.toMap().keySet().stream()
        .filter(timestamp -> consumedQueueKeys.get(timestamp).isEmpty())
        .findFirst();
  }

  /// Removes `text` from the queue, because a separate record contains it.
  private void removeQueuedPrompt(String text) {
    for (Map.Entry<String, String> entry : queuedPrompts.toMap().entrySet()) {
      if (entry.getValue().equals(text)) {
        queuedPrompts.remove(entry.getKey());
        consumedQueueKeys.remove(entry.getKey());
        return;
      }
    }
  }
}
