package dev.carryover.transcripts.internal.codex;

import dev.carryover.Turn.Act;
import dev.carryover.Turn.IdScope;
import dev.carryover.transcripts.format.InvalidRecordException;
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
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Reads Codex's rollout files. Messages are taken from the events, because the model input also
/// contains instruction files and injected text. Newer versions write an event for each completed
/// item. Older ones write events only for messages and patches, so their commands are taken from
/// the function calls.
final class CodexReader extends LineReader {
  static final TranscriptFormat FORMAT =
      new JsonLinesFormat(
          CodexTranscripts.AGENT_NAME,
          FieldSelector.of(
                  """
                  type timestamp payload.type payload.id payload.cwd payload.git.branch
                  payload.source.subagent payload.thread_source payload.history_mode payload.turn_id
                  payload.forked_from_id payload.originator payload.num_turns payload.input
                  payload.output.text payload.item.text payload.git.repository_url
                  payload.message payload.name payload.arguments payload.call_id payload.output
                  payload.success payload.changes.*.* payload.item.type payload.item.id
                  payload.item.content.text payload.item.command payload.item.exit_code
                  payload.item.aggregated_output payload.item.status payload.item.changes.*.*\
                  """)
              .excludeTypes("compacted", "world_state", "token_usage_record"),
          file -> new CodexReader());

  private static final FieldSelector ARGUMENTS_SELECTOR =
      FieldSelector.of(
          "cmd command session_id plan.* questions.id questions.question questions.options.*");
  private static final FieldSelector ANSWERS_SELECTOR = FieldSelector.of("answers.*.answers");
  private static final Pattern PROCESS_STATUS =
      Pattern.compile(
          "^(?:(?:Process exited with code|Exit code:) (-?\\d+)"
              + "|Process running with session ID (\\d+))$",
          Pattern.MULTILINE);
  private static final String OUTPUT_MARKER = "\nOutput:\n";

  /// Editors put the open files before this heading, and the user's text after it.
  private static final String REQUEST_HEADING = "## My request for Codex:\n";

  /// The prefixes of the prompts that the client sends when the user approves a plan. The plan
  /// follows the first line.
  private static final List<String> PLAN_PROMPT_PREFIXES =
      List.of("PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below");

  private static final String PLAN_APPROVAL_PROMPT = "Implement the plan.";

  /// The ids of the recent prompts that have not been rolled back, oldest first. The value is true
  /// if the prompt was emitted.
  private final ResumableMap<Boolean> promptIds = createResumableMap();

  /// The ids of the recent turns of a legacy rollout. The ids of its prompts depend on them.
  private final ResumableMap<Boolean> turnIds = createResumableMap();

  /// The arguments of the questions without an answer yet, by call id.
  private final ResumableMap<JsonObject> pendingQuestions = createResumableMap();

  /// The code mode programs without a result yet, by call id.
  private final ResumableMap<CodeModeScript> pendingScripts = createResumableMap();

  /// The latest record of each type that identifies the session, directory or turn.
  private final ResumableMap<JsonObject> contextRecords = createResumableMap();

  /// The current turn's commands, by the id of the call that started or polled them.
  private final ResumableMap<String> commandsByCallId = createResumableMap();

  /// The commands that were still running when their call returned, by process id.
  private final ResumableMap<String> commandsByProcessId = createResumableMap();

  @Override
  protected boolean matchesRecord(JsonObject record) {
    return record.hasStringValue("type", "session_meta") && record.hasValue("payload");
  }

