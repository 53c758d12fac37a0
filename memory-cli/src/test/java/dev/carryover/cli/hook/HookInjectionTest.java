package dev.carryover.cli.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/// Tests what prompt and tool hooks inject and display, and their previews.
class HookInjectionTest {
  private static final String RULE = "Cart amounts are rounded half-even.";
  private static final String QUESTION = "How are cart amounts rounded?";
  private static final String CONTEXT_POINTER = "/hookSpecificOutput/additionalContext";

  private Sandbox sandbox;
  private Path transcript;
  private String ruleId;

  @BeforeEach
  void storeRule(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInProcess(tempDirectory);
    transcript = sandbox.getRoot().resolve("s.jsonl");
    sandbox.writeFile("cart/total.ts", "");
    Map<String, Object> rule =
        Map.of("text", RULE, "paths", List.of("cart/**"), "commands", List.of("make cart"));
    sandbox
        .runCommand("import", sandbox.writeFile("../rule.jsonl", Json.serialize(rule)))
        .assertSuccess();
    ruleId = sandbox.runCommand("list", "--json").getFieldValues("id").getFirst();
  }

  private JsonNode runHook(String agent, String event, Object... namesAndValues) {
    Map<String, Object> payload =
        AgentFixtures.createPayload(
            event, "s", sandbox.getWorkingDirectory(), transcript, namesAndValues);
    CommandResult result = sandbox.withStdin(Json.serialize(payload)).runCommand("hook", agent);
    return new ObjectMapper().readTree(result.assertSuccess().stdout());
  }

  private String injectAtRead(String subagent) {
    return runHook(
            "claude-code",
            "PreToolUse",
            "agent_id",
            subagent,
            "tool_name",
            "Read",
            "tool_input",
            Map.of("file_path", "cart/total.ts"))
        .at(CONTEXT_POINTER)
        .asString("");
  }

  private String injectAtPrompt(String prompt) {
    return runHook("claude-code", "UserPromptSubmit", "prompt", prompt)
        .at(CONTEXT_POINTER)
        .asString("");
  }

  @ParameterizedTest
  @CsvSource({
    "claude-code,PreToolUse,Edit,file_path,total.ts",
    "claude-code,PreToolUse,NotebookEdit,notebook_path,a.ipynb",
    "claude-code,PreToolUse,Bash,command,cd .. && CI=1 make cart",
    "codex,PreToolUse,apply_patch,command,'*** Update File: ../a.ts\n*** Move to: a.ts\n'",
    "gemini,AfterTool,replace,file_path,total.ts",
    "opencode,PostToolUse,apply_patch,patchText,*** Delete File: total.ts"
  })
  void toolHookInjectsOnceAndNamesMemoryWhenAgentIsInSubdirectory(
      String agent, String event, String tool, String field, String value) {
    sandbox = sandbox.withDirectory(sandbox.getWorkingDirectory().resolve("cart"));
    Object[] fields = {"tool_name", tool, "tool_input", Map.of(field, value)};

    JsonNode response = runHook(agent, event, fields);

    assertThat(response.at(CONTEXT_POINTER).asString()).contains(RULE);
    assertThat(response.get("hookSpecificOutput").propertyNames())
        .containsExactly("hookEventName", "additionalContext");
    assertThat(response.get("systemMessage").asString())
        .isEqualTo("Carryover recalled [" + ruleId + "] " + RULE);
    assertThat(runHook(agent, event, fields).isMissingNode()).isTrue();
  }

  @Test
  void toolHookInjectsOnceIntoEachSubagentAndIntoParent() {
    assertThat(List.of("a", "b", "")).allMatch(subagent -> injectAtRead(subagent).contains(RULE));
    assertThat(List.of("a", "b", "")).allMatch(subagent -> injectAtRead(subagent).isEmpty());
  }

  @Test
  void toolHookInjectsNothingWhenSessionIsOff() {
    injectAtPrompt("carryover off");

    assertThat(injectAtRead("")).isEmpty();
    assertThat(injectAtRead("a")).isEmpty();
  }

