package dev.carryover.langchain4j;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.chat.Chat;
import dev.carryover.chat.ExchangeOptions;
import dev.langchain4j.internal.CurrentInvocation;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.observability.api.event.AiServiceEvent;
import dev.langchain4j.observability.api.listener.AiServiceCancelledListener;
import dev.langchain4j.observability.api.listener.AiServiceCompletedListener;
import dev.langchain4j.observability.api.listener.AiServiceErrorListener;
import dev.langchain4j.observability.api.listener.AiServiceListener;
import dev.langchain4j.observability.api.listener.AiServiceRequestIssuedListener;
import dev.langchain4j.observability.api.listener.AiServiceStartedListener;
import dev.langchain4j.observability.api.listener.ToolExecutedEventListener;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/// Routes the events and model requests of an AI service to the invocation that they belong to.
final class InvocationTracker {
  /// A stream that is never started has no terminal event.
  private static final Duration IDLE_TIMEOUT = Duration.ofHours(6);

  private final Function<InvocationContext, Chat> chatFactory;
  private final ExchangeOptions options;
  private final Cache<UUID, Invocation> invocations =
      Caffeine.newBuilder().expireAfterAccess(IDLE_TIMEOUT).build();

  InvocationTracker(Function<InvocationContext, Chat> chatFactory, ExchangeOptions options) {
    this.chatFactory = chatFactory;
    this.options = options;
  }

  List<AiServiceListener<?>> createListeners() {
    return List.of(
        (AiServiceStartedListener) this::getInvocation,
        (AiServiceRequestIssuedListener) event -> getInvocation(event).warnIfNotTransformed(),
        (ToolExecutedEventListener) event -> getInvocation(event).recordToolCall(event),
        (AiServiceCompletedListener)
            event -> finishInvocation(event, MessageTexts.extractText(event.result().orElse(""))),
        (AiServiceErrorListener) event -> finishInvocation(event, ""),
        (AiServiceCancelledListener) event -> finishInvocation(event, ""));
  }

  /// A transformer receives only the memory id, which different users can share.
  ChatRequest transformRequest(ChatRequest request) {
    return Optional.ofNullable(CurrentInvocation.invocationId())
        .map(invocations::getIfPresent)
        .map(invocation -> invocation.injectContext(request))
        .orElse(request);
  }

  private Invocation getInvocation(AiServiceEvent event) {
    InvocationContext context = event.invocationContext();
    return invocations.get(
        context.invocationId(), _ -> new Invocation(context, chatFactory.apply(context), options));
  }

  private void finishInvocation(AiServiceEvent event, String answer) {
    Invocation invocation = invocations.asMap().remove(event.invocationContext().invocationId());
    if (invocation != null) {
      invocation.finishExchange(answer);
    }
  }
}
