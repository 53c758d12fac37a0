package dev.carryover.cli.commands.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.commands.TestSessions;
import dev.carryover.cli.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests `--all-projects`, id prefixes, the hints after an empty result, and the first screen.
class CrossProjectCommandsTest {
  private Sandbox shop;
  private Sandbox api;
  private Sandbox home;

  @BeforeEach
  void createSandboxes(@TempDir Path directory) {
    shop = Sandbox.createInProcess(directory);
    api = shop.withDirectory(shop.createRepository("api"));
    home = shop.withDirectory(shop.getHome().getUserHome());
  }

  private static String saveMemory(Sandbox sandbox, String text) {
    return sandbox.runCommand("remember", text, "--json").parseJson().path("id").asString();
  }

  private void importMemories(int count) {
    String lines =
        IntStream.range(0, count)
            .mapToObj("{\"text\": \"Shard %s is healthy\"}\n"::formatted)
            .collect(Collectors.joining());
    shop.withStdin(lines).runCommand("import", "-").assertSuccess();
  }

  @Test
  void commandsIncludeAllProjectsOnlyWhenRequested() {
    saveMemory(shop, "Redis holds the carts");
    TestSessions.captureSession(
        api, "s1", "is the redis cluster healthy?", "All three nodes respond.");

    assertThat(
            home.runCommand("recall", "redis", "--all-projects", "--json")
                .parseJson()
                .valueStream())
        .extracting(hit -> hit.path("project").path("name").asString())
        .containsOnly("shop", "api");
    assertThat(home.runCommand("list", "--all-projects").stdout())
        .startsWith("shop")
        .contains("carts");
    assertThat(home.runCommand("journal", "--all-projects").stdout())
        .contains("s1 in api", "three nodes");
    assertThat(home.runCommand("digest", "--all-projects").stdout())
        .contains("- is the redis cluster healthy? → All three nodes respond.");
    assertThat(home.runCommand("stats", "--all-projects").stdout())
        .contains("2 projects", "1 active", "2 turns");
    assertThat(home.runCommand("recall", "carts").stderr())
        .contains("Nothing found", "matches: shop.");
    assertThat(home.runCommand("list").stderr()).contains("matches: shop.");
    assertThat(home.runCommand("journal").stderr()).contains("matches: api.");
    assertThat(shop.runCommand("recall", "redis").stderr()).isEmpty();
    assertThat(home.runCommand("list", "--all-projects", "--project", ".").assertFailure())
        .contains("--project");
  }

  @Test
  void nowOmitsOtherProjectWhenItIsIsolatedOrOff() {
    shop.runCommand("now", "--set", "Merging the carts").assertSuccess();
    api.runCommand("now", "--set", "Rotating the keys").assertSuccess();
    shop.writeFile(".carryover/config.json", "{\"isolated\": true}");
    assertThat(api.runCommand("now").stdout()).contains("keys").doesNotContain("carts");

    api.runCommand("off").assertSuccess();
    assertThat(shop.runCommand("now").stdout()).contains("carts").doesNotContain("keys");
  }

  @Test
  void listKeepsLastIsolationWhenProjectDirectoryIsMissing() throws IOException {
    api.writeFile(".carryover/config.json", "{\"isolated\": true}");
    saveMemory(api, "Keys rotate monthly");
    Path root = api.getWorkingDirectory();
    Path movedRoot = Files.move(root, root.resolveSibling("moved"));
    assertThat(home.runCommand("list", "--all-projects").stdout()).doesNotContain("Keys");

    Files.move(movedRoot, root);
    api.writeFile(".carryover/config.json", "{}");
    api.runCommand("list").assertSuccess();
    Files.move(root, movedRoot);
    assertThat(home.runCommand("list", "--all-projects").stdout()).contains("Keys");
  }

  @Test
  void repositoryCannotEnableAllProjectsForAgent() {
    shop.writeFile(".carryover/config.json", "{\"recall.all_projects\": true}");

    assertThat(shop.runCommand("list").assertFailure())
        .contains("may not set 'recall.all_projects'");
  }

