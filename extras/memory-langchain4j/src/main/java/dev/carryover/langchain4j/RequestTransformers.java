package dev.carryover.langchain4j;

import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.service.AiServiceContext;
import dev.langchain4j.service.AiServices;
import java.lang.reflect.Field;
import java.util.function.UnaryOperator;

/// Composes request transformers. A service has only one, and its builder has no getter for it.
final class RequestTransformers {
  private RequestTransformers() {}

  /// Makes `service` apply `transformer` to the result of its current transformer.
  static <T> AiServices<T> appendTransformer(
      AiServices<T> service, UnaryOperator<ChatRequest> transformer) {
    try {
      Field contextField = AiServices.class.getDeclaredField("context");
      contextField.setAccessible(true);
      AiServiceContext context = (AiServiceContext) contextField.get(service);
      return service.chatRequestTransformer(context.chatRequestTransformer.andThen(transformer));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of LangChain4j has no field AiServices.context.", e);
    }
  }
}
