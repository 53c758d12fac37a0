package dev.carryover.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/// Returns the enqueued responses in order, and then "Understood."
class MockModel implements ChatModel {
  private final Deque<AiMessage> responses = new ArrayDeque<>();
  private final List<ChatRequest> requests = new ArrayList<>();

  void enqueueText(String text) {
    responses.add(AiMessage.from(text));
  }

  void enqueueToolCall(String tool, String arguments) {
    responses.add(
        AiMessage.from(
            ToolExecutionRequest.builder().id("1").name(tool).arguments(arguments).build()));
  }

  ChatRequest getLastRequest() {
    return requests.getLast();
  }

  String getLastMessagesText() {
    return getLastRequest().messages().toString();
  }

  @Override
  public ChatResponse doChat(ChatRequest request) {
    requests.add(request);
    AiMessage response = responses.isEmpty() ? AiMessage.from("Understood.") : responses.remove();
    return ChatResponse.builder().aiMessage(response).build();
  }

  @Override
  public CompletableFuture<ChatResponse> doChatAsync(ChatRequest request) {
    return CompletableFuture.completedFuture(doChat(request));
  }

  StreamingChatModel toStreamingModel() {
    return new StreamingChatModel() {
      @Override
      public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
        ChatResponse chatResponse = MockModel.this.doChat(request);
        Stream.of(chatResponse.aiMessage().text().split("(?<= )"))
            .forEach(handler::onPartialResponse);
        handler.onCompleteResponse(chatResponse);
      }
    };
  }
}
