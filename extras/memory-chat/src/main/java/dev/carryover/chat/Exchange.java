package dev.carryover.chat;

import dev.carryover.ContextRequest;
import dev.carryover.InjectedContext;
import dev.carryover.ProjectMemory;
import dev.carryover.ToolCall;
import dev.carryover.Turn;
import dev.carryover.chat.BriefCache.Brief;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One user message, the tool calls that follow it, and the response. It is created by
/// [Chat#startExchange], and is thread-safe. Each context is Markdown, and usually empty.
public final class Exchange {
  private static final List<String> WRITTEN_TEXT_ARGUMENTS =
      List.of("content", "new_string", "newString", "new_str", "newText", "file_text", "text");

  private final Chat chat;
  private final ExchangeOptions options;
  private final Brief brief;
  private final AtomicBoolean finished = new AtomicBoolean();

  /// The texts of the items that were injected with the message or a tool's result.
  private final List<String> injectedTexts = new ArrayList<>();

  private @Nullable String messageContext;

  Exchange(Chat chat, ExchangeOptions options) {
    this.chat = chat;
    this.options = options;
    brief = Failures.loadOrFallBack(this::loadBrief, Brief.EMPTY);
  }

  private Brief loadBrief() {
    ProjectMemory project = chat.project().get();
    return project.isEnabled(chat.session())
        ? BriefCache.SHARED.getBrief(
            project,
            createRequest(List.of()).withRecallTool(options.offersTools() ? "the recall tool" : ""))
        : Brief.EMPTY;
  }

  /// Returns `systemMessage` followed by the brief, which is the same for each exchange of the
  /// session until something in it is erased or changed.
  public String appendBrief(String systemMessage) {
    return joinParagraphs(systemMessage, brief.markdown());
  }

  /// Returns the context to send with the user's message: the items that are relevant to `prompt`,
  /// and the standing rules that are newer than the brief. Later calls return the first result.
  ///
  /// @param userMessages the user's messages in the request; a memory that they state is omitted
  public synchronized String getMessageContext(String prompt, List<String> userMessages) {
    if (messageContext == null) {
      messageContext = Failures.loadOrFallBack(() -> loadMessageContext(prompt, userMessages), "");
    }
    return messageContext;
  }

  private String loadMessageContext(String prompt, List<String> userMessages) {
    ProjectMemory project = chat.project().get();
    List<String> visibleTexts =
        Stream.concat(brief.texts().stream(), userMessages.stream()).toList();
    String newRules = trackItems(project.buildResumeBrief(createRequest(visibleTexts)));
    return joinParagraphs(
        newRules, trackItems(project.contextFor(createRequest(visibleTexts), prompt)));
  }

  /// Captures a call of one of the application's tools, and returns the context to append to its
  /// result: the lesson for its error, and the memories of its command or files.
  ///
  /// @param arguments the call's arguments, as a JSON object
  /// @param result the tool's result, or the message of its exception
  /// @param isError true if the tool threw an exception, or the framework marks `result` as an
  ///   error
  public synchronized String recordToolCall(
      String toolName, String arguments, String result, boolean isError) {
    try {
      Map<String, Object> parsedArguments = ToolResults.parseArguments(arguments);
      return options
          .toolMapper()
          .mapCall(toolName, parsedArguments)
          .map(call -> recordCall(call, parsedArguments, result, isError))
          .orElse("");
    } catch (RuntimeException e) {
      Failures.logWarning("Could not process a call of the tool " + toolName + ".", e);
      return "";
    }
  }

  private String recordCall(
      ToolCall call, Map<String, Object> arguments, String result, boolean isError) {
    ProjectMemory project = chat.project().get();
    String lesson = "";
    switch (call) {
      case ToolCall.Command(String command)
          when isError || options.toolMapper().reportsFailure(result) -> {
        String output = ToolResults.extractText(result);
        chat.appendTurns(Stream.of(Turn.failure(chat.session(), command, output)));
        // A lesson is repeated at its error even if the brief has it.
        lesson = trackItems(project.buildFailureContext(createRequest(List.of()), output));
      }
      case ToolCall.Command(String command) ->
          chat.appendTurns(Stream.of(Turn.command(chat.session(), command)));
      case ToolCall.FileChange(List<String> paths) when !isError ->
          chat.appendTurns(
              paths.stream()
                  .map(path -> Turn.edit(chat.session(), path, findWrittenText(arguments))));
      case ToolCall.FileChange _, ToolCall.FileRead _ -> {}
    }
    return joinParagraphs(
        lesson, trackItems(project.buildToolContext(createRequest(brief.texts()), call)));
  }

  private static String findWrittenText(Map<String, Object> arguments) {
    return WRITTEN_TEXT_ARGUMENTS.stream()
        .filter(name -> arguments.get(name) instanceof String)
        .map(name -> String.valueOf(arguments.get(name)))
        .findFirst()
        .orElse("");
  }

  /// Captures `answer`, and extracts memories from the exchange. Only the first call has an effect.
  ///
  /// @param answer the model's complete response; empty if the request failed or was cancelled
  public void finishExchange(String answer) {
    if (!finished.getAndSet(true)) {
      chat.capture("", answer, options.executor());
    }
  }

  /// Returns a request that excludes `visibleTexts` and what this exchange has injected.
  private ContextRequest createRequest(List<String> visibleTexts) {
    return new ContextRequest(
            chat.session(),
            Stream.concat(visibleTexts.stream(), injectedTexts.stream())
                .collect(Collectors.joining("\n")))
        .withStateless(true);
  }

  /// Records the items of `context` as injected, and returns its Markdown.
  private String trackItems(InjectedContext context) {
    context.hits().forEach(hit -> injectedTexts.add(hit.item().text()));
    return context.markdown();
  }

  static String joinParagraphs(String first, String second) {
    return first.isEmpty() || second.isEmpty() ? first + second : first + "\n\n" + second;
  }
}
