package dev.carryover.springai;

import static java.util.Objects.requireNonNull;

import dev.carryover.ProjectMemory;
import dev.carryover.chat.Chat;
import dev.carryover.chat.Exchange;
import dev.carryover.chat.ExchangeOptions;
import dev.carryover.chat.ToolMapper;
import dev.carryover.tools.MemoryTools;
import dev.carryover.tools.ToolHost;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.client.advisor.api.AdvisorChain;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.MemoryAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/// Adds the brief to the system message and the relevant memories to the user's message and to tool
/// results, and captures the exchange. Instances are immutable, and one serves any number of users.
///
/// ```java
/// ChatClient client =
///     ChatClient.builder(model).defaultAdvisors(CarryoverAdvisor.of(memory.project("shop"))).build();
/// ```
///
/// The advisor runs outside chat memory, retrieval and the tool loop, so it receives the unmodified
/// user message and only the final response. Each [MemoryAdvisor#CONVERSATION_ID] is one session;
/// all requests of an instance without one share a session. A store failure is logged, and never
/// fails a request.
public final class CarryoverAdvisor implements BaseAdvisor {
  /// The key of the advisor parameter that contains the user-authored text. Set it if the user
  /// message is a template that also contains instructions or documents. If the value is empty, no
  /// prompt is captured.
  public static final String TYPED = "carryover.typed";

  private static final String EXCHANGE_KEY = "carryover.exchange";
  private static final int ORDER = Advisor.DEFAULT_CHAT_MEMORY_PRECEDENCE_ORDER - 100;

  private final Function<ChatClientRequest, ProjectMemory> projectResolver;
  private final Function<ChatClientRequest, String> sessionResolver;
  private final ExchangeOptions options;

  private CarryoverAdvisor(
      Function<ChatClientRequest, ProjectMemory> projectResolver,
      Function<ChatClientRequest, String> sessionResolver,
      ExchangeOptions options) {
    this.projectResolver = requireNonNull(projectResolver, "projectResolver");
    this.sessionResolver = requireNonNull(sessionResolver, "sessionResolver");
    this.options = options;
  }

  /// Returns an advisor that uses `project` for every request.
  public static CarryoverAdvisor of(ProjectMemory project) {
    requireNonNull(project, "project");
    return perRequest(_ -> project);
  }

  /// Returns an advisor that selects the user and project of each request with `projectResolver`.
  /// The function may run several times and on other threads, so it must depend only on its
  /// argument. If it throws, the request fails.
  public static CarryoverAdvisor perRequest(
      Function<ChatClientRequest, ProjectMemory> projectResolver) {
    String defaultSession = UUID.randomUUID().toString();
    return new CarryoverAdvisor(
        projectResolver,
        request ->
            Objects.toString(request.context().get(MemoryAdvisor.CONVERSATION_ID), defaultSession),
        ExchangeOptions.DEFAULT);
  }

  /// Returns a copy that runs slow extractors and rankers on `executor`, so that they do not delay
  /// the response.
  public CarryoverAdvisor inBackground(Executor executor) {
    return new CarryoverAdvisor(projectResolver, sessionResolver, options.withExecutor(executor));
  }

  /// Returns a copy that takes the session id of each request from `sessionResolver`.
  public CarryoverAdvisor withSessionResolver(Function<ChatClientRequest, String> sessionResolver) {
    return new CarryoverAdvisor(projectResolver, sessionResolver, options);
  }

  /// Returns a copy that offers the memory tools with each request whose options support tools.
  public CarryoverAdvisor withTools() {
    return new CarryoverAdvisor(projectResolver, sessionResolver, options.withTools());
  }

  /// Returns a copy that identifies the application's shell, read and edit tools with `toolMapper`.
  public CarryoverAdvisor withToolMapper(ToolMapper toolMapper) {
    return new CarryoverAdvisor(
        projectResolver, sessionResolver, options.withToolMapper(toolMapper));
  }

  @Override
  public int getOrder() {
    return ORDER;
  }

