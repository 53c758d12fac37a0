package dev.carryover.transcripts.internal.gemini;

import dev.carryover.MemoryException;
import dev.carryover.Turn.Act;
import dev.carryover.io.Environment;
import dev.carryover.io.Json;
import dev.carryover.io.Sha256;
import dev.carryover.io.TextFiles;
import dev.carryover.transcripts.format.TranscriptFormat;
import dev.carryover.transcripts.internal.FieldSelector;
import dev.carryover.transcripts.internal.JsonLinesFormat;
import dev.carryover.transcripts.internal.JsonObject;
import dev.carryover.transcripts.internal.LineReader;
import dev.carryover.transcripts.internal.Plan;
import dev.carryover.transcripts.internal.Question;
import dev.carryover.transcripts.internal.SlashCommand;
import dev.carryover.transcripts.internal.TurnEmitter;
import dev.carryover.transcripts.internal.UserTextExtractor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Reads Gemini CLI's transcripts, which are change logs. A rewind is applied, but other removals
/// are not, because a compaction removes real messages. Directly after its summary, a compaction
/// also rewrites the latest messages under new ids; those copies are skipped.
final class GeminiReader extends LineReader {
  private static final FieldSelector SELECTOR =
      FieldSelector.of(
          """
          sessionId projectHash kind id timestamp type content.text displayContent.text $patch
          toolCalls.id toolCalls.name toolCalls.status toolCalls.args.command
          toolCalls.args.is_background toolCalls.args.file_path toolCalls.args.content
          toolCalls.args.new_string toolCalls.args.todos.*
          toolCalls.args.questions.question toolCalls.args.questions.options.* $rewindTo
          toolCalls.result.functionResponse.response.output\
          """);

  /// The client appends the files that a prompt references with an at sign after this line.
  private static final String ATTACHMENT_MARKER = "--- Content from referenced files ---";

  private static final FieldSelector ANSWERS_SELECTOR = FieldSelector.of("answers.*");
  private static final String PLAN_FEEDBACK_PREFIX = "Plan rejected. User feedback: ";
  private static final String PLAN_FEEDBACK_SUFFIX_MARKER = "\n\nThe plan is stored at: ";

  private static final Duration REPLAY_WINDOW = Duration.ofSeconds(2);

  private final Environment environment;
  private final Path file;
  private final ResumableMap<JsonObject> contextRecords = createResumableMap();
  private String cwd = "";

  private GeminiReader(Environment environment, Path file) {
    this.environment = environment;
    this.file = file;
  }

  static TranscriptFormat createFormat(Environment environment) {
    return new JsonLinesFormat(
        GeminiTranscripts.AGENT_NAME, SELECTOR, file -> new GeminiReader(environment, file));
  }

  @Override
  protected boolean matchesRecord(JsonObject record) {
    return record.hasValue("sessionId") && record.hasValue("projectHash");
  }

  @Override
  protected void readRecord(JsonObject record, TurnEmitter emitter) {
    if (matchesRecord(record)) {
      contextRecords.put("header", record);
      cwd = findProjectDirectory(record.getString("projectHash"));
      return;
    }
    JsonObject header = contextRecords.get("header").orElse(record);
    if (header.hasStringValue("kind", "subagent") || isReplayedAfterCompaction(record)) {
      return;
    }
    emitter.setSession(header.getString("sessionId"), cwd, "").setTimestamp(updateTime(record));
    if (record.hasValue("$rewindTo")) {
      emitter.emitRewind(record.getString("$rewindTo"));
    } else if (record.hasStringValue("type", "user")) {
      readPrompt(record, emitter);
    } else if (record.hasStringValue("type", "gemini")) {
      // A message is rewritten on each change to its tool calls; the journal deduplicates it.
      emitter.emitMessage(record.getString("id"), Act.REPLY, record.getString("content"));
      for (JsonObject call : record.getObjects("toolCalls")) {
        if (call.hasStringValue("status", "success")) {
          emitFinishedToolCall(call, emitter);
        }
      }
    }
  }

  /// Returns the timestamp of `record`, or for a rewind, which has none, the latest one so far.
  private String updateTime(JsonObject record) {
    String timestamp = record.getString("timestamp");
    String latestTimestamp =
        contextRecords.get("latest").map(latest -> latest.getString("timestamp")).orElse("");
    if (timestamp.compareTo(latestTimestamp) > 0) {
      contextRecords.put("latest", record);
    }
    return record.hasValue("$rewindTo") ? latestTimestamp : timestamp;
  }

  private static void readPrompt(JsonObject record, TurnEmitter emitter) {
    List<String> contentParts = record.getTextParts("content");
    String sentText = UserTextExtractor.extractUserText(contentParts);
    String userText =
        record.hasValue("displayContent")
            ? UserTextExtractor.extractUserText(record.getTextParts("displayContent"))
            : sentText;
    int attachmentIndex = userText.indexOf(ATTACHMENT_MARKER);
    if (attachmentIndex >= 0) {
      userText = userText.substring(0, attachmentIndex).strip();
    } else if (userText.startsWith("/") && !sentText.startsWith("/")) {
      // The client sent the template of a custom command instead.
      userText = SlashCommand.parse(userText).toPromptText();
    }
    if (!userText.isBlank()) {
      // Only a headless run puts the context of the SessionStart hook in front of its prompt.
      emitter
          .setHeadless(
              !contentParts.isEmpty()
                  && contentParts.getFirst().startsWith("<hook_context>")
                  && contentParts.getFirst().contains("</hook_context>\n\n"))
          .emitMessage(record.getString("id"), Act.PROMPT, userText);
      emitter.setHeadless(false);
    }
  }