  @Override
  protected void readRecord(JsonObject record, TurnEmitter emitter) {
    JsonObject payload = record.getObject("payload");
    Optional<JsonObject> sessionMeta = contextRecords.get("session_meta");
    if (sessionMeta.isEmpty()) {
      if (matchesRecord(record)) {
        contextRecords.put("session_meta", payload);
        if (!payload.getString("forked_from_id").isEmpty()) {
          emitter
              .setTimestamp(record.getString("timestamp"))
              .setParentSession(payload.getString("forked_from_id"));
        }
      } else if (payload.hasStringValue("type", "user_message")
          || payload.hasStringValue("type", "item_completed")) {
        throw new InvalidRecordException("no earlier session_meta record identifies the session");
      }
      return;
    }
    JsonObject session = sessionMeta.get();
    if (session.getObject("source").hasValue("subagent")
        || (session.hasValue("thread_source")
            && !session.hasStringValue("thread_source", "user"))) {
      return;
    }
    boolean hasItemEvents = session.hasStringValue("history_mode", "paginated");
    emitter
        .setSession(
            session.getString("id"),
            contextRecords.get("turn_context").orElse(session).getString("cwd"),
            session.getObject("git").getString("branch"))
        .setRemoteUrl(session.getObject("git").getString("repository_url"))
        .setTimestamp(record.getString("timestamp"))
        .setHeadless(
            session.hasStringValue("source", "exec")
                && !session.getString("originator").startsWith("codex_sdk"))
        // In the legacy format, a fork copies the parent's history.
        .setIdScope(hasItemEvents ? IdScope.SESSION : IdScope.AGENT);
    if (record.hasStringValue("type", "turn_context") && payload.hasValue("cwd")) {
      contextRecords.put("turn_context", payload);
    } else if (payload.hasStringValue("type", "function_call")
        && payload.hasStringValue("name", "update_plan")) {
      emitter.emitTodos(
          payload.getString("call_id"), parseArguments(payload).getObjects("plan"), "step");
    } else if (payload.hasStringValue("type", "thread_rolled_back")) {
      rollBackPrompts(payload.getString("num_turns"), emitter);
    } else if (payload.hasStringValue("type", "function_call")
        && payload.hasStringValue("name", "request_user_input")) {
      pendingQuestions.put(payload.getString("call_id"), parseArguments(payload));
    } else if (payload.hasStringValue("type", "function_call_output")
        && pendingQuestions.get(payload.getString("call_id")).isPresent()) {
      readAnswers(payload, emitter);
    } else if (hasItemEvents || payload.getObject("item").hasStringValue("type", "Plan")) {
      readItem(
          payload.getObject("item"), payload.hasStringValue("type", "item_completed"), emitter);
    } else {
      readLegacyRecord(record, payload, emitter);
    }
  }

  private void rollBackPrompts(String turnCount, TurnEmitter emitter) {
    if (!turnCount.matches("\\d{1,10}")) {
      throw new InvalidRecordException("num_turns is not a non-negative integer");
    }
    List<String> ids = List.copyOf(promptIds.toMap().keySet());
    int firstIndex = (int) Math.max(0, ids.size() - Long.parseLong(turnCount));
    for (String id : ids.subList(firstIndex, ids.size())) {
      if (promptIds.remove(id).orElse(false)) {
        emitter.emitRewind(id);
      }
    }
  }

  private void readAnswers(JsonObject output, TurnEmitter emitter) {
    String callId = output.getString("call_id");
    JsonObject arguments = pendingQuestions.remove(callId).orElseThrow();
    JsonObject answersById =
        ANSWERS_SELECTOR.readObjectOrEmpty(output.getJoinedText("output")).getObject("answers");
    List<Question> questions = Question.parseAll(arguments);
    for (int index = 0; index < questions.size(); index++) {
      String questionId = arguments.getObjects("questions").get(index).getString("id");
      List<String> answers =
          answersById.getObject(questionId).getList("answers").stream()
              .map(
                  answer -> answer.toString().replaceFirst("^(user_note: |None of the above$)", ""))
              .toList();
      questions.get(index).emitWithAnswers(callId + "-" + index, answers, emitter);
    }
  }

  private void readPrompt(String id, String message, TurnEmitter emitter) {
    String text = extractUserRequest(message);
    promptIds.put(id, !text.isBlank());
    if (text.strip().equals(PLAN_APPROVAL_PROMPT)) {
      new Plan("").emitWithApproval(id, emitter);
    } else if (PLAN_PROMPT_PREFIXES.stream().anyMatch(text::startsWith)) {
      new Plan(text.substring(text.indexOf('\n') + 1).strip()).emitWithApproval(id, emitter);
    } else {
      emitter.emitMessage(id, Act.PROMPT, text);
    }
  }

  private void readItem(JsonObject item, boolean completed, TurnEmitter emitter) {
    String id = item.getString("id");
    switch (completed ? item.getString("type") : "") {
      case "UserMessage" -> readPrompt(id, item.getJoinedText("content"), emitter);
      case "Plan" -> emitter.emitMessage(id, Act.PLAN, item.getString("text"));
      case "AgentMessage" -> emitter.emitMessage(id, Act.REPLY, item.getJoinedText("content"));
      case "CommandExecution" -> {
        if (item.hasValue("exit_code") && !item.hasStringValue("status", "declined")) {
          boolean failed = !item.getString("exit_code").equals("0");
          emitter.emitCommand(
              id, extractCommand(item), failed, item.getString("aggregated_output"));
        }
      }
      case "FileChange" -> {
        if (item.hasStringValue("status", "completed")) {
          emitFileChanges(id, item.getObject("changes"), emitter);
        }
      }
      default -> {}
    }
  }

