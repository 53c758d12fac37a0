package dev.carryover.springai;

import dev.carryover.chat.Chat;
import dev.carryover.chat.Exchange;
import dev.carryover.chat.ToolResults;
import dev.carryover.tools.MemoryTool;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.part.MessagePart;
import org.springframework.ai.chat.messages.part.TextPart;
import org.springframework.ai.chat.messages.part.ToolResultPart;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;

/// Connects the tools of one request to its exchange.
record ToolInstrumentation(Chat chat, Exchange exchange) {
  /// Returns `prompt` with its tools wrapped, and with `memoryTools`.
  Prompt instrumentCallbacks(Prompt prompt, List<MemoryTool> memoryTools) {
    if (!(prompt.getOptions() instanceof ToolCallingChatOptions options)) {
      return prompt;
    }
    List<ToolCallback> callbacks = new ArrayList<>();
    for (ToolCallback callback :
        Objects.requireNonNullElse(options.getToolCallbacks(), List.<ToolCallback>of())) {
      callbacks.add(new RecordingToolCallback(callback, exchange));
    }
    memoryTools.forEach(tool -> callbacks.add(new MemoryToolCallback(tool, chat)));
    return callbacks.isEmpty()
        ? prompt
        : new Prompt(prompt.getInstructions(), options.mutate().toolCallbacks(callbacks).build());
  }

  /// Captures the tool results that end `prompt`, and appends their context. An application that
  /// runs tools itself sends them as a new request.
  Prompt recordTrailingResults(Prompt prompt) {
    List<Message> messages = new ArrayList<>(prompt.getInstructions());
    if (messages.size() < 2
        || !(messages.getLast() instanceof ToolResponseMessage results)
        || !(messages.get(messages.size() - 2) instanceof AssistantMessage request)) {
      return prompt;
    }
    List<AssistantMessage.ToolCall> pendingCalls = new ArrayList<>(request.getToolCalls());
    List<MessagePart> parts = new ArrayList<>();
    for (MessagePart part : results.getParts()) {
      parts.add(part instanceof ToolResultPart result ? recordResult(result, pendingCalls) : part);
    }
    messages.set(
        messages.size() - 1,
        ToolResponseMessage.builder().parts(parts).metadata(results.getMetadata()).build());
    return prompt.mutate().messages(messages).build();
  }

  /// Removes the call of `result` from `pendingCalls`, since some providers have no unique call
  /// ids.
  private ToolResultPart recordResult(
      ToolResultPart result, List<AssistantMessage.ToolCall> pendingCalls) {
    for (AssistantMessage.ToolCall call : pendingCalls) {
      if (Objects.equals(call.id(), result.id()) && call.name().equals(result.name())) {
        pendingCalls.remove(call);
        String text = Objects.toString(result.toToolResponse().responseData(), "");
        String context =
            exchange.recordToolCall(call.name(), call.arguments(), text, result.isError());
        return context.isEmpty()
            ? result
            : replaceText(result, ToolResults.appendContext(text, context));
      }
    }
    return result;
  }

  private static ToolResultPart replaceText(ToolResultPart result, String text) {
    List<MessagePart> content = new ArrayList<>(result.content());
    content.removeIf(TextPart.class::isInstance);
    content.addFirst(TextPart.of(text));
    return new ToolResultPart(
        result.id(),
        result.name(),
        content,
        result.isError(),
        result.payload(),
        result.attributes());
  }
}
