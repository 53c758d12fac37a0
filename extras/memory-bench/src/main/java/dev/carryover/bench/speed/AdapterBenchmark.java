package dev.carryover.bench.speed;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.langchain4j.LongTermMemory;
import dev.carryover.springai.CarryoverAdvisor;
import dev.carryover.text.Texts;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.service.AiServices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.Generation;

/// Prints a Markdown table of what each adapter adds to a warm request, with a model that responds
/// immediately. A conversation has [#REQUESTS_PER_SESSION] requests.
///
/// ```
/// AdapterBenchmark COMMAND 100 100000
/// ```
public final class AdapterBenchmark {
  private static final int REQUESTS_PER_SESSION = 20;
  private static final int WARMUP_COUNT = 300;
  private static final int RUN_COUNT = 101;

  /// The AI service of the LangChain4j requests.
  interface Assistant {
    String chat(String message);
  }

  private final TextGenerator textGenerator = new TextGenerator(3);
  private final List<String> sampleTexts;

  private AdapterBenchmark(List<String> sampleTexts) {
    this.sampleTexts = sampleTexts;
  }

  /// Runs the benchmark. The arguments are the installed command, which imports the memories, and
  /// the numbers of memories.
  public static void main(String[] args) throws IOException {
    if (args.length < 2) {
      System.err.println("Usage: AdapterBenchmark COMMAND MEMORIES...");
      System.exit(2);
    }
    System.out.println("| Memories | Work | ms | B |\n|--:|---|--:|--:|");
    for (String size : List.of(args).subList(1, args.length)) {
      measureSize(Path.of(args[0]), Integer.parseInt(size));
    }
  }

  private static void measureSize(Path command, int memoryCount) throws IOException {
    try (CommandHarness harness = new CommandHarness(command)) {
      Path file = harness.resolve("memories.jsonl");
      AdapterBenchmark benchmark =
          new AdapterBenchmark(new InputFileGenerator().writeMemories(file, memoryCount));
      harness.runCommand("import", file);
      double jvmStartupMillis = harness.measureJvmStartup();
      BiConsumer<String, Double> reporter =
          (name, millis) ->
              System.out.printf(
                  Locale.ROOT,
                  "| %d | %s | %.1f | %.2f |%n",
                  memoryCount,
                  name,
                  millis,
                  millis / jvmStartupMillis);
      reporter.accept("B, a bare JVM start", jvmStartupMillis);
      try (Carryover memory =
              Carryover.open(harness.getHomeDirectory().resolve(".carryover/memory.db"));
          ExecutorService executor = Executors.newSingleThreadExecutor()) {
        ProjectMemory project = memory.project(harness.getProjectDirectory());
        benchmark.measureAdapters(project, Runnable::run, "", reporter);
        benchmark.measureAdapters(project, executor, ", inBackground", reporter);
      }
    }
  }

  private void measureAdapters(
      ProjectMemory project,
      Executor executor,
      String nameSuffix,
      BiConsumer<String, Double> reporter)
      throws IOException {
    reporter.accept(
        "LangChain4j" + nameSuffix,
        measureRequests(() ->
            LongTermMemory.of(project).inBackground(executor).addTo(createService()).build()::chat)
            - measureRequests(() -> createService().build()::chat));
    reporter.accept(
        "Spring AI" + nameSuffix,
        measureRequests(() ->
            toSender(
                createClient()
                    .defaultAdvisors(CarryoverAdvisor.of(project).inBackground(executor))))
            - measureRequests(() -> toSender(createClient())));
  }

  /// Returns the median milliseconds of a request.
  ///
  /// @param sessionFactory starts a session, and returns the function that sends a prompt in it
  private double measureRequests(Supplier<Consumer<String>> sessionFactory) throws IOException {
    List<Consumer<String>> sessions =
        Stream.generate(sessionFactory)
            .limit(Math.ceilDiv(WARMUP_COUNT + RUN_COUNT, REQUESTS_PER_SESSION))
            .toList();
    return CommandHarness.measureMedianMillis(
        WARMUP_COUNT,
        RUN_COUNT,
        iteration ->
            sessions.get(iteration / REQUESTS_PER_SESSION).accept(generatePrompt(iteration)));
  }

  private String generatePrompt(int iteration) {
    return Texts.truncate(sampleTexts.get(iteration % sampleTexts.size()), 60)
        + " "
        + textGenerator.generateSentences(8);
  }

  private AiServices<Assistant> createService() {
    return AiServices.builder(Assistant.class)
        .chatModel(
            new ChatModel() {
              @Override
              public ChatResponse doChat(ChatRequest request) {
                return ChatResponse.builder()
                    .aiMessage(AiMessage.from(textGenerator.generateTurnText(false)))
                    .build();
              }
            });
  }

  private ChatClient.Builder createClient() {
    return ChatClient.builder(_ ->
        new org.springframework.ai.chat.model.ChatResponse(
            List.of(new Generation(new AssistantMessage(textGenerator.generateTurnText(false))))));
  }

  private static Consumer<String> toSender(ChatClient.Builder builder) {
    ChatClient client = builder.build();
    return prompt -> client.prompt(prompt).call().content();
  }
}