  private void readLegacyRecord(JsonObject record, JsonObject payload, TurnEmitter emitter) {
    String callId = payload.getString("call_id");
    switch (payload.getString("type")) {
      case "task_started" -> {
        contextRecords.put("task_started", payload);
        turnIds.put(payload.getString("turn_id"), true);
        commandsByCallId.clear();
        commandsByProcessId.clear();
      }
      case "user_message" -> {
        String message = payload.getString("message");
        readPrompt(
            computeLegacyId(record, Act.PROMPT, extractUserRequest(message)), message, emitter);
      }
      case "agent_message" -> {
        String message = payload.getString("message");
        emitter.emitMessage(computeLegacyId(record, Act.REPLY, message), Act.REPLY, message);
      }
      case "custom_tool_call" -> {
        if (payload.hasStringValue("name", "exec")) {
          pendingScripts.put(callId, CodeModeScript.parse(payload.getString("input")));
        }
      }
      case "custom_tool_call_output" ->
          pendingScripts
              .remove(callId)
              .ifPresent(
                  script -> script.emitCommands(callId, payload.getTextParts("output"), emitter));
      case "patch_apply_end" -> {
        if (payload.isTrue("success")) {
          emitFileChanges(callId, payload.getObject("changes"), emitter);
        }
      }
      case "function_call" -> {
        switch (payload.getString("name")) {
          case "exec_command", "shell", "shell_command" ->
              commandsByCallId.put(callId, extractCommand(parseArguments(payload)));
          case "write_stdin" ->
              commandsByProcessId
                  .get(parseArguments(payload).getString("session_id"))
                  .ifPresent(command -> commandsByCallId.put(callId, command));
          default -> {}
        }
      }
      case "function_call_output" ->
          commandsByCallId
              .get(callId)
              .ifPresent(command ->
                  readCommandOutput(callId, command, payload.getString("output"), emitter));
      default -> {}
    }
  }

  /// Derives the id from the turn id: legacy messages have none, and a fork changes their
  /// timestamps.
  private String computeLegacyId(JsonObject record, Act act, String text) {
    String turnId =
        contextRecords.get("task_started").map(task -> task.getString("turn_id")).orElse("");
    String id = turnId.isEmpty() ? record.getString("timestamp") : turnId;
    return id + "-" + Integer.toHexString((act.name() + text).hashCode());
  }

  private void readCommandOutput(String callId, String command, String text, TurnEmitter emitter) {
    int outputIndex = text.indexOf(OUTPUT_MARKER);
    Matcher status = PROCESS_STATUS.matcher(text).region(0, Math.max(outputIndex, 0));
    if (!status.find()) {
      commandsByCallId.remove(callId);
    } else if (status.group(1) == null) {
      if (commandsByProcessId.get(status.group(2)).isEmpty()) {
        commandsByProcessId.put(status.group(2), command);
      }
    } else {
      commandsByCallId.remove(callId);
      emitter.emitCommand(
          callId,
          command,
          !status.group(1).equals("0"),
          text.substring(outputIndex + OUTPUT_MARKER.length()));
    }
  }

  private static void emitFileChanges(String id, JsonObject changes, TurnEmitter emitter) {
    int fileCount = 0;
    for (Object path : changes.toMap().keySet()) {
      JsonObject change = changes.getObject(path.toString());
      String addedLines =
          change
              .getString("unified_diff")
              .lines()
              .filter(line -> line.startsWith("+") && !line.startsWith("+++"))
              .map(line -> line.substring(1))
              .collect(Collectors.joining("\n"));
      emitter.emitEdit(
          fileCount++ == 0 ? id : id + "-" + fileCount,
          path.toString(),
          change.hasStringValue("type", "add") ? change.getString("content") : addedLines);
    }
  }

  private static String extractUserRequest(String text) {
    int headingIndex =
        text.startsWith("# ") || text.startsWith("\n# ") ? text.indexOf(REQUEST_HEADING) : -1;
    return UserTextExtractor.extractUserText(
        headingIndex < 0 ? text : text.substring(headingIndex + REQUEST_HEADING.length()));
  }

  /// Returns the command of `call`, without a wrapper such as `bash -lc`.
  private static String extractCommand(JsonObject call) {
    List<String> arguments = call.getList("command").stream().map(String::valueOf).toList();
    if (arguments.isEmpty()) {
      return call.getStringOrFallback("cmd", "command");
    }
    boolean isShellWrapper =
        arguments.size() == 3 && List.of("-c", "-lc").contains(arguments.get(1));
    return isShellWrapper ? arguments.get(2) : String.join(" ", arguments);
  }

  private static JsonObject parseArguments(JsonObject call) {
    return ARGUMENTS_SELECTOR.readObjectOrEmpty(call.getString("arguments"));
  }
}
