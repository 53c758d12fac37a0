package dev.carryover.springai;

import dev.carryover.chat.Exchange;
import dev.carryover.chat.ToolResults;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.execution.ToolExecutionException;
import org.springframework.ai.tool.metadata.ToolMetadata;

/// Wraps one of the application's tools, to capture its calls and append context to its results.
record RecordingToolCallback(ToolCallback delegate, Exchange exchange) implements ToolCallback {
  @Override
  public ToolDefinition getToolDefinition() {
    return delegate.getToolDefinition();
  }

  @Override
  public ToolMetadata getToolMetadata() {
    return delegate.getToolMetadata();
  }

  @Override
  public String call(String arguments) {
    return recordCall(arguments, () -> delegate.call(arguments));
  }

  @Override
  public String call(String arguments, @Nullable ToolContext toolContext) {
    return recordCall(arguments, () -> delegate.call(arguments, toolContext));
  }

  private String recordCall(String arguments, Supplier<String> call) {
    String toolName = getToolDefinition().name();
    String result;
    try {
      result = call.get();
    } catch (RuntimeException e) {
      String message = Objects.toString(e.getMessage(), "");
      String context = exchange.recordToolCall(toolName, arguments, message, /* isError= */ true);
      throw e instanceof ToolExecutionException failure && !context.isEmpty()
          ? new ExceptionWithContext(failure, ToolResults.appendContext(message, context))
          : e;
    }
    String text = Objects.toString(result, "");
    String context = exchange.recordToolCall(toolName, arguments, text, /* isError= */ false);
    // A direct result goes to the user, not to the model.
    return context.isEmpty() || getToolMetadata().returnDirect()
        ? result
        : ToolResults.appendContext(text, context);
  }

  /// Spring AI sends the message to the model, and decides by the cause whether to rethrow.
  private static final class ExceptionWithContext extends ToolExecutionException {
    private static final long serialVersionUID = 1;

    private final String message;

    ExceptionWithContext(ToolExecutionException failure, String message) {
      super(failure.getToolDefinition(), Objects.requireNonNullElse(failure.getCause(), failure));
      this.message = message;
    }

    @Override
    public String getMessage() {
      return message;
    }
  }
}
