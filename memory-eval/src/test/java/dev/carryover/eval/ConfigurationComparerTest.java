package dev.carryover.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.Filter;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.MemoryNotFoundException;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.Settings;
import dev.carryover.Turn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigurationComparerTest {
  private static final String FACT = "The invoice exporter rounds every total with HALF_EVEN.";
  private static final String PROMPT = "Why does the invoice exporter round the total like that?";

  private Carryover engine;
  private ProjectMemory project;

  @BeforeEach
  void createProject(@TempDir Path directory) {
    Instant start = Instant.now().minus(Duration.ofDays(3));
    engine = Carryover.open(directory.resolve("memory.db"));
    project = engine.project("shop");
    project
        .getDataTransfer()
        .importMemories(List.of(Memory.builder(FACT, start.plusSeconds(60)).build()), false);
    project
        .journal()
        .append(
            List.of(
                Turn.of("before", "t1", start, Turn.Act.PROMPT, PROMPT),
                Turn.of("after", "t2", start.plusSeconds(120), Turn.Act.PROMPT, PROMPT),
                Turn.of("after", "t3", start.plusSeconds(130), Turn.Act.REPLY, "See the ledger.")));
  }

  @AfterEach
  void closeEngine() {
    engine.close();
  }

  private static Carryover.Builder createBuilderWithoutBrief() {
    Settings settings = Settings.builder().budget(new Settings.Budget(0, 0, 5, 60_000, 0)).build();
    return Carryover.builder().settings(_ -> settings);
  }

  @Test
  void compareReportsDifferencesOnlyAfterMemoryWasStated() {
    Comparison comparison =
        ConfigurationComparer.DEFAULT.compareConfigurations(
            project, Carryover.builder(), createBuilderWithoutBrief());

    assertThat(comparison.promptCount()).isEqualTo(2);
    assertThat(comparison.differences())
        .extracting(Comparison.Difference::session)
        .containsExactly("after", "after");
    Comparison.Difference brief = comparison.differences().getFirst();
    assertThat(brief.prompt()).isEmpty();
    assertThat(brief.listRemovedItems()).extracting(Item::text).containsExactly(FACT);
    Comparison.Difference prompt = comparison.differences().getLast();
    assertThat(prompt.prompt()).contains(PROMPT);
    assertThat(prompt.listAddedItems()).extracting(Item::text).containsExactly(FACT);
    assertThat(comparison.candidate().promptTokens()).isEqualTo(prompt.candidate().tokens());
    assertThat(comparison.baseline().injectedPromptCount()).isZero();
  }

  @Test
  void compareWritesNothingToProject() {
    Memory memory = project.getMemories().list(Filter.ALL, 0, 1).getFirst();

    ConfigurationComparer.DEFAULT.compareConfigurations(
        project, Carryover.builder(), createBuilderWithoutBrief());

    assertThat(project.getMemories().list(Filter.ALL, 0, 10)).containsExactly(memory);
    assertThat(project.getMemories().listInjections(memory.id())).isEmpty();
  }

  @Test
  void compareSearchesSessionsBeyondSessionLimit() {
    List<LabelledQuery> queries = List.of(new LabelledQuery("invoice exporter", Set.of("t1")));

    Comparison comparison =
        new ConfigurationComparer(1, queries, 10)
            .compareConfigurations(project, Carryover.builder(), Carryover.builder());

    assertThat(comparison.promptCount()).isEqualTo(1);
    assertThat(comparison.differences()).isEmpty();
    assertThat(comparison.candidate().retrieval().orElseThrow().recall()).isEqualTo(1);
  }

  @Test
  void compareRejectsUnknownRelevantId() {
    ConfigurationComparer comparer =
        ConfigurationComparer.DEFAULT.withQueries(
            List.of(new LabelledQuery("ledger", Set.of("t3", "t9"))));

    assertThatThrownBy(
            () -> comparer.compareConfigurations(project, Carryover.builder(), Carryover.builder()))
        .isInstanceOf(MemoryNotFoundException.class)
        .hasMessageEndingWith(": t9.");
  }

  @Test
  void measureAveragesRecallAndReciprocalRank() {
    String secondHitId =
        project.recall(Query.of("invoice").withIn(Query.In.JOURNAL)).get(1).item().id();
    List<LabelledQuery> queries =
        List.of(
            new LabelledQuery("invoice", Set.of(secondHitId, "absent")),
            new LabelledQuery("kubernetes", Set.of("t1")));

    assertThat(RetrievalMetrics.measure(project, queries, Query.In.JOURNAL, 2))
        .isEqualTo(new RetrievalMetrics(2, 0.25, 0.25));
  }
}