  /// Returns true if `record` is between a compaction's summary and the patch that ends the
  /// compaction.
  private boolean isReplayedAfterCompaction(JsonObject record) {
    if (record.hasStringValue("type", "user")
        && record.getJoinedText("content").strip().startsWith("<state_snapshot")) {
      contextRecords.put("summary", record);
      return true;
    }
    Optional<JsonObject> summary = contextRecords.get("summary");
    if (summary.isPresent()
        && (record.hasValue("$patch")
            || record.hasValue("displayContent")
            || isAfterReplayWindow(summary.get(), record))) {
      contextRecords.remove("summary");
      return false;
    }
    return summary.isPresent();
  }

  private static boolean isAfterReplayWindow(JsonObject summary, JsonObject record) {
    try {
      return Instant.parse(record.getString("timestamp"))
          .isAfter(Instant.parse(summary.getString("timestamp")).plus(REPLAY_WINDOW));
    } catch (DateTimeException _) {
      return false;
    }
  }

  private static void emitFinishedToolCall(JsonObject call, TurnEmitter emitter) {
    String id = call.getString("id");
    JsonObject arguments = call.getObject("args");
    String output = getOutput(call);
    switch (call.getString("name")) {
      case ShellResultParser.TOOL_NAME -> {
        if (!output.isEmpty() && !arguments.isTrue("is_background")) {
          Optional<String> failure = ShellResultParser.findFailureOutput(output);
          emitter.emitCommand(
              id, arguments.getString("command"), failure.isPresent(), failure.orElse(""));
        }
      }
      case "ask_user" -> emitAnswers(id, Question.parseAll(arguments), output, emitter);
      case "exit_plan_mode" -> emitPlanResponse(id, output, emitter);
      case "replace", "write_file" ->
          emitter.emitEdit(
              id,
              arguments.getString("file_path"),
              arguments.getStringOrFallback("new_string", "content"));
      case "write_todos" -> emitter.emitTodos(id, arguments.getObjects("todos"), "description");
      default -> {}
    }
  }

  private static String getOutput(JsonObject call) {
    return call.getObjects("result").stream()
        .map(part -> part.getObject("functionResponse").getObject("response").getString("output"))
        .filter(output -> !output.isEmpty())
        .findFirst()
        .orElse("");
  }

  private static void emitAnswers(
      String id, List<Question> questions, String output, TurnEmitter emitter) {
    JsonObject answersByIndex =
        ANSWERS_SELECTOR
            .readObjectOrEmpty(output.substring(Math.max(0, output.indexOf('{'))))
            .getObject("answers");
    for (int index = 0; index < questions.size(); index++) {
      String answer = answersByIndex.getString(Integer.toString(index));
      questions.get(index).emitWithAnswers(id + "-" + index, List.of(answer), emitter);
    }
  }

  /// The plan itself is in a file, not in the transcript.
  private static void emitPlanResponse(String id, String output, TurnEmitter emitter) {
    int prefixIndex = output.indexOf(PLAN_FEEDBACK_PREFIX);
    int suffixIndex = output.lastIndexOf(PLAN_FEEDBACK_SUFFIX_MARKER);
    if (prefixIndex >= 0 && suffixIndex > prefixIndex) {
      emitter.emitMessage(
          id,
          Act.FEEDBACK,
          output.substring(prefixIndex + PLAN_FEEDBACK_PREFIX.length(), suffixIndex));
    } else if (output.contains("Plan approved.")) {
      new Plan("").emitWithApproval(id, emitter);
    }
  }

  /// A transcript identifies its directory only by `projectHash`, so each known directory is hashed
  /// and compared.
  private String findProjectDirectory(String projectHash) {
    Set<String> candidatePaths =
        new LinkedHashSet<>(List.of(environment.getWorkingDirectory().toString()));
    List<Path> searchDirectories =
        new ArrayList<>(List.of(GeminiTranscripts.getConfigDirectory(environment)));
    for (Path ancestor = file.getParent();
        ancestor != null && searchDirectories.size() < 5;
        ancestor = ancestor.getParent()) {
      searchDirectories.add(ancestor);
    }
    for (Path directory : searchDirectories) {
      try {
        if (Files.isRegularFile(directory.resolve(".project_root"))) {
          candidatePaths.add(TextFiles.readText(directory.resolve(".project_root")).strip());
        }
        if (Files.isRegularFile(directory.resolve("projects.json"))) {
          JsonObject projectIndex =
              new JsonObject(Json.readObject(directory.resolve("projects.json")));
          projectIndex
              .getObject("projects")
              .toMap()
              .keySet()
              .forEach(path -> candidatePaths.add(path.toString()));
        }
      } catch (MemoryException _) {
        // The file belongs to another program.
      }
    }
    return candidatePaths.stream()
        .filter(path -> Sha256.hashToHex(path).equals(projectHash))
        .findFirst()
        .orElse("");
  }
}
