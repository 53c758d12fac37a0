package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ContextExplainer;
import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.ContextRequest;
import dev.carryover.Kind;
import dev.carryover.Note;
import dev.carryover.ToolCall;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ContextExplainerTest extends EngineTestBase {
  private static final String RULE = "Invoices are rounded half-even";
  private static final String FACT = "The invoice template lives in the design repository";

  private ContextExplainer explainer;

  @BeforeEach
  void saveMemories() {
    shop.remember(
        Note.of(RULE)
            .withPinned(true)
            .withKeywords("cents")
            .withPaths("src/**")
            .withCommands("git commit"));
    shop.remember(FACT);
    explainer = shop.getExplainer(ContextRequest.of("a"));
  }

  private static List<String> formatDecisions(Explanation explanation) {
    return explanation.decisions().stream()
        .map(decision -> (decision.included() ? "in: " : "out: ") + decision.reason())
        .toList();
  }

  @Test
  void explainPromptContextGivesWordsAndEvidenceAndRecordsNothing() {
    String prompt = "How are the cents of invoices rounded?";
    Explanation explanation = explainer.explainPromptContext(prompt);
    assertThat(formatDecisions(explanation))
        .satisfiesExactly(
            decision ->
                assertThat(decision)
                    .startsWith(
                        "in: the prompt matches \"invoices\", \"rounded\" in its text and \"cents\" in its keywords"),
            decision ->
                assertThat(decision)
                    .matches("out: .*\"invoices\".*evidence \\d\\.\\d\\d, below .*"));
    assertThat(shop.contextFor("a", prompt).markdown()).isEqualTo(explanation.context().markdown());
    assertThat(formatDecisions(explainer.explainPromptContext(prompt)))
        .anyMatch(decision -> decision.endsWith("has already received it"));
  }

  @Test
  void explainBriefGivesReasonOfEachMemory() {
    assertThat(formatDecisions(shop.getExplainer(new ContextRequest("a", FACT)).explainBrief()))
        .containsExactly("in: it is pinned", "out: the agent loads it from its instruction files");
  }

  @Test
  void explainToolContextNamesTrigger() {
    assertThat(formatDecisions(explainer.explainToolContext(ToolCall.read("src/tax.ts"))))
        .containsExactly("in: its paths (src/**) match src/tax.ts");
    assertThat(formatDecisions(explainer.explainToolContext(ToolCall.command("git add ."))))
        .containsExactly("in: `git add` usually precedes its command `git commit`");
  }

  @Test
  void explainFailureContextNamesPhrase() {
    shop.remember(
        Note.of("Stop the preview server").withKind(Kind.LESSON).withKeywords("EADDRINUSE"));
    assertThat(
            formatDecisions(
                explainer.explainFailureContext("Error: listen EADDRINUSE on invoice port")))
        .startsWith("in: the output contains its phrase \"EADDRINUSE\"")
        .contains("out: it is not a lesson, and the error contains none of its phrases");
  }
}
