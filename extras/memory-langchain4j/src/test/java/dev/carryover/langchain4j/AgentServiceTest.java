package dev.carryover.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Note;
import dev.carryover.ProjectMemory;
import dev.carryover.ToolCall;
import dev.carryover.chat.ToolMapper;
import dev.langchain4j.agent.tool.P;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.rag.content.Content;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.TokenStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentServiceTest {
  private static final String RULE = "Always use pnpm here, never npm.";
  private static final String FACT = "The staging database listens on port 5433.";
  private static final String ERROR = "Error: Cannot find module 'left-pad'";

  interface Agent {
    String chat(String message);

    TokenStream chatStreaming(String message);

    CompletableFuture<String> chatAsync(String message);
  }

  static final class Shell {
    private final boolean throwsOnFailure;
    private boolean installed;

    Shell(boolean throwsOnFailure) {
      this.throwsOnFailure = throwsOnFailure;
    }

    @Tool("Runs a command")
    String runCommand(@P(name = "command") String command) {
      installed |= command.equals("npm ci");
      if (!installed && throwsOnFailure) {
        throw new IllegalStateException(ERROR);
      }
      return installed ? "Exit code: 0" : ERROR + "\nExit code: 1";
    }

    @Tool("Builds a target")
    String build(@P(name = "target") String target) {
      return "Built " + target;
    }
  }

  private final MockModel model = new MockModel();
  private Carryover memory;
  private ProjectMemory shop;

  @BeforeEach
  void openMemory(@TempDir Path directory) {
    memory = Carryover.open(directory.resolve("memory.db"));
    shop = memory.project("shop");
  }

  @AfterEach
  void closeMemory() {
    memory.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void failedCommandReceivesFixFromEarlierSession(boolean throwsOnFailure) {
    runCommands(throwsOnFailure, "npm test", "npm ci", "npm test");
    assertThat(listJournal()).contains("FAILURE npm test", "COMMAND npm ci", "COMMAND npm test");

    runCommands(throwsOnFailure, "npm test", "npm test");

    List<ChatMessage> messages = model.getLastRequest().messages();
    assertThat(messages.get(messages.size() - 3).toString())
        .containsSubsequence(ERROR, "<carryover-memory>", "npm ci");
    assertThat(messages.getLast().toString()).doesNotContain("npm ci");
  }

  private void runCommands(boolean throwsOnFailure, String... commands) {
    for (String command : commands) {
      model.enqueueToolCall("runCommand", "{\"command\": \"" + command + "\"}");
    }
    createBuilder().tools(new Shell(throwsOnFailure)).build().chat("Run the tests.");
  }

  @Test
  void customMapperTriggersMemoryOfCommand() {
    shop.remember(
        Note.of("Building docs needs graphviz " + "installed ".repeat(60))
            .withCommands("make docs"));
    shop.remember("The wiki is slow " + "today ".repeat(100));
    ToolMapper mapper =
        (toolName, arguments) ->
            toolName.equals("build")
                ? Optional.of(ToolCall.command("make " + arguments.get("target")))
                : ToolMapper.DEFAULT.mapCall(toolName, arguments);
    LongTermMemory longTerm = LongTermMemory.of(shop).withToolMapper(mapper);
    model.enqueueToolCall("build", "{\"target\": \"docs\"}");

    longTerm
        .addTo(AiServices.builder(Agent.class))
        .chatModel(model)
        .tools(new Shell(false))
        .build()
        .chat("Go on.");

    assertThat(model.getLastRequest().messages().getLast().toString())
        .contains("Built docs", "graphviz");
  }

  @Test
  void systemMessageStaysIdenticalAndChatMemoryHasNoInjectedText() {
    shop.remember(RULE);
    ChatMemory history = MessageWindowChatMemory.withMaxMessages(20);
    Agent agent = createBuilder().systemMessage("Be brief.").chatMemory(history).build();
    Set<String> systemMessages = new HashSet<>();

    for (int request = 0; request < 5; request++) {
      model.enqueueText("Next, I will write reply " + request);
      agent.chat("Which port does the staging database listen on?");
      systemMessages.add(model.getLastRequest().messages().getFirst().toString());
      shop.remember(FACT);
    }

    assertThat(systemMessages)
        .singleElement()
        .asString()
        .contains("Be brief.", RULE, "recall tool");
    assertThat(model.getLastRequest().messages().getLast().toString())
        .containsSubsequence(FACT, "Which port")
        .doesNotContain("Answer using");
    assertThat(history.messages() + " " + listJournal()).doesNotContain(RULE, FACT);
  }

  @Test
  void addToRetainsRetrieverAndTransformerOfApplication() {
    shop.remember(RULE);
    AiServices<Agent> builder =
        AiServices.builder(Agent.class)
            .chatModel(model)
            .contentRetriever(_ -> List.of(Content.from("Deploys are on Fridays.")))
            .chatRequestTransformer(
                request -> request.toBuilder().messages(request.messages().subList(1, 2)).build())
            .systemMessage("Dropped by the transformer.");

    LongTermMemory.of(shop).addTo(builder).build().chat("Hello");

    assertThat(model.getLastMessagesText()).contains(RULE, "Fridays").doesNotContain("Dropped");
    assertThat(listJournal()).containsExactly("PROMPT Hello", "REPLY Understood.");
  }

  @Test
  void callIsCapturedWhenLaterTransformerReplacesInjection() {
    createBuilder().chatRequestTransformer(request -> request).build().chat("Hello");

    assertThat(listJournal()).containsExactly("PROMPT Hello", "REPLY Understood.");
  }

  @Test
  void memoryToolsReturnIdsWhenCallIsAsynchronous() {
    String id = shop.remember(FACT).memory().id();
    model.enqueueToolCall("get_memory", "{\"ids\": [\"" + id + "\"]}");

    createBuilder().build().chatAsync("Look it up.").join();

    assertThat(model.getLastRequest().messages().getLast().toString()).contains("[" + id, FACT);
    assertThat(model.getLastRequest().toolSpecifications())
        .extracting(ToolSpecification::name)
        .containsExactlyInAnyOrder("recall", "get_memory", "remember", "forget_memory");
  }

  @Test
  void individualToolsReturnIds() {
    String id = shop.remember(FACT).memory().id();
    model.enqueueToolCall("recall", "{\"query\": \"staging\"}");

    AiServices.builder(Agent.class)
        .chatModel(model)
        .tools(LongTermMemory.of(shop).tools())
        .build()
        .chat("Look it up.");

    assertThat(model.getLastMessagesText()).contains("[" + id, FACT);
  }

  @Test
  void ruleIsLearnedWhenModelFails() {
    MockModel failingModel =
        new MockModel() {
          @Override
          public ChatResponse doChat(ChatRequest request) {
            throw new IllegalStateException("overloaded");
          }
        };

    assertThatThrownBy(() -> createBuilder().chatModel(failingModel).build().chat(RULE))
        .hasMessageContaining("overloaded");

    assertThat(shop.getMemories().count(Filter.LIVE)).isEqualTo(1);
  }

  @Test
  void promptIsCapturedWhenStreamNeverCompletes() {
    StreamingChatModel stalledModel =
        new StreamingChatModel() {
          @Override
          public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
            handler.onPartialResponse("I will");
          }
        };
    Agent agent = createBuilder().streamingChatModel(stalledModel).build();

    agent.chatStreaming(RULE).onPartialResponse(_ -> {}).ignoreErrors().start();

    assertThat(listJournal()).containsExactly("PROMPT " + RULE);
  }

  private AiServices<Agent> createBuilder() {
    return LongTermMemory.of(shop).addTo(AiServices.builder(Agent.class)).chatModel(model);
  }

  private List<String> listJournal() {
    List<String> turns = new ArrayList<>();
    shop.journal()
        .forEach(Filter.ALL, entry -> turns.add(entry.turn().act() + " " + entry.turn().text()));
    return turns;
  }
}
