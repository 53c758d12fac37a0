package dev.carryover.langchain4j;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.Result;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Extracts the text of an AI service's arguments, messages and results.
final class MessageTexts {
  private MessageTexts() {}

  /// Returns the user-authored text of `invocation`. It is taken from the method's arguments, which
  /// contain neither retrieved text nor template text.
  static String extractUserText(InvocationContext invocation) {
    Object explicitText = invocation.invocationParameters().asMap().get(LongTermMemory.TYPED);
    if (explicitText != null) {
      return explicitText.toString();
    }
    String message = extractText(invocation.originalUserMessage());
    List<String> argumentTexts =
        invocation.methodArguments().stream()
            .filter(argument -> !Objects.equals(argument, invocation.chatMemoryId()))
            .map(MessageTexts::extractText)
            .filter(text -> !text.isBlank() && message.contains(text))
            .toList();
    if (argumentTexts.contains(message)) {
      return message;
    }
    if (argumentTexts.size() > 1) {
      System.getLogger("dev.carryover.chat")
          .log(
              System.Logger.Level.WARNING,
              "The message of {0} combines several text arguments, so none was captured. Pass the"
                  + " user-authored text in the invocation parameter {1}.",
              invocation.methodName(),
              LongTermMemory.TYPED);
    }
    return argumentTexts.size() == 1 ? argumentTexts.getFirst() : "";
  }

  /// Returns the text of a method argument or result; empty for an image or a parsed object.
  static String extractText(@Nullable Object value) {
    return switch (value) {
      case String text -> text;
      case TextContent content -> content.text();
      case Result<?> result -> extractText(result.content());
      case ChatResponse response -> extractText(response.aiMessage());
      case AiMessage message -> extractText(message.text());
      case UserMessage message -> extractText(message.contents());
      case List<?> contents ->
          contents.stream()
              .filter(TextContent.class::isInstance)
              .map(MessageTexts::extractText)
              .collect(Collectors.joining("\n"));
      case null, default -> "";
    };
  }
}
