package dev.carryover.springboot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.springai.CarryoverAdvisor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.context.ApplicationContext;

class AdvisorConfigurationTest extends StarterTestBase {
  /// A model that replies with the names of the tools that it is offered.
  private static final class ToolListingModel implements ChatModel {
    @Override
    public ChatOptions getOptions() {
      return ToolCallingChatOptions.builder().build();
    }

    @Override
    public ChatResponse call(Prompt prompt) {
      List<String> names =
          Stream.ofNullable(((ToolCallingChatOptions) prompt.getOptions()).getToolCallbacks())
              .flatMap(List::stream)
              .map(tool -> tool.getToolDefinition().name())
              .toList();
      return new ChatResponse(List.of(new Generation(new AssistantMessage(names.toString()))));
    }
  }

  /// Returns a client whose model replies with all of its input.
  private static ChatClient createClient(ApplicationContext context) {
    ChatModel model =
        prompt ->
            new ChatResponse(
                List.of(new Generation(new AssistantMessage("Input: " + prompt.getContents()))));
    return ChatClient.builder(model)
        .defaultAdvisors(context.getBean(CarryoverAdvisor.class))
        .build();
  }

  private static String sendPrompt(ChatClient client, String text, Map<String, Object> parameters) {
    return client.prompt(text).advisors(advisor -> advisor.params(parameters)).call().content();
  }

  @Test
  void advisorIsolatesOwnersAndRejectsRequestWithoutOwner() {
    createRunner()
        .run(context -> {
          ChatClient client = createClient(context);
          Carryover engine = context.getBean(Carryover.class);

          sendPrompt(
              client, RULE, Map.of(AdvisorParameters.OWNER, 7L, AdvisorParameters.PROJECT, "shop"));

          assertThat(listMemoryTexts(engine.owner("7").project("shop"))).containsExactly(RULE);
          assertThat(
                  sendPrompt(
                      client,
                      "Hello",
                      Map.of(AdvisorParameters.OWNER, "8", AdvisorParameters.PROJECT, "shop")))
              .doesNotContain("pnpm");
          assertThatThrownBy(() -> sendPrompt(client, "Hello", Map.of()))
              .hasMessageContainingAll("carryover.owner", "shared-memory");
          assertThatThrownBy(() ->
                  sendPrompt(client, "Hello", Map.of(AdvisorParameters.OWNER, Optional.empty())))
              .hasMessageContaining("java.util.Optional");
          assertThat(engine.listProjects()).isEmpty();
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void advisorOffersToolsOnlyWhenEnabled(boolean isEnabled) {
    createRunner()
        .withPropertyValues("carryover.advisor.tools=" + isEnabled)
        .run(context -> {
          String toolNames =
              ChatClient.builder(new ToolListingModel())
                  .defaultAdvisors(context.getBean(CarryoverAdvisor.class))
                  .build()
                  .prompt("Hello")
                  .advisors(advisor -> advisor.param(AdvisorParameters.OWNER, "ann"))
                  .call()
                  .content();

          assertThat(toolNames.contains("recall")).isEqualTo(isEnabled);
        });
  }

  @Test
  void advisorUsesDefaultOwnerWhenMemoryIsShared() {
    createRunner()
        .withPropertyValues(
            "carryover.advisor.shared-memory=true", "carryover.advisor.project=wiki")
        .run(context -> {
          sendPrompt(createClient(context), RULE, Map.of());

          assertThat(listMemoryTexts(context.getBean(Carryover.class).project("wiki")))
              .containsExactly(RULE);
        });
  }
}
