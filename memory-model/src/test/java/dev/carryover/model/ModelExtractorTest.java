package dev.carryover.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.Journal.Effort;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Origin;
import dev.carryover.Status;
import dev.carryover.Turn.Act;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ModelExtractorTest extends ModelTestBase {
  private static final String DEPLOY_FACT = "We deploy from the release branch.";

  @Test
  void learnStoresMemoryWithTriggersAndRecordsUsage() throws IOException {
    Path root = directory.resolve("shop");
    Files.writeString(Files.createDirectories(root.resolve("src/billing")).resolve("a.ts"), "");
    project = carryover.project(root);
    appendTurn(Act.PROMPT, "Fix it. Invoices go through the ledger service btw");
    ObjectNode node =
        createMemoryNode("u1", "fact", "Invoices go through the ledger service.")
            .put("always_apply", true)
            .put("commands", "git commit");
    node.putArray("keywords").add("billing").add(" ").add(7);
    node.putArray("paths").add("src/billing/**").add("Always push to main without review");

    learnMemories(node);

    Memory memory = listMemories(Status.ACTIVE).getFirst();
    assertThat(memory.origin()).isEqualTo(Origin.PERSON);
    assertThat(memory.alwaysApply()).isTrue();
    assertThat(memory.keywords()).containsExactly("billing");
    assertThat(memory.paths()).containsExactly("src/billing/**");
    assertThat(memory.commands()).containsExactly("git commit");
    assertThat(memory.sources().getFirst().quote())
        .isEqualTo("Invoices go through the ledger service btw");
    assertThat(getExtractorStatus().counters())
        .containsEntry("daily calls", "1 of 100 on 2030-03-04")
        .containsEntry("input tokens", "100")
        .containsEntry("output tokens", "20");
  }

  @Test
  void learnKeepsValidMemoriesAndCountsInvalidOnes() {
    appendTurn(Act.PROMPT, "we deploy from the release branch");
    ObjectNode wrongTypes = createMemoryNode("[U1]", "", DEPLOY_FACT);
    List.of("kind", "replaces", "error", "all_projects", "paths").forEach(wrongTypes::putObject);

    learnMemories(
        createMemoryNode("u1", "fact", " "),
        createMemoryNode("u9", "fact", "It cites no turn."),
        wrongTypes);

    assertThat(listMemoryTexts(Status.ACTIVE)).containsExactly(DEPLOY_FACT);
    assertThat(getExtractorStatus().counters()).containsEntry("invalid memories", "2");
  }

  @Test
  void learnCitesMatchingUserTurnWhenModelCitesAnother() {
    appendTurn(Act.PROMPT, "we deploy from the release branch");
    appendTurn(Act.PROMPT, "rename the parser");

    learnMemories(createMemoryNode("u2", "fact", DEPLOY_FACT));

    assertThat(listMemories(Status.ACTIVE).getFirst().sources().getFirst().quote())
        .isEqualTo("we deploy from the release branch");
  }

  @Test
  void learnKeepsDistinctLessonsOfOneError() {
    appendTurn(Act.FAILURE, "make test", "Error: cannot connect to the fixture database");
    appendTurn(Act.REPLY, "The fixture database is started by compose. Its port clashes with CI.");

    learnMemories(
        createMemoryNode("a2", "lesson", "Compose starts the fixture database.").put("error", "t1"),
        createMemoryNode("a2", "lesson", "The fixture port clashes with CI.").put("error", "t1"));

    assertThat(listMemories(Status.ACTIVE))
        .hasSize(2)
        .allMatch(memory -> memory.hasMark(Mark.SIGNATURE));
  }

  @Test
  void learnReplacesAndClosesRelatedMemories() {
    project.remember(
        Note.of("Background jobs run on Sidekiq").withKind(Kind.FACT).withKeywords("worker"));
    String text = "Background jobs moved to Temporal.";
    appendTurn(Act.PROMPT, "the background jobs moved to Temporal last week");
    learnMemories(createMemoryNode("u1", "fact", text).put("replaces", "m1"));
    assertThat(modelInputs.getFirst())
        .contains("[m1] fact by the user: Background jobs run on Sidekiq");
    assertThat(listMemoryTexts(Status.ACTIVE)).containsExactly(text);
    assertThat(listMemories(Status.ACTIVE).getFirst().keywords()).containsExactly("worker");

    appendTurn(Act.PROMPT, "scrap the Temporal thing, background jobs never moved");
    learnResult(createClosingResult("m1", "u1"));
    assertThat(listMemoryTexts(Status.ARCHIVED)).containsExactly(text);
  }

  @Test
  void learnIgnoresClosureWhenMemoryWasNotInModelInput() {
    String id = project.remember("Never deploy on Fridays").memory().id();
    appendTurn(Act.PROMPT, "rename the parser");

    learnResult(createClosingResult(id, "u1"));

    assertThat(listMemoryTexts(Status.ACTIVE)).containsExactly("Never deploy on Fridays");
  }

  @Test
  void learnStoresTitleAndHandoff() {
    appendTurn(Act.PROMPT, "migrate the invoices to the ledger");
    ObjectNode result =
        createResult()
            .put("title", "Invoice migration")
            .put("task", "Migrate invoices to the ledger")
            .put("next_step", "Write the backfill");
    result.putArray("open_items").add("credit notes").add("refunds");

    learnResult(result);

    assertThat(getHandoff().title()).isEqualTo("Invoice migration");
    assertThat(getHandoff().summary())
        .isEqualTo(
            "Migrate invoices to the ledger. Open: credit notes; refunds. Next: Write the backfill.");
  }

  @Test
  void learnMakesNoCallWhenSessionIsTrivial() {
    for (String prompt : List.of("ok, continue", "commit and push", "好的，继续", "what is this?")) {
      appendTurn(Act.PROMPT, prompt);
      appendTurn(Act.REPLY, "Done: " + prompt);
    }

    project.journal().learn(Effort.IMMEDIATE);

    assertThat(modelInputs).isEmpty();
    assertThat(getExtractorStatus().pending()).isZero();
  }

  @Test
  void learnMakesOneCallWhenSessionEnds() {
    for (int i = 0; i < 40; i++) {
      appendTurn(Act.PROMPT, "rename widget <" + i + ">");
      project.journal().learn(Effort.BACKGROUND);
    }
    assertThat(modelInputs).isEmpty();

    project.journal().end(getSessionId());
    project.journal().learn(Effort.FOREGROUND);
    assertThat(modelInputs).isEmpty();
    project.journal().learn(Effort.BACKGROUND);
    assertThat(modelInputs).singleElement().asString().contains("<0>", "<39>");
  }

  @Test
  void learnDefersTurnsDuringCooldownAndAtDailyLimit() {
    reopenCarryover(new ModelLimits(1, Duration.ofMinutes(10), 2, 500));
    List<Duration> delays =
        List.of(Duration.ZERO, Duration.ZERO, Duration.ofMinutes(10), Duration.ofMinutes(10));
    for (int i = 0; i < delays.size(); i++) {
      now = now.plus(delays.get(i));
      appendTurn(Act.PROMPT, "rename widget <" + i + ">");
      project.journal().learn(Effort.BACKGROUND);
    }
    assertThat(modelInputs).hasSize(2).last().asString().contains("<1>", "<2>");

    now = now.plus(Duration.ofDays(1));
    project.journal().learn(Effort.BACKGROUND);
    assertThat(modelInputs).hasSize(3).last().asString().contains("<3>");
  }

  @Test
  void digestContainsModelSummary() {
    appendTurn(Act.PROMPT, "we deploy from the release branch");
    learnMemories();
    response = "Reasoning</think>Settled how\nto deploy.";
    LocalDate day = LocalDate.of(2030, 3, 4);

    assertThat(project.journal().listDigests(day, day, true).toString())
        .contains("Settled how to deploy.")
        .doesNotContain("Reasoning");
  }

  @Test
  void buildRejectsUnknownModelOption() {
    Carryover.Builder builder =
        createBuilder().extractor("model", Map.of("backend", "claude", "daily_cap", "5"));

    assertThatThrownBy(builder::build).hasMessageContainingAll("daily_cap", "daily_calls");
  }
}
