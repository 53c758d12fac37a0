package dev.carryover.springai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Kind;
import dev.carryover.Note;
import dev.carryover.ProjectMemory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.messages.part.ReasoningPart;
import org.springframework.ai.chat.messages.part.TextPart;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.tool.annotation.Tool;
import reactor.core.publisher.Flux;

@SuppressWarnings("removal") // Applications can use the deprecated ChatMemory until Spring AI 3.0.
class AgentClientTest {
  private static final String RULE = "Always use pnpm here, never npm.";
  private static final String FACT = "The staging database listens on port 5433.";
  private static final String ERROR = "Error: Cannot find module 'left-pad'";

  record CommandResult(int exitCode, String output) {}

  static final class Shell {
    private final boolean throwsOnFailure;
    private boolean installed;

    Shell(boolean throwsOnFailure) {
      this.throwsOnFailure = throwsOnFailure;
    }

    @Tool(description = "Runs a command")
    CommandResult runCommand(String command) {
      installed |= command.equals("npm ci");
      if (!installed && throwsOnFailure) {
        throw new IllegalStateException(ERROR);
      }
      return installed ? new CommandResult(0, "ok") : new CommandResult(1, ERROR);
    }
  }

  private MockModel model = new MockModel();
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
  @CsvSource({"false, false", "true, false", "false, true"})
  void failedCommandReceivesFixFromEarlierSession(boolean throwsOnFailure, boolean streamed) {
    sendRequest(prepareCommands(throwsOnFailure, "npm test", "npm ci", "npm test"), streamed);
    assertThat(listJournal()).contains("FAILURE npm test", "COMMAND npm ci", "COMMAND npm test");

    sendRequest(prepareCommands(throwsOnFailure, "npm test"), streamed);

    assertThat(getLastMessageText()).containsSubsequence(ERROR, "<carryover-memory>", "npm ci");
  }

  private ChatClient.ChatClientRequestSpec prepareCommands(
      boolean throwsOnFailure, String... commands) {
    for (String command : commands) {
      // The parameter's name depends on the compiler option `-parameters`.
      model.enqueueToolCall(
          "runCommand", "{\"command\": \"%s\", \"arg0\": \"%s\"}".formatted(command, command));
    }
    return createClient(CarryoverAdvisor.of(shop))
        .prompt("Run the tests.")
        .tools(new Shell(throwsOnFailure));
  }