  @Test
  void nextPromptHookReportsLearnedMemoryOnce() {
    String newRule = "Always use pnpm here, never npm.";
    AgentFixtures.appendToFile(
        transcript,
        AgentFixtures.createRecord("user", "s", sandbox.getWorkingDirectory(), newRule));
    runHook("claude-code", "Stop");
    String id =
        sandbox
            .runCommand("list", "--kind", "preference", "--json")
            .getFieldValues("id")
            .getFirst();

    assertThat(runHook("claude-code", "UserPromptSubmit", "prompt", "Go on.").toString())
        .isEqualTo("{\"systemMessage\":\"Carryover learned [" + id + "] " + newRule + "\"}");
    runHook("claude-code", "Stop");
    assertThat(runHook("claude-code", "UserPromptSubmit", "prompt", "Go on.").isMissingNode())
        .isTrue();
  }

  @Test
  void promptHookQueriesArgumentsOfCustomCommand() {
    assertThat(
            injectAtPrompt(
                "<command-message>ask</command-message>\n<command-name>/ask</command-name>"))
        .isEmpty();
    assertThat(
            injectAtPrompt(
                "<command-message>ask</command-message>\n<command-name>/ask</command-name>\n<command-args>"
                    + QUESTION
                    + "</command-args>"))
        .contains(RULE);
  }

  @Test
  void promptHookAsksAgentToSaveAtMostThreeTimes() {
    assertThat(injectAtPrompt("Fix the build.")).isEmpty();
    assertThat(IntStream.range(0, 4).mapToObj(_ -> injectAtPrompt("From now on, sign tags.")))
        .map(context -> context.contains("remember tool"))
        .containsExactly(true, true, true, false);
  }

  @Test
  void promptHookIgnoresHeadlessPromptUnlessItIsTrusted() {
    String prompt = "From now on, tell me. " + QUESTION;
    sandbox = sandbox.withEnv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli");
    assertThat(injectAtPrompt(prompt)).isEmpty();
    assertThat(
            runHook(
                    "gemini",
                    "BeforeAgent",
                    "prompt",
                    "<hook_context>a</hook_context>\n\n" + prompt)
                .isMissingNode())
        .isTrue();
    List<Map<String, String>> deniedTools =
        Stream.of("question", "plan_enter", "plan_exit")
            .map(tool -> Map.of("permission", tool, "action", "deny"))
            .toList();
    assertThat(
            runHook(
                    "opencode",
                    "UserPromptSubmit",
                    "prompt",
                    prompt,
                    "session",
                    Map.of("permission", deniedTools))
                .isMissingNode())
        .isTrue();

    sandbox.runCommand("config", "set", "capture.trust_headless", "true").assertSuccess();

    assertThat(injectAtPrompt(prompt)).contains(RULE, "remember tool");
  }

  @Test
  void geminiContextExplainsEscapingOnlyWhenMemoryHasAngleBracket() {
    assertThat(runHook("gemini", "SessionStart").toString()).doesNotContain("&lt;");
    sandbox.runCommand("remember", "Always use node >= 26.", "--pin").assertSuccess();

    assertThat(runHook("gemini", "SessionStart").at(CONTEXT_POINTER).asString())
        .startsWith("<carryover-memory>\nHere &lt; and &gt; stand for");
  }

  @Test
  void loadPreviewsAndExplainsHooksWithoutRecording() {
    for (List<String> option :
        List.of(
            List.of("--prompt", QUESTION),
            List.of("--command", "make cart"),
            List.of("--path", "cart/total.ts"))) {
      assertThat(sandbox.runCommand("load", option.getFirst(), option.getLast()).stdout())
          .contains(RULE);
    }
    String preview = sandbox.runCommand("load", "--path", "cart/total.ts").stdout();
    JsonNode decision =
        sandbox
            .runCommand("load", "--path", "cart/total.ts", "--explain", "--json")
            .parseJson()
            .at("/decisions/0");

    assertThat(decision.get("included").asBoolean()).isTrue();
    assertThat(decision.get("reason").asString()).contains("cart/**");
    assertThat(sandbox.runCommand("load", "--command", "make cart", "--explain").stdout())
        .contains("in  " + ruleId, "make cart");
    assertThat(sandbox.runCommand("load", "--path", "README.md").stderr())
        .contains("Nothing would be injected");
    assertThat(sandbox.runCommand("load", "--path", "a", "--prompt", "b").stderr())
        .contains("mutually exclusive");
    assertThat(injectAtRead("")).isEqualToIgnoringNewLines(preview);

    sandbox.writeFile("AGENTS.md", RULE);
    assertThat(sandbox.runCommand("load", "--path", "cart/total.ts", "--agent", "codex").stdout())
        .isEmpty();
  }
}
