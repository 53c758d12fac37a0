package dev.carryover.springai;

import dev.carryover.chat.Exchange;
import java.util.List;
import java.util.Objects;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.AdvisorChain;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisor;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/// Adds one exchange's context to the user's message. It runs last, so that the context enters
/// neither the chat memory nor the query of a retrieval advisor.
///
/// @param prompt the text for which the context is selected
record MessageContextAdvisor(Exchange exchange, String prompt)
    implements CallAdvisor, StreamAdvisor {
  /// Returns a copy of `chain` that includes this advisor.
  BaseAdvisorChain addTo(AdvisorChain chain) {
    return ((BaseAdvisorChain) chain).mutate().push(this).build();
  }

  @Override
  public String getName() {
    return "CarryoverMessageContextAdvisor";
  }

  /// Only the advisor that calls the model has a lower precedence.
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE - 1;
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    return chain.nextCall(injectContext(request));
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return Mono.fromCallable(() -> injectContext(request))
        .subscribeOn(BaseAdvisor.DEFAULT_SCHEDULER)
        .flatMapMany(chain::nextStream);
  }

  private ChatClientRequest injectContext(ChatClientRequest request) {
    List<String> userTexts =
        request.prompt().getUserMessages().stream()
            .map(message -> Objects.toString(message.getText(), ""))
            .toList();
    String context = userTexts.isEmpty() ? "" : exchange.getMessageContext(prompt, userTexts);
    if (context.isEmpty()) {
      return request;
    }
    Prompt augmentedPrompt =
        request.prompt().augmentUserMessage(context + "\n\n" + userTexts.getLast());
    return request.mutate().prompt(augmentedPrompt).build();
  }

  /// Omits `prompt`, which is not redacted, because a logger may print the request's context.
  @Override
  public String toString() {
    return getName();
  }
}