  @Test
  void failureIsCapturedWhenApplicationRunsToolsItself() {
    shop.remember(Note.of("For " + ERROR + ", run npm ci").withKind(Kind.LESSON));
    AssistantMessage.ToolCall call =
        new AssistantMessage.ToolCall("1", "function", "bash", "{\"command\": \"npm test\"}");
    ToolResponseMessage.ToolResponse result =
        new ToolResponseMessage.ToolResponse("1", "bash", "Exit code 1\n" + ERROR);
    Prompt prompt =
        new Prompt(
            new UserMessage("Run the tests."),
            AssistantMessage.builder().toolCalls(List.of(call)).build(),
            ToolResponseMessage.builder().responses(List.of(result)).build());

    sendRequest(createClient(CarryoverAdvisor.of(shop)).prompt(prompt), false);

    assertThat(getLastMessageText()).contains("Exit code 1", "run npm ci");
    assertThat(listJournal()).containsExactly("FAILURE npm test", "REPLY Understood.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void systemMessageStaysIdenticalAndChatMemoryHasNoInjectedText(boolean streamed) {
    shop.remember(RULE);
    ChatMemory history = MessageWindowChatMemory.builder().build();
    ChatClient client =
        ChatClient.builder(model)
            .defaultAdvisors(
                CarryoverAdvisor.of(shop), MessageChatMemoryAdvisor.builder(history).build())
            .defaultAdvisors(advisorSpec -> advisorSpec.param(ChatMemory.CONVERSATION_ID, "c"))
            .build();
    Set<String> systemMessages = new HashSet<>();

    for (int request = 0; request < 5; request++) {
      model.enqueueText("Next, I will write reply " + request);
      sendRequest(client.prompt("Which port does the staging database listen on?"), streamed);
      systemMessages.add(model.getLastPrompt().getSystemMessage().getText());
      shop.remember(FACT);
    }

    assertThat(systemMessages).singleElement().asString().contains(RULE).doesNotContain("recall");
    assertThat(getLastMessageText()).containsSubsequence(FACT, "Which port");
    assertThat(history.get("c") + " " + listJournal()).doesNotContain(RULE, FACT);
  }

  @Test
  void advisorRetainsSequenceOfAdvisorsWithEqualOrder() {
    List<String> names = new ArrayList<>();
    ChatClient.ChatClientRequestSpec request = createClient(CarryoverAdvisor.of(shop)).prompt("Hi");
    for (String name : List.of("first", "second")) {
      request.advisors(new RecordingAdvisor(() -> names.add(name)));
    }

    sendRequest(request, false);

    assertThat(names).containsExactly("first", "second");
  }

  @Test
  void withToolsOffersRecallAndNamesItInBrief() {
    String id = shop.remember(FACT).memory().id();
    model.enqueueToolCall("recall", "{\"query\": \"staging\"}");
    CarryoverAdvisor advisor = CarryoverAdvisor.of(shop).withTools().withSessionResolver(_ -> "s1");

    sendRequest(createClient(advisor).prompt("Look it up."), false);

    assertThat(getLastMessageText()).contains("[" + id, FACT);
    assertThat(model.getLastPrompt().getSystemMessage().getText()).contains("the recall tool");
    assertThat(shop.journal().listSessions(0, 1).getFirst().id()).isEqualTo("s1");
  }

  @Test
  void replyExcludesReasoning() {
    AssistantMessage thinking =
        AssistantMessage.builder()
            .content("Let me think.")
            .properties(Map.of("signature", "x"))
            .build();
    AssistantMessage reply =
        AssistantMessage.builder()
            .part(ReasoningPart.of("Let me see."))
            .part(TextPart.of("Done."))
            .build();
    model =
        new MockModel() {
          @Override
          public ChatResponse call(Prompt prompt) {
            return new ChatResponse(List.of(new Generation(thinking), new Generation(reply)));
          }
        };

    sendRequest(createClient(CarryoverAdvisor.of(shop)).prompt("Hello"), false);

    assertThat(listJournal()).containsExactly("PROMPT Hello", "REPLY Done.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ruleIsLearnedWhenModelFails(boolean streamed) {
    model =
        new MockModel() {
          @Override
          public ChatResponse call(Prompt prompt) {
            throw new IllegalStateException("overloaded");
          }
        };

    assertThatThrownBy(
            () -> sendRequest(createClient(CarryoverAdvisor.of(shop)).prompt(RULE), streamed))
        .hasMessageContaining("overloaded");

    assertThat(shop.getMemories().count(Filter.LIVE)).isEqualTo(1);
  }

  @Test
  void ruleIsLearnedWhenStreamIsCancelled() throws InterruptedException {
    model =
        new MockModel() {
          @Override
          public Flux<ChatResponse> stream(Prompt prompt) {
            return super.stream(prompt).concatWith(Flux.never());
          }
        };
    CountDownLatch extraction = new CountDownLatch(1);
    CarryoverAdvisor advisor = CarryoverAdvisor.of(shop).inBackground(_ -> extraction.countDown());

    createClient(advisor).prompt(RULE).stream().content().blockFirst();

    assertThat(extraction.await(1, TimeUnit.MINUTES)).isTrue();
    assertThat(listJournal()).containsExactly("PROMPT " + RULE);
    assertThat(shop.getMemories().count(Filter.LIVE)).isEqualTo(1);
  }

  private ChatClient createClient(CarryoverAdvisor advisor) {
    return ChatClient.builder(model).defaultAdvisors(advisor).build();
  }

  private static String sendRequest(ChatClient.ChatClientRequestSpec request, boolean streamed) {
    return streamed
        ? request.stream().content().collect(Collectors.joining()).block()
        : request.call().content();
  }

  private String getLastMessageText() {
    return model.getLastPrompt().getInstructions().getLast().toString();
  }

  private List<String> listJournal() {
    List<String> turns = new ArrayList<>();
    shop.journal()
        .forEach(Filter.ALL, entry -> turns.add(entry.turn().act() + " " + entry.turn().text()));
    return turns;
  }

  private record RecordingAdvisor(Runnable onCall) implements CallAdvisor {
    @Override
    public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
      onCall.run();
      return chain.nextCall(request);
    }

    @Override
    public String getName() {
      return "recording";
    }

    @Override
    public int getOrder() {
      return 0;
    }
  }
}
