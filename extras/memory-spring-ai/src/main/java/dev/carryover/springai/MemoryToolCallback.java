package dev.carryover.springai;

import dev.carryover.chat.Chat;
import dev.carryover.tools.MemoryTool;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.execution.DefaultToolCallResultConverter;

/// Adapts a memory tool for one request. The request, not the model, determines the user and
/// project.
record MemoryToolCallback(MemoryTool tool, Chat chat) implements ToolCallback {
  @Override
  public ToolDefinition getToolDefinition() {
    return ToolDefinition.builder()
        .name(tool.name())
        .description(tool.description())
        .inputSchema(tool.inputSchema())
        .build();
  }

  @Override
  public String call(String arguments) {
    return new DefaultToolCallResultConverter()
        .convert(chat.callTool(tool, arguments), String.class);
  }
}
