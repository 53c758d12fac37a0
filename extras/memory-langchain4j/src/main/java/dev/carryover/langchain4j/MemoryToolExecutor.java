package dev.carryover.langchain4j;

import dev.carryover.chat.Chat;
import dev.carryover.tools.MemoryTool;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.AiServiceTool;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/// Adapts a memory tool. The invocation, not the model, determines the user and project.
record MemoryToolExecutor(MemoryTool tool, Function<InvocationContext, Chat> chatFactory)
    implements ToolExecutor {
  AiServiceTool toServiceTool() {
    ToolSpecification specification =
        ToolSpecification.fromJson(
                "{\"name\":\"%s\",\"parameters\":%s}".formatted(tool.name(), tool.inputSchema()))
            .toBuilder()
            .description(tool.description())
            .build();
    return AiServiceTool.builder().toolSpecification(specification).toolExecutor(this).build();
  }

  @Override
  public String execute(ToolExecutionRequest request, Object memoryId) {
    return executeWithContext(request, InvocationContext.builder().chatMemoryId(memoryId).build())
        .resultText();
  }

  @Override
  public ToolExecutionResult executeWithContext(
      ToolExecutionRequest request, InvocationContext invocation) {
    String result =
        chatFactory.apply(invocation).callTool(tool, Objects.toString(request.arguments(), ""));
    return ToolExecutionResult.builder().resultText(result).build();
  }

  @Override
  public CompletableFuture<ToolExecutionResult> executeAsync(
      ToolExecutionRequest request, InvocationContext invocation) {
    return CompletableFuture.supplyAsync(() -> executeWithContext(request, invocation));
  }
}
