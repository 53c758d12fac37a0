package dev.carryover.langchain4j;

import dev.carryover.chat.Chat;
import dev.carryover.tools.MemoryTool;
import dev.carryover.tools.MemoryTools;
import dev.carryover.tools.ToolHost;
import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.invocation.InvocationContext;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Exposes `recall` and `remember` as annotated methods, which `AiServices.tools(Object...)`
/// requires.
record AnnotatedTools(Function<InvocationContext, Chat> chatFactory) {
  @Tool(MemoryTools.RECALL_DESCRIPTION)
  String recall(@P(name = "query") String query, InvocationContext invocation) {
    return callTool("recall", Map.of("query", Objects.toString(query, "")), invocation);
  }

  @Tool(MemoryTools.REMEMBER_DESCRIPTION)
  String remember(
      @P(name = "text", description = MemoryTools.TEXT_DESCRIPTION) String text,
      @P(name = "quote", description = MemoryTools.QUOTE_DESCRIPTION, required = false)
          @Nullable String quote,
      InvocationContext invocation) {
    return callTool(
        "remember",
        Map.of("text", Objects.toString(text, ""), "quote", Objects.toString(quote, "")),
        invocation);
  }

  private String callTool(
      String name, Map<String, Object> arguments, InvocationContext invocation) {
    MemoryTool tool =
        MemoryTools.listTools(ToolHost.APPLICATION).stream()
            .filter(candidate -> candidate.name().equals(name))
            .findFirst()
            .orElseThrow();
    return chatFactory.apply(invocation).callTool(tool, arguments);
  }
}
