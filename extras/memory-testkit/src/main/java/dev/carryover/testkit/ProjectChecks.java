package dev.carryover.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Project;
import dev.carryover.StoreException;
import dev.carryover.spi.Partition;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.Tables;
import dev.carryover.store.TermIndex;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/// Tests the project table, and the isolation of projects and owners.
abstract class ProjectChecks extends StoreChecks {
  /// Pairs of an owner and a project id that an ambiguous key would confuse with ("ann", "shop").
  private static final List<ProjectKey> SIMILAR_PROJECT_KEYS =
      List.of(
          new ProjectKey("bob", PROJECT_ID),
          new ProjectKey("Ann", PROJECT_ID),
          new ProjectKey("", PROJECT_ID),
          new ProjectKey("an", "nshop"),
          new ProjectKey(OWNER, "Shop"),
          new ProjectKey(OWNER, "shop "),
          new ProjectKey(OWNER, "sh%"),
          new ProjectKey(OWNER, ""),
          new ProjectKey(SampleData.SPECIAL_CHARACTERS, SampleData.SPECIAL_CHARACTERS));

  private record ProjectKey(String owner, String projectId) {}

  ProjectChecks(Supplier<MemoryStore> storeFactory) {
    super(storeFactory);
  }

  @Test
  void putProjectPreservesDataWhenNameAndRootChange() {
    writeTables(tables -> ProjectContents.populateTables(tables, PROJECT_ID, "retained"));
    List<Object> originalContents = ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID);
    Project movedProject =
        new Project(
            PROJECT_ID, SampleData.SPECIAL_CHARACTERS, Optional.of(Path.of("/code/my shop")));

    writeTables(tables -> tables.putProject(movedProject));

    assertThat(readTables(Tables::listProjects)).containsExactly(movedProject);
    assertThat(this.<Optional<Project>>readTables(tables -> tables.findProject(PROJECT_ID)))
        .contains(movedProject);
    assertThat(ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID))
        .isEqualTo(originalContents);
  }

  @Test
  void readReturnsNoDataOfOtherOwnerOrProject() {
    List<Object> emptyContents = ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID);

    populateProject(OWNER, PROJECT_ID, "private");

    for (ProjectKey otherKey : SIMILAR_PROJECT_KEYS) {
      assertThat(ProjectContents.readAllTables(getStore(), otherKey.owner(), otherKey.projectId()))
          .as("%s", otherKey)
          .isEqualTo(emptyContents);
      Optional<Project> visibleProject =
          getStore().read(otherKey.owner(), tables -> tables.findProject(otherKey.projectId()));
      assertThat(visibleProject).isEmpty();
    }
    assertThat(getStore().read("bob", Tables::listProjects)).isEmpty();
  }

  @Test
  void writeChangesNoDataOfOtherOwnerOrProject() {
    populateProject(OWNER, PROJECT_ID, "original");
    List<Object> originalContents = ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID);

    for (ProjectKey otherKey : SIMILAR_PROJECT_KEYS) {
      String project = otherKey.projectId();
      populateProject(otherKey.owner(), project, "foreign");
      assertThat(ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID))
          .as("%s wrote", otherKey)
          .isEqualTo(originalContents);
      writeTables(getStore(), otherKey.owner(), tables -> deleteRowByRow(tables, project));
      getStore().log(otherKey.owner(), project).deleteBefore(SampleData.CLOCK.instant());
      writeTables(getStore(), otherKey.owner(), tables -> tables.deleteProject(project));
      assertThat(ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID))
          .as("%s deleted", otherKey)
          .isEqualTo(originalContents);
    }
  }

  @Test
  void listOwnersReturnsEachOwnerThatHasProject() {
    populateProject(OWNER, "blog", "second");
    populateProject("", PROJECT_ID, "default");
    populateProject(SampleData.SPECIAL_CHARACTERS, PROJECT_ID, "special");
    populateProject("bob", PROJECT_ID, "deleted");
    writeTables(getStore(), "bob", tables -> tables.deleteProject(PROJECT_ID));

    assertThat(openAnotherStore().listOwners())
        .containsExactlyInAnyOrder(OWNER, "", SampleData.SPECIAL_CHARACTERS);
  }

  @Test
  void writeThrowsWhenProjectIsUnknown() {
    List<Object> emptyContents = ProjectContents.readAllTables(getStore(), "bob", "other");
    List<Consumer<Tables>> writeActions =
        List.of(
            tables -> ProjectContents.populateTables(tables, "unknown", "private"),
            tables -> tables.getStateTable("unknown").putValue("namespace", "key", "private"),
            tables ->
                tables
                    .getDerivedTable("unknown", Partition.MEMORIES)
                    .putData("ranker", "1", 1, 1, new byte[1]),
            tables ->
                tables
                    .getTermIndex("unknown", Partition.MEMORIES)
                    .addDocuments(List.of(new TermIndex.Document(1, Map.of("term", 1), 1))));

    for (Consumer<Tables> action : writeActions) {
      assertThatThrownBy(() -> writeTables(action)).isInstanceOf(StoreException.class);
    }
    writeTables(tables -> deleteRowByRow(tables, "unknown"));

    assertThat(ProjectContents.readAllTables(getStore(), "bob", "other")).isEqualTo(emptyContents);
  }

  @Test
  void recreatedProjectIsEmpty() {
    List<Object> emptyContents = ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID);
    writeTables(tables -> ProjectContents.populateTables(tables, PROJECT_ID, "deleted"));

    writeTables(tables -> tables.deleteProject(PROJECT_ID));
    assertThat(readTables(Tables::listProjects)).isEmpty();
    writeTables(tables -> tables.putProject(createProject(PROJECT_ID)));

    assertThat(ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID))
        .isEqualTo(emptyContents);
  }

  @Test
  void recreatedProjectHasOnlyNewDataWhenDeletedInSameTransaction() {
    populateProject(OWNER, "reference", "new");
    getStore().log(OWNER, PROJECT_ID).addAll(List.of(createInjection("session-1", "a", 0)));

    writeTables(tables -> {
      ProjectContents.populateTables(tables, PROJECT_ID, "deleted text");
      tables.deleteProject(PROJECT_ID);
      tables.putProject(createProject(PROJECT_ID));
      ProjectContents.populateTables(tables, PROJECT_ID, "new");
    });

    assertThat(ProjectContents.readAllTables(getStore(), OWNER, PROJECT_ID))
        .isEqualTo(ProjectContents.readAllTables(getStore(), OWNER, "reference"));
  }

  private void populateProject(String owner, String project, String text) {
    writeTables(
        getStore(),
        owner,
        tables -> {
          tables.putProject(createProject(project));
          ProjectContents.populateTables(tables, project, text);
        });
    getStore().log(owner, project).addAll(List.of(createInjection("session-1", "a", 0)));
  }

  private static void deleteRowByRow(Tables tables, String project) {
    tables.getMemoryTable(project).deleteByDocs(toDocArray(1));
    tables.getJournalTable(project).deleteByDocs(toDocArray(1));
    tables.getJournalTable(project).deleteSession(1);
    for (Partition partition : Partition.values()) {
      tables
          .getTermIndex(project, partition)
          .removeDocuments(
              List.of(new TermIndex.Document(1, Map.of("term", 1), "foreign".length())));
      tables.getDerivedTable(project, partition).deleteByDocs(toDocArray(1));
    }
    tables
        .getWorkQueue(project)
        .listItems("rules", 1, 1)
        .forEach(tables.getWorkQueue(project)::deleteItem);
    tables.getStateTable(project).deleteValue("namespace", "key");
  }
}
