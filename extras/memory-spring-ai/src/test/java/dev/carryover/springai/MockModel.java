package dev.carryover.springai;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/// Returns the enqueued responses in order, and then "Understood." It streams one word per chunk.
class MockModel implements ChatModel {
  private final Deque<AssistantMessage> responses = new ArrayDeque<>();
  private final List<Prompt> prompts = new ArrayList<>();

  void enqueueText(String text) {
    responses.add(new AssistantMessage(text));
  }

  void enqueueToolCall(String tool) {
    enqueueToolCall(tool, "{}");
  }

  void enqueueToolCall(String tool, String arguments) {
    responses.add(
        AssistantMessage.builder()
            .content("")
            .toolCalls(List.of(new AssistantMessage.ToolCall("1", "function", tool, arguments)))
            .build());
  }

  Prompt getLastPrompt() {
    return prompts.getLast();
  }

  @Override
  public ChatOptions getOptions() {
    return ToolCallingChatOptions.builder().build();
  }

  @Override
  public ChatResponse call(Prompt prompt) {
    prompts.add(prompt);
    return createResponse(
        responses.isEmpty() ? new AssistantMessage("Understood.") : responses.remove());
  }

  /// Like a real client, emits the chunks on a thread that must not block.
  @Override
  public Flux<ChatResponse> stream(Prompt prompt) {
    ChatResponse completeResponse = call(prompt);
    Flux<ChatResponse> chunks =
        completeResponse.hasToolCalls()
            ? Flux.just(completeResponse)
            : Flux.just(completeResponse.getResult().getOutput().getText().split("(?<= )"))
                .map(word -> createResponse(new AssistantMessage(word)));
    return chunks.publishOn(Schedulers.parallel());
  }

  private static ChatResponse createResponse(AssistantMessage message) {
    return new ChatResponse(List.of(new Generation(message)));
  }
}
