package dev.carryover.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.carryover.Carryover;
import dev.carryover.Origin;
import dev.carryover.ProjectMemory;
import dev.carryover.team.TeamExchange.ShareResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Uses only the module's public API: two users with separate databases share one directory.
class TeamExchangeTest {
  @TempDir Path directory;

  private Member ann;
  private Member bob;
  private String id;
  private Path file;

  private record Member(
      Carryover engine, ProjectMemory project, Path dataDirectory, TeamExchange exchange) {}

  @BeforeEach
  void shareMemory() throws IOException {
    Path repository = Files.createDirectory(directory.resolve("shop"));
    ann = createMember(directory.resolve("ann"), repository);
    bob = createMember(directory.resolve("bob"), repository);
    id = ann.project().remember("Releases are on Tuesday").memory().id();
    List<ShareResult> results = new ArrayList<>();
    ann.exchange().shareMemories(List.of(id), results::add);
    file = results.getFirst().file().orElseThrow();
  }

  @AfterEach
  void closeEngines() {
    ann.engine().close();
    bob.engine().close();
  }

  private static Member createMember(Path userHome, Path repository) {
    Path dataDirectory = userHome.resolve("data");
    Carryover engine = Carryover.open(dataDirectory.resolve("memory.db"));
    ProjectMemory project = engine.project(repository);
    return new Member(
        engine, project, dataDirectory, TeamExchange.of(engine, project, dataDirectory, userHome));
  }

  @Test
  void sharedMemoryReachesTeammateOnlyWhenAccepted() {
    assertThat(TeamDirectoryStatus.checkProject(bob.project(), bob.dataDirectory(), true))
        .isEqualTo(new TeamDirectoryStatus(1, 0));
    assertThat(bob.project().findItem(id)).isEmpty();

    bob.exchange().compareRemotes(List.of(), changeSet -> changeSet.acceptChanges(_ -> {}));

    assertThat(bob.project().getMemories().get(id).origin()).isEqualTo(Origin.TEAMMATE);
    assertThat(TeamDirectoryStatus.checkProject(bob.project(), bob.dataDirectory(), true))
        .isEqualTo(new TeamDirectoryStatus(0, 0));
  }

  /// Contains the sample in docs/library-modules.md.
  @Test
  void sampleSharesMemoryAndAcceptsApprovedChanges() {
    Carryover engine = bob.engine();
    ProjectMemory project = bob.project();
    Path dataDirectory = bob.dataDirectory();
    Path userHome = directory.resolve("bob");
    String id = project.remember("Money is kept in cents").memory().id();
    Predicate<List<TeamChange>> userApproves = changes -> changes.size() == 1;
    List<Path> filesToCommit = new ArrayList<>();
    List<String> warnings = new ArrayList<>();

    TeamExchange team = TeamExchange.of(engine, project, dataDirectory, userHome);
    team.shareMemories(List.of(id), result -> result.file().ifPresent(filesToCommit::add));
    team.compareRemotes(
        List.of(),
        changeSet -> {
          if (userApproves.test(changeSet.getIncomingChanges())) {
            changeSet.acceptChanges(warnings::add);
          }
          changeSet.sendChanges(/* includeRemovals= */ false);
          warnings.addAll(changeSet.getErrors());
        });

    assertThat(filesToCommit.getFirst()).content().contains("Money is kept in cents");
    assertThat(team.countSharedMemories()).isEqualTo(2);
    assertThat(warnings).isEmpty();
  }

  @Test
  void sendChangesRemovesFileOnlyWhenRemovalsAreIncluded() {
    ann.project().getMemories().archive(id);

    ann.exchange().compareRemotes(List.of(), changeSet -> changeSet.sendChanges(false));
    assertThat(file).exists();

    ann.exchange().compareRemotes(List.of(), changeSet -> changeSet.sendChanges(true));
    assertThat(file).doesNotExist();
  }

  @Test
  void sendChangesPreservesFileWhenItChangedAfterComparison() {
    ann.project().getMemories().edit(id, memory -> memory.text("Releases are on Monday"));
    List<String> errors = new ArrayList<>();

    ann.exchange()
        .compareRemotes(
            List.of(),
            changeSet -> {
              assertThatCode(() -> Files.writeString(file, "Releases are on Thursday"))
                  .doesNotThrowAnyException();
              changeSet.sendChanges(false);
              errors.addAll(changeSet.getErrors());
            });

    assertThat(errors).singleElement().asString().contains("not overwritten");
    assertThat(file).hasContent("Releases are on Thursday");
  }
}
