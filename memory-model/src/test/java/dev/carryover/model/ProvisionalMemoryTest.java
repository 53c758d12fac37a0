package dev.carryover.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.Journal.Effort;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.Turn.Act;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/// Tests how the model's memories replace those of the rules.
class ProvisionalMemoryTest extends ModelTestBase {
  private static final String RULE = "Always use pnpm, never npm.";

  @Override
  Carryover.Builder addExtractors(Carryover.Builder builder, ModelLimits limits) {
    return super.addExtractors(builder.extractor("rules", Map.of()), limits);
  }

  private Memory extractWithRules(String prompt) {
    appendTurn(Act.PROMPT, prompt);
    project.journal().learn(Effort.FOREGROUND);
    return listMemories(Status.ACTIVE).getFirst();
  }

  @Test
  void learnSupersedesRulesMemoryWithModelMemory() {
    for (String text : List.of(RULE, "Install packages with pnpm; never use npm.")) {
      startProject();
      extractWithRules(RULE);

      learnMemories(createMemoryNode("u1", "preference", text).put("keywords", "lockfile"));

      assertThat(modelInputs.getLast()).startsWith("STORED MEMORIES\n(none)");
      assertThat(listMemories(Status.SUPERSEDED)).hasSize(1);
      assertThat(listMemories(Status.ACTIVE))
          .singleElement()
          .returns(text, Memory::text)
          .returns(List.of("lockfile"), Memory::keywords)
          .matches(memory -> memory.hasMark(Mark.MODEL_WRITTEN));
    }
  }

  @Test
  void learnArchivesRulesMemoryWhenModelOmitsIt() {
    String id = extractWithRules("We chose Kafka because we need replay.").id();

    learnMemories();

    assertThat(listMemories(Status.ARCHIVED)).extracting(Memory::id).containsExactly(id);
  }

  @Test
  void learnRetainsOmittedMemoryWhenUserRequestedIt() {
    String id = extractWithRules("Remember that staging is reset on Mondays.").id();

    learnMemories();

    assertThat(listMemories(Status.ACTIVE)).extracting(Memory::id).containsExactly(id);
  }

  @Test
  void learnRetainsOmittedMemoryWhenUserConfirmedPinnedOrSharedIt() {
    List<Consumer<String>> actions =
        List.of(
            id -> project.getMemories().confirm(id),
            id -> project.getMemories().edit(id, memory -> memory.pinned(true)),
            id -> project.getMemories().edit(id, memory -> memory.scope(Scope.TEAM)),
            id -> project.getMemories().edit(id, memory -> memory.tags(List.of("events"))),
            id -> project.getMemories().edit(id, memory -> memory.text("Events go to Kafka.")));
    for (Consumer<String> action : actions) {
      startProject();
      String id = extractWithRules("We chose Kafka because we need replay.").id();
      action.accept(id);

      learnMemories();

      assertThat(listMemories(Status.ACTIVE)).extracting(Memory::id).containsExactly(id);
    }
  }

  @Test
  void learnRetainsOmittedMemoryWhenItSupersededAnother() {
    project.remember("We use npm.");
    String id = extractWithRules("We switched from npm to pnpm.").id();

    learnMemories();

    assertThat(listMemories(Status.ACTIVE)).extracting(Memory::id).containsExactly(id);
  }

  @Test
  void forgetErasesRulesMemoryThatModelReworded() {
    extractWithRules("Remember that we are acquiring Zorblax in March");
    learnMemories(createMemoryNode("u1", "fact", "The company is acquiring Zorblax in March."));

    project.forget(List.of(listMemories(Status.ACTIVE).getFirst().id()));

    assertThat(listMemories(Status.SUPERSEDED)).isEmpty();
    assertThat(project.recall("Zorblax")).isEmpty();
  }
}