  @Test
  void showFindsPrefixInAnotherProjectUnlessThatIsIsolated() {
    String prefix = saveMemory(shop, "Redis holds the carts").substring(0, 5);

    assertThat(home.runCommand("show", prefix).assertSuccess().stdout()).contains("shop", "carts");
    assertThat(home.runCommand("forget", prefix).assertFailure())
        .contains("--project " + shop.getWorkingDirectory());

    shop.writeFile(".carryover/config.json", "{\"isolated\": true}");
    assertThat(home.runCommand("show", prefix).assertFailure())
        .contains("--project")
        .doesNotContain("carts");
    assertThat(home.runCommand("recall", "carts").stderr()).doesNotContain("shop");
    shop.withTerminalInput("n\n").runCommand("forget", prefix).assertFailure();
    assertThat(shop.runCommand("forget", prefix).assertSuccess().stdout()).contains("carts");
  }

  @Test
  void forgetErasesNothingWhenPrefixIsAmbiguousOrShort() {
    importMemories(33);
    List<String> ids = shop.runCommand("list", "--json").getFieldValues("id");
    List<String> collidingIds =
        ids.stream().collect(Collectors.groupingBy(id -> id.charAt(0))).values().stream()
            .filter(group -> group.size() > 1)
            .findFirst()
            .orElseThrow();

    assertThat(
            shop.runCommand(
                    "forget", ids.getLast(), collidingIds.getFirst().substring(0, 1), "--yes")
                .assertFailure())
        .contains("ambiguous")
        .contains(collidingIds);
    shop.runCommand("forget", ids.getFirst().substring(0, 3)).assertFailure();
    assertThat(shop.runCommand("list", "--json").getFieldValues("id")).isEqualTo(ids);
  }

  @Test
  void sessionIdTakesUniquePrefix() {
    TestSessions.captureSession(shop, "4f1c9a70-aaaa", "first question");
    TestSessions.captureSession(shop, "4f1c2b55-bbbb", "second question");
    TestSessions.captureSession(shop, "run-12", "third question");

    assertThat(home.runCommand("journal", "--session", "4f1c9", "--json").getFieldValues("text"))
        .containsExactly("first question");
    assertThat(shop.runCommand("forget", "--session", "4f1c", "--yes").assertFailure())
        .contains("4f1c9a70-aaaa", "4f1c2b55-bbbb");
    assertThat(shop.runCommand("forget", "--session", "run-1", "--yes").assertFailure())
        .contains("in full");
    shop.runCommand("forget", "--session", "4f1c2", "--yes").assertSuccess();
    assertThat(shop.runCommand("journal", "--json").getFieldValues("text"))
        .containsExactly("first question", "third question");
  }

  @Test
  void listAndJournalPrintOneScreenOnlyOnTerminal() {
    importMemories(45);
    TestSessions.captureSession(
        shop, "s1", IntStream.range(10, 25).mapToObj("ok %s"::formatted).toArray(String[]::new));
    Sandbox terminal = shop.withTerminalInput("");

    assertThat(terminal.runCommand("list").stdout()).hasLineCount(40);
    assertThat(terminal.runCommand("list").stderr()).contains("--limit");
    assertThat(shop.runCommand("list").stdout()).hasLineCount(45);
    assertThat(terminal.runCommand("journal").stdout())
        .contains("ok 15", "ok 24")
        .doesNotContain("ok 14");
    assertThat(terminal.runCommand("journal", "--session", "s1").stdout()).contains("ok 10");
  }

  @Test
  void sentenceThatBeginsWithHyphenIsText() {
    String id = saveMemory(shop, "-h prints the host");
    saveMemory(shop, "--force=true is never safe");
    shop.runCommand("edit", id, "--text", "-Vulkan is the renderer", "--keyword=graphics api")
        .assertSuccess();

    assertThat(shop.runCommand("recall", "-Vulkan graphics", "--json").getFieldValues("text"))
        .containsExactly("-Vulkan is the renderer");
    assertThat(shop.runCommand("list").stdout()).contains("  --force=true is never safe");
    assertThat(shop.runCommand("remember", "--bogus").exitCode()).isEqualTo(2);
  }
}
