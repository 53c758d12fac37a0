package dev.carryover.langchain4j;

import dev.carryover.chat.Chat;
import dev.carryover.chat.Exchange;
import dev.carryover.chat.ExchangeOptions;
import dev.carryover.chat.ToolResults;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.observability.api.event.ToolExecutedEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// One call of an AI service, which makes a model request for each round of tool calls. The context
/// is added to each request anew, since the chat memory does not contain it.
final class Invocation {
  /// The context for one tool call. Some providers have no call ids, so the result identifies it
  /// too.
  private record ToolContext(@Nullable String callId, String result, String markdown) {
    boolean belongsTo(ToolExecutionResultMessage message) {
      return Objects.equals(callId, message.id())
          && result.equals(MessageTexts.extractText(message.contents()));
    }
  }

  private final InvocationContext context;
  private final Chat chat;
  private final ExchangeOptions options;
  private final List<ToolContext> toolContexts = new ArrayList<>();
  private @Nullable Exchange exchange;
  private String prompt = "";

  Invocation(InvocationContext context, Chat chat, ExchangeOptions options) {
    this.context = context;
    this.chat = chat;
    this.options = options;
  }

  /// The exchange starts at the first model request, so that a message that an input guardrail
  /// rejects is not captured.
  private Exchange getOrStartExchange() {
    if (exchange == null) {
      String userText = MessageTexts.extractUserText(context);
      prompt =
          userText.isEmpty() ? MessageTexts.extractText(context.originalUserMessage()) : userText;
      exchange = chat.startExchange(userText, options);
    }
    return exchange;
  }

  /// Starts the exchange if no transformer has, so that the call is still captured.
  synchronized void warnIfNotTransformed() {
    if (exchange == null) {
      getOrStartExchange();
      System.getLogger("dev.carryover.chat")
          .log(
              System.Logger.Level.WARNING,
              "The request of {0} has no memories, because a chatRequestTransformer was set after"
                  + " LongTermMemory.addTo. Set it before, or call transformRequest from it.",
              context.methodName());
    }
  }

  synchronized void recordToolCall(ToolExecutedEvent event) {
    String result = MessageTexts.extractText(event.resultContents());
    String markdown =
        getOrStartExchange()
            .recordToolCall(
                event.request().name(),
                Objects.toString(event.request().arguments(), ""),
                result,
                event.isError());
    if (!markdown.isEmpty()) {
      toolContexts.add(new ToolContext(event.request().id(), result, markdown));
    }
  }

  synchronized void finishExchange(String answer) {
    if (exchange != null) {
      exchange.finishExchange(answer);
    }
  }

  synchronized ChatRequest injectContext(ChatRequest request) {
    Exchange startedExchange = getOrStartExchange();
    List<ChatMessage> messages = new ArrayList<>(request.messages());
    int userIndex = UserMessage.findLast(messages).map(messages::lastIndexOf).orElse(-1);
    if (userIndex >= 0) {
      List<String> userTexts =
          messages.stream()
              .filter(UserMessage.class::isInstance)
              .map(MessageTexts::extractText)
              .toList();
      String markdown = startedExchange.getMessageContext(prompt, userTexts);
      messages.set(userIndex, prependContext((UserMessage) messages.get(userIndex), markdown));
    }
    injectToolContexts(messages.subList(userIndex + 1, messages.size()));
    injectBrief(messages, startedExchange);
    return request.toBuilder().messages(messages).build();
  }

  private static void injectBrief(List<ChatMessage> messages, Exchange exchange) {
    for (int index = 0; index < messages.size(); index++) {
      if (messages.get(index) instanceof SystemMessage message) {
        messages.set(index, SystemMessage.from(exchange.appendBrief(message.text())));
        return;
      }
    }
    String brief = exchange.appendBrief("");
    if (!brief.isEmpty()) {
      messages.addFirst(SystemMessage.from(brief));
    }
  }

  private void injectToolContexts(List<ChatMessage> messages) {
    for (ToolContext toolContext : toolContexts) {
      for (int index = 0; index < messages.size(); index++) {
        if (messages.get(index) instanceof ToolExecutionResultMessage message
            && toolContext.belongsTo(message)) {
          messages.set(index, appendContext(message, toolContext.markdown()));
          break;
        }
      }
    }
  }

  /// A message with one text keeps that form, which some model clients require.
  private static UserMessage prependContext(UserMessage message, String markdown) {
    if (markdown.isEmpty()) {
      return message;
    }
    List<Content> contents = new ArrayList<>(message.contents());
    if (message.hasSingleText()) {
      contents.set(0, TextContent.from(markdown + "\n\n" + message.singleText()));
    } else {
      contents.addFirst(TextContent.from(markdown));
    }
    return message.toBuilder().contents(contents).build();
  }

  private static ToolExecutionResultMessage appendContext(
      ToolExecutionResultMessage message, String markdown) {
    List<Content> contents = new ArrayList<>(message.contents());
    if (message.hasSingleText()) {
      contents.set(0, TextContent.from(ToolResults.appendContext(message.text(), markdown)));
    } else {
      contents.add(TextContent.from(markdown));
    }
    return message.toBuilder().contents(contents).build();
  }
}
