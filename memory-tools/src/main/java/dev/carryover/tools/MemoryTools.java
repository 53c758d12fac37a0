package dev.carryover.tools;

import dev.carryover.text.MarkdownEscaper;
import dev.carryover.text.Texts;
import dev.carryover.tools.MemoryTool.Effect;
import java.util.List;

/// Defines the memory tools. The definitions are sent with every model request, so keep them short.
public final class MemoryTools {
  /// The description of `recall`.
  public static final String RECALL_DESCRIPTION =
      "Search memories and past conversations by words, error text or date.";

  /// The description of `remember`.
  public static final String REMEMBER_DESCRIPTION =
      "Save lasting knowledge for later conversations.";

  /// The description of the argument `text` of `remember`.
  public static final String TEXT_DESCRIPTION = "1-3 standalone sentences";

  /// The description of the argument `quote`.
  public static final String QUOTE_DESCRIPTION = "The person's exact words";

  private static final int MAX_ERROR_LENGTH = 1_000;

  private static final String ALL_PROJECTS_PROPERTY = "\"all_projects\":{\"type\":\"boolean\"},";
  private static final String GET_SCHEMA =
      """
      {"type":"object","required":["ids"],"properties":{"ids":{"type":"array","items":{"type":"string"}}}}\
      """;
  private static final String REMEMBER_SCHEMA =
      """
      {"type":"object","required":["text"],"properties":{
       "text":{"type":"string","description":"%s"},
       "kind":{"type":"string","enum":["preference","fact","decision","lesson","pending","reference"]},
       "quote":{"type":"string","description":"%s"},
       "replaces":{"type":"string","description":"Memory id"},
       "always_apply":{"type":"boolean"},
       "keywords":{"type":"array","items":{"type":"string"}},
       "paths":{"type":"array","items":{"type":"string"}},
       "commands":{"type":"array","items":{"type":"string"}}}}\
      """
          .formatted(TEXT_DESCRIPTION, QUOTE_DESCRIPTION);
  private static final String FORGET_SCHEMA =
      """
      {"type":"object","required":["id"],"properties":{"id":{"type":"string"},
       "quote":{"type":"string","description":"%s"}}}\
      """
          .formatted(QUOTE_DESCRIPTION);

  private MemoryTools() {}

  /// Returns the tools that search, read, save and archive memories, as `host` offers them.
  public static List<MemoryTool> listTools(ToolHost host) {
    return listTools(host, /* offersAllProjects= */ false);
  }

  /// Like [#listTools(ToolHost)]. If `offersAllProjects`, `recall` declares the argument
  /// `all_projects`, which it accepts from a caller [with all
  /// projects][ToolCaller#withAllProjects].
  public static List<MemoryTool> listTools(ToolHost host, boolean offersAllProjects) {
    return List.of(
        new MemoryTool(
            "recall",
            RECALL_DESCRIPTION,
            createRecallSchema(offersAllProjects),
            Effect.READ,
            (caller, arguments) ->
                new RecallHandler(host, caller, new ToolArguments(arguments)).handleRecall()),
        new MemoryTool(
            host.getToolName("get"),
            "Read hits in full, with their context.",
            GET_SCHEMA,
            Effect.READ,
            (caller, arguments) ->
                new GetHandler(host, caller).handleGet(new ToolArguments(arguments))),
        new MemoryTool(
            "remember",
            REMEMBER_DESCRIPTION,
            REMEMBER_SCHEMA,
            Effect.ADD,
            (caller, arguments) ->
                new WriteHandlers(host, caller).handleRemember(new ToolArguments(arguments))),
        new MemoryTool(
            host.getToolName("forget"),
            "Archive a memory that the person says is wrong or done.",
            FORGET_SCHEMA,
            Effect.REMOVE,
            (caller, arguments) ->
                new WriteHandlers(host, caller).handleForget(new ToolArguments(arguments))));
  }

  /// Returns `message`, which can quote an argument, truncated and escaped for a tool's result.
  public static String formatError(String message) {
    return MarkdownEscaper.escapeInline(Texts.truncate(message, MAX_ERROR_LENGTH));
  }

  private static String createRecallSchema(boolean offersAllProjects) {
    return """
    {"type":"object","properties":{"query":{"type":"string"},
     "since":{"type":"string","description":"YYYY-MM-DD. With no query, lists conversations"},
     "until":{"type":"string"},%s
     "in":{"type":"string","enum":["memories","journal","all"]},"limit":{"type":"integer"}}}\
    """
        .formatted(offersAllProjects ? ALL_PROJECTS_PROPERTY : "");
  }
}
