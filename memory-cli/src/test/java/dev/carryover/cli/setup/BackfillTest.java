package dev.carryover.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.agent.settings.CheckResult;
import dev.carryover.cli.testing.AgentFixtures;
import dev.carryover.cli.testing.CommandResult;
import dev.carryover.cli.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests the first run on a machine that has earlier transcripts and other tools' memory.
class BackfillTest {
  private static final String RULE = "Always use pnpm here, never npm.";

  private Sandbox shop;
  private Sandbox home;

  @BeforeEach
  void createSandboxes(@TempDir Path directory) {
    shop = Sandbox.createInProcess(directory);
    home = shop.withDirectory(shop.getHome().getUserHome());
    System.setProperty("carryover.launcher", "/opt/bin/carryover");
  }

  @AfterEach
  void clearLauncherProperty() {
    System.clearProperty("carryover.launcher");
  }

  private void writeTranscript(String session, Path cwd, String prompt) {
    home.writeFile(
        ".claude/projects/p/" + session + ".jsonl",
        AgentFixtures.createRecord("user", session, cwd, prompt));
  }

  private List<String> listShopTurns() {
    return shop.runCommand("journal", "--json").getFieldValues("text");
  }

  @Test
  void captureSummarizesEachChangedProjectWithProgressOnlyOnTerminal() {
    writeTranscript("a", shop.getWorkingDirectory(), RULE);

    CommandResult result =
        home.withEnv("NO_COLOR", "1")
            .withTerminalInput("")
            .runCommand("capture", "--all")
            .assertSuccess();
    assertThat(result.stdout())
        .contains("shop  1 session, 1 new memory", "Always use pnpm", "Next: `carryover ");
    assertThat(result.stderr()).contains("extracting from project 1 of 1");

    result = home.runCommand("capture", "--all").assertSuccess();
    assertThat(result.stdout()).isEqualTo("Captured 0 new turns from 1 file.\n");
    assertThat(result.stderr()).isEmpty();
  }

  @Test
  void codexSessionOfDeletedWorktreeJoinsProjectOfItsRemote() {
    shop.runGit("remote", "add", "origin", "git@example.com:team/shop.git");
    home.writeFile(
        ".codex/sessions/2026/03/01/rollout-a.jsonl",
        """
        {"timestamp":"2026-03-01T10:00:00Z","type":"session_meta","payload":{"id":"a","cwd":"%s","git":{"repository_url":"https://example.com/team/shop"}}}
        {"timestamp":"2026-03-01T10:00:01Z","type":"event_msg","payload":{"type":"user_message","message":"%s"}}
        """
            .formatted(shop.getRoot().resolve("worktrees/4f1c"), RULE));

    home.runCommand("capture", "--all").assertSuccess();

    assertThat(listShopTurns()).containsExactly(RULE);
  }

  @Test
  void captureMapsEarlierAndNewSessionsButNoExistingCheckout() {
    Path api = shop.createRepository("api");
    writeTranscript("a", shop.getRoot().resolve("worktrees/a/src"), "captured before");
    writeTranscript("b", api, "another repository");
    home.runCommand("capture", "--all").assertSuccess();
    writeTranscript("c", shop.getRoot().resolve("worktrees/c"), "captured after");
    writeTranscript("d", shop.getRoot().resolve("other"), "not matched");
    String mapping = shop.getRoot() + "/{worktrees,repos}/*=.";

    shop.withTerminalInput("n\n").runCommand("capture", "--map", mapping).assertFailure();
    assertThat(listShopTurns()).isEmpty();
    shop.runCommand("capture", "--map", mapping).assertSuccess();

    assertThat(listShopTurns()).containsExactly("captured before", "captured after");
    assertThat(shop.runCommand("projects", "--json").getFieldValues("name"))
        .containsExactly("api", "shop");
    assertThat(shop.runCommand("capture", "--map", "/[=.").assertFailure())
        .contains("not a valid glob");
    assertThat(shop.runCommand("capture", "--map", "/a=missing").assertFailure())
        .contains("existing directory");
    assertThat(shop.runCommand("capture", "--map", "/no-such-path=.").assertFailure())
        .contains("matches no transcript");
  }

  @Test
  void suggestedMergeJoinsProjectsThatAreNamedAfterCheckout() {
    writeTranscript("a", shop.getWorkingDirectory(), "in the checkout");
    writeTranscript("b", shop.getRoot().resolve("shop-fix"), "in a sibling");
    writeTranscript("c", shop.getRoot().resolve("workspaces/shop/paris"), "in a workspace");
    writeTranscript("d", shop.getRoot().resolve("shopping"), "elsewhere");
    assertThat(home.runCommand("capture", "--all").stdout())
        .contains("(missing)", "carryover doctor");

    List<CheckResult> findings = MergeSuggestions.runChecks(home.getHome());

    assertThat(findings).hasSize(1);
    String arguments =
        findings.getFirst().remediation().replaceAll(".*`carryover (.*)`.*", "$1 --yes");
    home.runCommand((Object[]) arguments.split(" ")).assertSuccess();
    assertThat(listShopTurns())
        .containsExactlyInAnyOrder("in the checkout", "in a sibling", "in a workspace");
  }

  @Test
  void initImportsAutoMemoryIntoItsProjectOnlyWhenUserConfirms() {
    String slug = shop.getWorkingDirectory().toString().replaceAll("[^A-Za-z0-9]", "-");
    home.writeFile(
        ".claude/projects/" + slug + "/memory/MEMORY.md", "- Prices are stored as integer cents\n");
    home.writeFile(
        ".claude/projects/-deleted-api/memory/MEMORY.md", "- Tokens expire after one hour\n");
    Path database = home.writeFile(".claude-mem/claude-mem.db", "");

    assertThat(home.runCommand("init").assertSuccess().stdout())
        .contains("memory --project " + shop.getWorkingDirectory(), "carryover import " + database);
    assertThat(home.getHome().getDatabaseFile()).doesNotExist();

    assertThat(home.withTerminalInput("none\ny\nn\n").runCommand("init").assertSuccess().stdout())
        .contains("-deleted-api/memory --project DIR");
    assertThat(shop.runCommand("list", "--json").getFieldValues("text"))
        .containsExactly("Prices are stored as integer cents");
    assertThat(home.runCommand("projects", "--json").getFieldValues("name"))
        .containsExactly("shop");
    assertThat(home.runCommand("init").stdout()).doesNotContain("carryover import");
  }
}