  /// Captures the user's message, adds the brief, and instruments the tools.
  @Override
  public ChatClientRequest before(ChatClientRequest request, AdvisorChain chain) {
    Prompt prompt = request.prompt();
    Chat chat =
        new Chat(() -> projectResolver.apply(request), "spring-ai", sessionResolver.apply(request));
    String userText =
        Objects.toString(
            request.context().get(TYPED), Objects.toString(prompt.getUserMessage().getText(), ""));
    // An application that runs tools itself sends the same user message again, with their results.
    boolean isRepeated = prompt.getLastUserOrToolResponseMessage() instanceof ToolResponseMessage;
    boolean offersTools =
        options.offersTools() && prompt.getOptions() instanceof ToolCallingChatOptions;
    Exchange exchange =
        chat.startExchange(
            isRepeated ? "" : userText,
            new ExchangeOptions(options.executor(), options.toolMapper(), offersTools));

    ToolInstrumentation tools = new ToolInstrumentation(chat, exchange);
    prompt = tools.recordTrailingResults(injectBrief(prompt, exchange));
    prompt =
        tools.instrumentCallbacks(
            prompt, offersTools ? MemoryTools.listTools(ToolHost.APPLICATION) : List.of());
    return request
        .mutate()
        .prompt(prompt)
        .context(EXCHANGE_KEY, new MessageContextAdvisor(exchange, userText))
        .build();
  }

  private static Prompt injectBrief(Prompt prompt, Exchange exchange) {
    String systemText = Objects.toString(prompt.getSystemMessage().getText(), "");
    String briefedText = exchange.appendBrief(systemText);
    return briefedText.equals(systemText) ? prompt : prompt.augmentSystemMessage(briefedText);
  }

  @Override
  public ChatClientResponse after(ChatClientResponse response, AdvisorChain chain) {
    if (response.context().get(EXCHANGE_KEY) instanceof MessageContextAdvisor advisor) {
      advisor.exchange().finishExchange(extractResponseText(response));
    }
    return response;
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    ChatClientRequest advisedRequest = before(request, chain);
    MessageContextAdvisor innerAdvisor = getInnerAdvisor(advisedRequest);
    String answer = "";
    try {
      ChatClientResponse response = innerAdvisor.addTo(chain.copy(this)).nextCall(advisedRequest);
      answer = extractResponseText(response);
      return response;
    } finally {
      innerAdvisor.exchange().finishExchange(answer);
    }
  }

  /// Forwards each chunk immediately, and captures the response before the stream completes. Store
  /// calls block, so they run on the scheduler, as futures that a cancellation does not interrupt.
  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return Flux.defer(() -> {
      CompletableFuture<ChatClientRequest> start =
          CompletableFuture.supplyAsync(() -> before(request, chain), getScheduler()::schedule);
      StringBuilder answer = new StringBuilder();
      return Mono.fromFuture(start, /* suppressCancel= */ true)
          .flatMapMany(advisedRequest ->
              getInnerAdvisor(advisedRequest).addTo(chain.copy(this)).nextStream(advisedRequest))
          .doOnNext(chunk -> answer.append(extractResponseText(chunk)))
          .concatWith(Mono.defer(() -> finishAsync(start, answer.toString())))
          .onErrorResume(error -> finishAsync(start, "").then(Mono.error(error)))
          .doOnCancel(() -> finishAsync(start, "").onErrorComplete().subscribe());
    });
  }

  private Mono<ChatClientResponse> finishAsync(
      CompletableFuture<ChatClientRequest> start, String answer) {
    CompletableFuture<Void> finish =
        start.thenAcceptAsync(
            request -> getInnerAdvisor(request).exchange().finishExchange(answer),
            getScheduler()::schedule);
    return Mono.fromFuture(finish, /* suppressCancel= */ true).then(Mono.empty());
  }

  private static MessageContextAdvisor getInnerAdvisor(ChatClientRequest advisedRequest) {
    return (MessageContextAdvisor) requireNonNull(advisedRequest.context().get(EXCHANGE_KEY));
  }

  /// Returns the text of the first generation that has one and is not the model's reasoning.
  private static String extractResponseText(ChatClientResponse response) {
    ChatResponse chatResponse = response.chatResponse();
    return chatResponse == null
        ? ""
        : chatResponse.getResults().stream()
            .map(Generation::getOutput)
            .filter(message -> !isReasoning(message))
            .map(message -> Objects.toString(message.getText(), ""))
            .filter(text -> !text.isEmpty())
            .findFirst()
            .orElse("");
  }

  /// The clients of Anthropic and Google can return reasoning as a generation with these metadata.
  private static boolean isReasoning(Message message) {
    Map<String, Object> metadata = message.getMetadata();
    return metadata.containsKey("signature")
        || Objects.equals(metadata.get("thinking"), true)
        || Objects.equals(metadata.get("isThought"), true);
  }
}
