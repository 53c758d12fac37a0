package dev.carryover.cli.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ContextRequest;
import dev.carryover.Filter;
import dev.carryover.Journal;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Origin;
import dev.carryover.ProjectMemory;
import dev.carryover.Scope;
import dev.carryover.Status;
import dev.carryover.Turn;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.FrontMatter;
import dev.carryover.review.Resolution;
import dev.carryover.review.ReviewScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ReviewAndPromoteTest {
  private UserFixture user;

  @BeforeEach
  void createUserFixture(@TempDir Path tempDirectory) {
    user = new UserFixture(Sandbox.createInProcess(tempDirectory));
  }

  @AfterEach
  void closeUserFixture() {
    user.close();
  }

  private String addConfirmedRule(String text, String... paths) {
    return user.addMemory(text, rule -> rule.confirmed(Instant.now(), 2).paths(List.of(paths)));
  }

  private String readProjectFile(String file) throws IOException {
    return Files.readString(user.getSandbox().getWorkingDirectory().resolve(file));
  }

  @Test
  void reviewListsEachFindingTypeAndChangesNothing() {
    String olderId = user.addMemory("Deploy on Tuesdays");
    user.addMemory("Deploy on Fridays", memory -> memory.mark(Mark.RESEMBLES, olderId));
    String duplicatedId = user.addMemory("Squash commits");
    user.addMemory(
        "Squash commits at merge",
        memory -> memory.mark(Mark.RESEMBLES, duplicatedId).time(Instant.EPOCH));
    user.addMemory("Seed with tools/seed.sh", memory -> memory.mark(Mark.MISSING, "tools/seed.sh"));
    user.addMemory("Perhaps tabs", memory -> memory.status(Status.CANDIDATE));
    user.addMemory("Never read .env");
    addConfirmedRule("Use pnpm");
    addConfirmedRule("Validate every request", "src/api/**");
    user.addMemory("A rule said once, just now");
    List<Memory> originalMemories = user.getProjectMemory().getMemories().list(Filter.ALL, 0, 100);

    Map<String, JsonNode> findingsByType = new HashMap<>();
    user.runCommand("review", "--json")
        .parseJson()
        .forEach(finding -> findingsByType.put(finding.get("finding").asString(), finding));

    assertThat(findingsByType).hasSize(7);
    assertThat(findingsByType.get("contradiction").at("/other/id").asString()).isEqualTo(olderId);
    assertThat(findingsByType.get("duplicate").at("/other/id").asString()).isEqualTo(duplicatedId);
    assertThat(findingsByType.get("outgrown").get("reason").asString()).contains("tools/seed.sh");
    assertThat(findingsByType.get("candidate").get("text").asString()).isEqualTo("Perhaps tabs");
    assertThat(findingsByType.get("boundary").at("/permissions/0").asString())
        .isEqualTo("Read(./.env)");
    assertThat(findingsByType.get("convention").get("file").asString()).isEqualTo("CLAUDE.md");
    assertThat(findingsByType.get("path-rule").get("file").asString())
        .isEqualTo(".claude/rules/src-api.md");
    assertThat(user.runCommand("review").assertSuccess().stdout()).contains("7/7", "Read(./.env)");
    assertThat(user.getProjectMemory().getMemories().list(Filter.ALL, 0, 100))
        .isEqualTo(originalMemories);
    assertThat(user.getSandbox().runGit("status", "--porcelain")).isEmpty();
  }

  @Test
  void reviewResolvesOneFindingPerResponseWhenInteractive() throws IOException {
    String olderId = user.addMemory("Deploy on Tuesdays");
    String newerId =
        user.addMemory("Deploy on Fridays", memory -> memory.mark(Mark.RESEMBLES, olderId));
    String staleId =
        user.addMemory("Seed with seed.sh", memory -> memory.mark(Mark.MISSING, "seed.sh"));
    String candidateId = user.addMemory("Perhaps tabs", memory -> memory.status(Status.CANDIDATE));
    addConfirmedRule("Use pnpm");

    user.getSandbox()
        .withTerminalInput("n\n?\na\ne\nIndent with tabs\nc\np\ny\n")
        .runCommand("review")
        .assertSuccess();

    assertThat(user.getMemory(olderId).status()).isEqualTo(Status.ARCHIVED);
    assertThat(user.getMemory(newerId).status()).isEqualTo(Status.ACTIVE);
    assertThat(user.getMemory(staleId).status()).isEqualTo(Status.ARCHIVED);
    assertThat(user.getMemory(candidateId).text()).isEqualTo("Indent with tabs");
    assertThat(readProjectFile("CLAUDE.md")).contains("- Use pnpm");
    assertThat(user.runCommand("review", "--json").parseJson()).isEmpty();
  }

  @Test
  void reviewListsNewAndAgentAuthoredMemoriesAndResolvesThemInBulk() {
    user.getProjectMemory().capture(List.of(Turn.user("s1", "Always use pnpm here, never npm.")));
    user.addMemory("The build needs Node 26", memory -> memory.origin(Origin.AGENT));
    user.addMemory("Fixtures live in testdata", memory -> memory.origin(Origin.AGENT));
    assertThat(user.runCommand("review", "--json").getFieldValues("finding"))
        .containsExactlyInAnyOrder("newly-active", "agent-authored", "agent-authored");

    user.getSandbox().withTerminalInput("c*\ny\n\n").runCommand("review").assertSuccess();

    assertThat(user.runCommand("review", "--json").getFieldValues("finding"))
        .containsExactly("newly-active");
  }

  @Test
  void reviewGroupsByProjectAndListsUserScopeOnce() {
    user.addMemory("Perhaps tabs", memory -> memory.status(Status.CANDIDATE).scope(Scope.USER));
    user.getEngine().project("blog").remember(Note.of("Never read .env").withKind(Kind.PREFERENCE));

    assertThat(user.runCommand("review", "--all-projects").assertSuccess().stdout())
        .containsOnlyOnce("Perhaps tabs")
        .containsSubsequence("Perhaps tabs", "blog: 1 finding", "Never read .env");
  }

  @Test
  void resolutionDoesNotReactivateMemoryThatEarlierPairArchived() {
    String oldestId = user.addMemory("Deploy on Mondays");
    String middleId =
        user.addMemory("Deploy on Tuesdays", memory -> memory.mark(Mark.RESEMBLES, oldestId));
    String newestId =
        user.addMemory("Deploy on Fridays", memory -> memory.mark(Mark.RESEMBLES, middleId));
    ProjectMemory project = user.getProjectMemory();

    Resolution.KEEP_NEWER.apply(
        project.getMemories(),
        Stream.of(newestId, middleId)
            .map(id -> ReviewScanner.scanMemory(project, id).orElseThrow())
            .toList());

    assertThat(user.getMemory(middleId).status()).isEqualTo(Status.ARCHIVED);
  }

  @Test
  void restoreNamesTheReplacementThatItSupersedes() {
    String id = user.addMemory("Deploy on Tuesdays");
    user.getProjectMemory().remember(Note.of("Deploy on Fridays").replacing(id));

    assertThat(user.runCommand("restore", id).assertSuccess().stdout())
        .containsSubsequence("Restored", "Tuesdays", "Superseded", "Fridays");
  }

  @Test
  void reviewOmitsFindingWhenMemoryWasConfirmedOrRetained() throws IOException {
    Path script = user.getSandbox().writeFile("tools/seed.sh", "");
    user.getProjectMemory().remember("The database is seeded by tools/seed.sh");
    Files.delete(script);
    addConfirmedRule("Use pnpm");
    assertThat(user.runCommand("review", "--json").getFieldValues("finding"))
        .containsExactly("outgrown", "convention");
    user.getSandbox().withTerminalInput("c\nm\n").runCommand("review").assertSuccess();
    user.getProjectMemory().journal().learn(Journal.Effort.IMMEDIATE);
    assertThat(user.previewBrief()).contains("Use pnpm");
    assertThat(user.runCommand("review").assertSuccess().stdout()).contains("Nothing to review");
  }

  @Test
  void reviewAndPromoteStripTerminalEscapeSequences() {
    String id = user.addMemory("Never read .env \033]0;title\007\033[2J");
    assertThat(user.runCommand("review").assertSuccess().stdout())
        .contains("Never read")
        .doesNotContain("\033", "\007");
    assertThat(user.runCommand("promote", id, "--dry-run").assertSuccess().stdout())
        .doesNotContain("\033", "\007");
  }

  @Test
  void promoteShowsDiffAndWithholdsRuleOnlyFromAgentThatLoadsIt() throws IOException {
    String id = user.addMemory("Use pnpm for every install");
    user.getSandbox().writeFile("AGENTS.md", "# Shop\n");

    CommandResult declined = user.getSandbox().withTerminalInput("n\n").runCommand("promote", id);
    assertThat(declined.stdout()).contains("+- Use pnpm for every install");
    assertThat(declined.assertFailure()).contains("Nothing was changed");
    assertThat(user.runCommand("promote", id).assertFailure()).contains("--yes");
    assertThat(readProjectFile("AGENTS.md")).isEqualTo("# Shop\n");
    assertThat(user.previewBrief()).contains("pnpm");

    user.runCommand("promote", id, "--yes").assertSuccess();
    assertThat(readProjectFile("AGENTS.md"))
        .isEqualTo("# Shop\n\n## Conventions\n\n- Use pnpm for every install\n");
    ProjectMemory project = user.getProjectMemory();
    assertThat(project.brief(new ContextRequest("", readProjectFile("AGENTS.md"))).hits())
        .isEmpty();
    assertThat(project.brief(ContextRequest.PREVIEW).markdown()).contains("pnpm");

    user.runCommand("promote", id, "--undo").assertSuccess();
    assertThat(user.runCommand("promote", id, "--yes").assertSuccess().stdout())
        .contains("already contains this rule");
  }

  @Test
  void promotePreservesSymbolicLinkAndExistingBytes() throws IOException {
    String head = "\uFEFF# Shop\r\n\r\n## Conventions\r\n\r\n- Tabs  \r\n";
    String tail = "\r\n## Testing\r\nRun it.";
    Path agentsFile = user.getSandbox().writeFile("AGENTS.md", head + tail);
    Path link =
        Files.createSymbolicLink(agentsFile.resolveSibling("CLAUDE.md"), Path.of("AGENTS.md"));

    String id = user.addMemory("Import from @app/ui.\n# Not a heading");
    JsonNode report = user.runCommand("promote", id, "--yes", "--json").parseJson();

    assertThat(report.get("file").asString()).isEqualTo("AGENTS.md");
    assertThat(link).isSymbolicLink();
    assertThat(readProjectFile("AGENTS.md"))
        .isEqualTo(head + "- Import from `@app/ui`.\r\n  \\# Not a heading\r\n" + tail);
  }

  @Test
  void promoteFailsWhenLinkTargetIsOutsideProject() throws IOException {
    Path externalFile =
        user.getSandbox()
            .writeFile(user.getSandbox().getHome().getUserHome().resolve("notes.md"), "mine\n");
    Files.createSymbolicLink(
        user.getSandbox().getWorkingDirectory().resolve("CLAUDE.md"), externalFile);
    assertThat(user.runCommand("promote", user.addMemory("Use pnpm"), "--yes").assertFailure())
        .contains("--to");
    assertThat(externalFile).hasContent("mine");
  }

  @Test
  void promoteWarnsWhenFileExceedsRecommendedLength() {
    user.getSandbox().writeFile("CLAUDE.md", "line\n".repeat(199));
    assertThat(
            user.runCommand("promote", user.addMemory("Use pnpm"), "--dry-run")
                .assertSuccess()
                .stdout())
        .contains("203 lines", "more than 200");
  }

  @Test
  void promoteSelectsFileByPathsAndScope() throws IOException {
    user.runCommand("promote", addConfirmedRule("Validate every request", "src/api/**"), "-y")
        .assertSuccess();
    user.runCommand("promote", addConfirmedRule("Return problem details", "src/api/**"), "-y")
        .assertSuccess();
    FrontMatter file =
        FrontMatter.readFile(
            user.getSandbox().getWorkingDirectory().resolve(".claude/rules/src-api.md"));
    assertThat(file.getList("paths")).containsExactly("src/api/**");
    assertThat(file.body()).isEqualTo("- Validate every request\n- Return problem details");

    user.runCommand(
            "promote", user.addMemory("Answer in French", memory -> memory.scope(Scope.USER)), "-y")
        .assertSuccess();
    assertThat(user.getSandbox().getHome().getUserHome().resolve(".claude/CLAUDE.md"))
        .content()
        .contains("French");
    assertThat(user.getSandbox().getWorkingDirectory().resolve("CLAUDE.md")).doesNotExist();
  }

  @Test
  void briefAndPromotePreserveCodeBlocks() throws IOException {
    String id = user.addMemory("See @docs/db.md, then:\n```sh\n# stop\nnpm i @shop/db\n```");
    assertThat(user.previewBrief()).contains("\n  # stop\n  npm i @shop/db\n");
    user.getSandbox().writeFile("AGENTS.md", "# Shop\r\n");

    user.runCommand("promote", id, "--yes").assertSuccess();

    assertThat(readProjectFile("AGENTS.md"))
        .endsWith(
            "- See `@docs/db.md`, then:\r\n  ```sh\r\n  # stop\r\n  npm i @shop/db\r\n  ```\r\n");
    user.runCommand("promote", id, "--undo").assertSuccess();
    assertThat(user.runCommand("promote", id, "--yes").assertSuccess().stdout())
        .contains("already contains this rule");
  }
}
