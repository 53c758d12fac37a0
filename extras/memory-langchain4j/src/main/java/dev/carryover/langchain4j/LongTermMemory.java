package dev.carryover.langchain4j;

import static java.util.Objects.requireNonNull;

import dev.carryover.ProjectMemory;
import dev.carryover.chat.Chat;
import dev.carryover.chat.ExchangeOptions;
import dev.carryover.chat.ToolMapper;
import dev.carryover.tools.MemoryTools;
import dev.carryover.tools.ToolHost;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.observability.api.listener.AiServiceCompletedListener;
import dev.langchain4j.rag.content.Content;
import dev.langchain4j.rag.content.retriever.ContentRetriever;
import dev.langchain4j.rag.query.Query;
import dev.langchain4j.service.AiServices;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/// Adds long-term memory to an AI service: it injects memories, offers the memory tools, and
/// captures messages and tool calls. One instance serves any number of users and services.
///
/// ```java
/// LongTermMemory longTerm = LongTermMemory.of(memory.project("shop"));
/// Assistant assistant = longTerm.addTo(AiServices.builder(Assistant.class)).chatModel(model).build();
/// ```
///
/// Each `@MemoryId` is one session; all calls of an instance without one share a session. A store
/// failure is logged, and never fails a call.
public final class LongTermMemory {
  /// The key of the invocation parameter that contains the user-authored text. It is needed only if
  /// a template combines several text arguments into the message.
  public static final String TYPED = "carryover.typed";

  /// LangChain4j's id for a call that has no `@MemoryId`.
  private static final String NO_MEMORY_ID = "default";

  private final Function<InvocationContext, ProjectMemory> projectResolver;
  private final ExchangeOptions options;
  private final InvocationTracker tracker;
  private final String defaultSession = UUID.randomUUID().toString();

  private LongTermMemory(
      Function<InvocationContext, ProjectMemory> projectResolver, ExchangeOptions options) {
    this.projectResolver = projectResolver;
    this.options = options;
    tracker = new InvocationTracker(this::createChat, options);
  }

  /// Returns an instance that uses `project` for every call.
  public static LongTermMemory of(ProjectMemory project) {
    requireNonNull(project, "project");
    return perCall(_ -> project);
  }

  /// Returns an instance that selects the user and project of each call with `projectResolver`. The
  /// function may run several times and on other threads, so it must depend only on its argument.
  /// If it throws, the call fails.
  public static LongTermMemory perCall(Function<InvocationContext, ProjectMemory> projectResolver) {
    return new LongTermMemory(
        requireNonNull(projectResolver, "projectResolver"), ExchangeOptions.DEFAULT.withTools());
  }

  /// Returns a copy that runs slow extractors and rankers on `executor` instead of the caller's
  /// thread.
  public LongTermMemory inBackground(Executor executor) {
    return new LongTermMemory(projectResolver, options.withExecutor(executor));
  }

  /// Returns a copy that identifies the service's shell, read and edit tools with `toolMapper`.
  public LongTermMemory withToolMapper(ToolMapper toolMapper) {
    return new LongTermMemory(projectResolver, options.withToolMapper(toolMapper));
  }

  /// Adds the memory tools, listeners and a request transformer to `service`. The transformer runs
  /// after the one that `service` already has. Injected text never enters the chat memory.
  public <T> AiServices<T> addTo(AiServices<T> service) {
    return RequestTransformers.appendTransformer(service, this::transformRequest)
        .tools(
            MemoryTools.listTools(ToolHost.APPLICATION).stream()
                .map(tool -> new MemoryToolExecutor(tool, this::createChat).toServiceTool())
                .toList())
        .registerListeners(tracker.createListeners());
  }

  /// Returns `request` with the context of the current call. A `chatRequestTransformer` that is set
  /// after [#addTo] replaces the one that calls this method, and must call it itself.
  public ChatRequest transformRequest(ChatRequest request) {
    return tracker.transformRequest(request);
  }

  /// Returns a retriever, for a service that does not use [#addTo]. It supplies the brief and the
  /// relevant items on every call, so use it with `storeRetrievedContentInChatMemory(false)`.
  public ContentRetriever retriever() {
    return new MemoryRetriever();
  }

  /// Returns the tools `recall` and `remember`, for a service that does not use [#addTo].
  public Object tools() {
    return new AnnotatedTools(this::createChat);
  }

  /// Returns a listener that captures the message and the response of each completed call, for a
  /// service that does not use [#addTo].
  public AiServiceCompletedListener listener() {
    return event ->
        createChat(event.invocationContext())
            .capture(
                MessageTexts.extractUserText(event.invocationContext()),
                MessageTexts.extractText(event.result().orElse("")),
                options.executor());
  }

  private Chat createChat(InvocationContext invocation) {
    String memoryId = Objects.toString(invocation.chatMemoryId(), NO_MEMORY_ID);
    return new Chat(
        () -> projectResolver.apply(invocation),
        "langchain4j",
        memoryId.equals(NO_MEMORY_ID) ? defaultSession : memoryId);
  }

  private final class MemoryRetriever implements ContentRetriever {
    @Override
    public List<Content> retrieve(Query query) {
      InvocationContext invocation =
          query.metadata() == null
              ? InvocationContext.builder().build()
              : query.metadata().invocationContext();
      String context = createChat(invocation).context(query.text());
      return context.isEmpty() ? List.of() : List.of(Content.from(context));
    }

    @Override
    public CompletableFuture<List<Content>> retrieveAsync(Query query) {
      return CompletableFuture.supplyAsync(() -> retrieve(query));
    }
  }
}
