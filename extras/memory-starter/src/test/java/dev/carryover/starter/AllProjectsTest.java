package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.carryover.AllProjects;
import dev.carryover.AllProjects.Result;
import dev.carryover.Filter;
import dev.carryover.Hit;
import dev.carryover.Note;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.Scope;
import dev.carryover.Settings;
import dev.carryover.Status;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AllProjectsTest extends EngineTestBase {
  private static final Note USER_NOTE =
      Note.of("Write redis keys in lower case").withScope(Scope.USER);

  @Test
  void recallRanksProjectsAsOneCorpus() {
    List<String> shopTexts =
        List.of(
            "Redis holds carts",
            "Redis runs in Docker",
            "The redis eviction policy is allkeys-lru");
    List<String> apiTexts = List.of("The eviction of tenants is logged", "Tokens expire hourly");
    importFacts(shop, shopTexts.stream());
    importFacts(engine.project("api"), apiTexts.stream());
    Query query = Query.of("redis eviction policy");

    List<Result<Hit>> results = engine.getAllProjects().recall(query);

    ProjectMemory union = engine.project("union");
    importFacts(union, Stream.concat(shopTexts.stream(), apiTexts.stream()));
    assertThat(results.stream().map(result -> result.value().parts().get("keyword")))
        .containsExactlyElementsOf(
            union.recall(query).stream().map(hit -> hit.parts().get("keyword")).toList());
    assertThat(results)
        .extracting(AllProjectsTest::getProjectName)
        .containsExactly("shop", "api", "shop", "shop");
  }

  @Test
  void recallReturnsTurnsOfEachProjectWhenTheirDocsAreEqual() {
    capturePrompt("a", "why is the webhook slow?");
    engine.project("api").capture(List.of(createPrompt("b", "is the webhook signed?")));

    assertThat(engine.getAllProjects().recall(Query.of("webhook")))
        .extracting(AllProjectsTest::getProjectName, result -> result.value().item().text())
        .containsExactlyInAnyOrder(
            tuple("shop", "why is the webhook slow?"), tuple("api", "is the webhook signed?"));
  }

  @Test
  void resultsHaveUserScopeOnceAndOmitDisabledAndIsolatedProjects() {
    for (String name : List.of("shop", "api", "off", "excluded", "isolated")) {
      engine.project(name).remember("Redis serves " + name);
      engine.project(name).capture(List.of(createPrompt(name, "is the login form broken?")));
    }
    shop.remember(USER_NOTE);
    engine.project("off").setEnabled(false);
    settingsByProject.put("excluded", Settings.builder().off(true).build());
    settingsByProject.put("isolated", Settings.builder().isolated(true).build());
    AllProjects all = engine.getAllProjects();
    LocalDate today = LocalDate.now(clock);

    assertThat(all.recall(Query.of("redis")))
        .extracting(AllProjectsTest::getProjectName)
        .containsExactlyInAnyOrder("", "api", "shop");
    assertThat(all.listMemories(Filter.LIVE, 0, 10))
        .extracting(AllProjectsTest::getProjectName)
        .containsExactly("", "api", "shop");
    assertThat(all.listMemories(Filter.LIVE, 1, 1))
        .extracting(AllProjectsTest::getProjectName)
        .containsExactly("api");
    assertThat(all.listSessions(0, 10))
        .extracting(AllProjectsTest::getProjectName)
        .containsExactly("api", "shop");
    assertThat(all.listConversations(today, today))
        .extracting(AllProjectsTest::getProjectName)
        .containsExactly("api", "shop");
    assertThat(all.getStats().memories()).containsEntry(Status.ACTIVE, 3L);
    assertThat(all.getStats().turns()).isEqualTo(2);
  }

  @Test
  void findItemsByIdPrefixReturnsExactlyTheItemsWithThatPrefix() {
    importFacts(shop, IntStream.range(0, 60).mapToObj(index -> "Fact " + index));
    shop.capture(
        IntStream.range(0, 60).mapToObj(index -> createReply("a", "Reply " + index)).toList());
    List<String> ids = new ArrayList<>();
    shop.getMemories().forEach(Filter.ALL, memory -> ids.add(memory.id()));
    shop.journal().forEach(Filter.ALL, entry -> ids.add(entry.id()));

    for (String id : ids) {
      for (String prefix : List.of(id.substring(0, 1), id.substring(0, 2), id, id + "0")) {
        assertThat(engine.findItemsByIdPrefix(prefix, 100))
            .extracting(result -> result.value().id())
            .containsExactlyInAnyOrderElementsOf(
                ids.stream().filter(other -> other.startsWith(prefix)).toList());
      }
    }
    assertThat(engine.findItemsByIdPrefix("%", 100)).isEmpty();
    assertThat(engine.findSessionsByIdPrefix("%", 100)).isEmpty();
  }

  private static String getProjectName(Result<?> result) {
    return result.project().map(Project::name).orElse("");
  }
}
