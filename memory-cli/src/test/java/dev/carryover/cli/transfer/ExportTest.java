package dev.carryover.cli.transfer;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  private Sandbox sandbox;
  private Sandbox otherHome;

  @BeforeEach
  void createSandboxes(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInProcess(tempDirectory);
    otherHome = sandbox.withEnv("CARRYOVER_HOME", sandbox.getRoot().resolve("other").toString());
  }

  @Test
  void exportContainsCurrentProjectOrAllProjectsSeparately() {
    Path apiProject = sandbox.createRepository("api");
    sandbox.runCommand("remember", "Prices are cents").assertSuccess();
    sandbox.runCommand("remember", "Answer in English", "--scope", "user").assertSuccess();
    sandbox.withDirectory(apiProject).runCommand("remember", "The api speaks gRPC").assertSuccess();
    sandbox.withDirectory(apiProject).runCommand("off").assertSuccess();
    assertThat(sandbox.runCommand("export").assertSuccess().stdout())
        .contains("cents", "English")
        .doesNotContain("gRPC");
    String fullExport = sandbox.runCommand("export", "--all").assertSuccess().stdout();
    assertThat(fullExport).containsOnlyOnce("English");
    otherHome
        .withDirectory(sandbox.getRoot())
        .withStdin(fullExport)
        .runCommand("import", "-")
        .assertSuccess();
    assertThat(otherHome.runCommand("list", "--json").getFieldValues("text"))
        .containsExactlyInAnyOrder("Prices are cents", "Answer in English");
    assertThat(otherHome.withDirectory(apiProject).runCommand("list").stdout())
        .contains("gRPC")
        .doesNotContain("cents");
    assertThat(otherHome.runCommand("projects", "--json").getFieldValues("name"))
        .containsExactly("api", "shop");
  }

  @Test
  void importFailsWhenExportIsTruncatedOrHasNewerFormat() {
    sandbox.runCommand("remember", "Prices are cents").assertSuccess();
    String export = sandbox.runCommand("export").assertSuccess().stdout();
    assertThat(
            otherHome
                .withStdin(export.replace("\"format\":2", "\"format\":3"))
                .runCommand("import", "-")
                .assertFailure())
        .contains("Upgrade");
    assertThat(
            otherHome
                .withStdin(export.replace("{\"record\":\"end\"}", ""))
                .runCommand("import", "-")
                .assertFailure())
        .contains("truncated");
    assertThat(otherHome.runCommand("list").stdout()).contains("cents");
  }

  @Test
  void markdownDirectoryRoundTripPreservesIdsAndFields() {
    sandbox
        .runCommand(
            "remember",
            "Use \"pnpm\": never npm # ever\n---\n以后也是",
            "--tag",
            "js",
            "--pin",
            "--path",
            "**/*.ts")
        .assertSuccess();
    sandbox
        .runCommand(
            "remember",
            "See the runbook",
            "--kind",
            "reference",
            "--scope",
            "user",
            "--until",
            "2w")
        .assertSuccess();
    sandbox.runCommand("export", "--format", "markdown", "--output", "out").assertSuccess();
    otherHome.runCommand("import", "out").assertSuccess();
    for (String field :
        List.of("id", "text", "kind", "scope", "time", "pinned", "tags", "paths", "until")) {
      assertThat(otherHome.runCommand("list", "--json").parseJson().findValues(field))
          .isEqualTo(sandbox.runCommand("list", "--json").parseJson().findValues(field));
    }
  }

  @Test
  void markdownFileRoundTripPreservesKinds() {
    sandbox
        .runCommand(
            "remember", "Invoices live in PostgreSQL\n\nReports need joins", "--kind", "decision")
        .assertSuccess();
    sandbox.runCommand("remember", "Add retries", "--kind", "pending").assertSuccess();
    sandbox.runCommand("export", "--output", "page.md").assertSuccess();
    assertThat(sandbox.runCommand("import", "page.md").assertSuccess().stdout())
        .contains("2 already stored");
    otherHome.runCommand("import", "page.md").assertSuccess();
    assertThat(otherHome.runCommand("list", "--json").getFieldValues("kind"))
        .containsExactlyInAnyOrder("decision", "pending");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Port", "端口端口端口端口端口端口端口端口端口端口端口端口端口端口端口端口端口端口端口端口"})
  void exportLimitsIndexToSizeThatClaudeCodeLoads(String words) throws IOException {
    sandbox.runCommand("remember", "The oldest is pinned", "--pin").assertSuccess();
    sandbox
        .withStdin(
            IntStream.range(0, 250)
                .mapToObj(i -> "- " + words + " " + i + "\n")
                .collect(Collectors.joining()))
        .runCommand("import", "-")
        .assertSuccess();
    sandbox.runCommand("export", "--format", "markdown", "--output", "out").assertSuccess();
    Path index = sandbox.getWorkingDirectory().resolve("out/MEMORY.md");
    assertThat(Files.readAllLines(index))
        .hasSizeBetween(100, 200)
        .element(1)
        .asString()
        .contains("pinned");
    assertThat(Files.size(index)).isLessThanOrEqualTo(25_000);
    assertThat(otherHome.runCommand("import", "out").assertSuccess().stdout())
        .contains("251 memories");
  }

  @Test
  void exportDeletesFilesOfErasedMemoriesAndPreservesUnmanagedFiles() {
    String id =
        sandbox
            .runCommand("remember", "Prices are cents", "--json")
            .parseJson()
            .get("id")
            .asString();
    sandbox.runCommand("export", "--format", "markdown", "--output", "out").assertSuccess();
    sandbox.runCommand("forget", id).assertSuccess();
    sandbox.runCommand("export", "--format", "markdown", "--output", "out").assertSuccess();
    assertThat(sandbox.getWorkingDirectory().resolve("out").toFile().list())
        .containsExactly("MEMORY.md");
    Path unmanagedIndex = sandbox.writeFile("theirs/MEMORY.md", "- Mine");
    assertThat(
            sandbox
                .runCommand("export", "--format", "markdown", "--output", "theirs")
                .assertFailure())
        .contains("not from an export");
    assertThat(unmanagedIndex).hasContent("- Mine");
  }

  @Test
  void backupCopiesEntireStoreAndOverwritesNoFile() {
    sandbox.runCommand("remember", "Prices are cents").assertSuccess();
    sandbox.runCommand("backup", "--output", otherHome.getHome().getDatabaseFile()).assertSuccess();
    assertThat(otherHome.runCommand("list").assertSuccess().stdout()).contains("cents");
    assertThat(
            sandbox
                .runCommand("backup", "--output", otherHome.getHome().getDatabaseFile())
                .assertFailure())
        .contains("exists");
    assertThat(sandbox.runCommand("backup").assertSuccess().stdout())
        .isNotEqualTo(sandbox.runCommand("backup").assertSuccess().stdout());
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLAUDE.md", "data.jsonl"})
  void exportPromptsWhenFileIsNotFromPreviousExport(String name) throws IOException {
    sandbox.runCommand("remember", "Prices are cents").assertSuccess();
    Path file = sandbox.writeFile(name, "Written by the user");
    assertThat(sandbox.runCommand("export", "-o", name).assertFailure()).contains(name, "--yes");
    assertThat(sandbox.withTerminalInput("n\n").runCommand("export", "-o", name).assertFailure())
        .contains("Nothing was");
    assertThat(file).hasContent("Written by the user");

    sandbox.withTerminalInput("y\n").runCommand("export", "-o", name).assertSuccess();
    sandbox.runCommand("remember", "Deploys go through Argo").assertSuccess();
    sandbox.runCommand("export", "-o", name).assertSuccess();
    assertThat(file).content().contains("cents", "Argo");
    assertThat(
            sandbox
                .withDirectory(sandbox.createRepository("api"))
                .runCommand("export", "-o", file)
                .assertFailure())
        .contains("--yes");

    Files.writeString(file, Files.readString(file) + "Appended by the user");
    assertThat(sandbox.runCommand("export", "-o", name).assertFailure()).contains("--yes");
    assertThat(file).content().contains("Appended by the user");
  }

  @Test
  void exportPromptsWhenFileInOutputDirectoryWasEdited() throws IOException {
    sandbox.runCommand("remember", "Prices are cents").assertSuccess();
    sandbox.runCommand("export", "--format", "markdown", "-o", "out").assertSuccess();
    Path index = sandbox.getWorkingDirectory().resolve("out/MEMORY.md");
    Files.writeString(index, Files.readString(index) + "- Appended by an agent\n");

    assertThat(sandbox.runCommand("export", "--format", "markdown", "-o", "out").assertFailure())
        .contains("MEMORY.md", "--yes");
    assertThat(index).content().contains("Appended");

    sandbox.runCommand("export", "--format", "markdown", "-o", "out", "--yes").assertSuccess();
    assertThat(index).content().doesNotContain("Appended");
  }

  @Test
  void markdownFileRoundTripPreservesCodeBlocks() {
    String text = "Build with:\n```make\n# compile\nall:\n\tcc a.c\n```";
    sandbox.runCommand("remember", text).assertSuccess();
    sandbox.runCommand("export", "-o", "page.md").assertSuccess();
    otherHome.runCommand("import", "page.md").assertSuccess();
    assertThat(otherHome.runCommand("list", "--json").getFieldValues("text")).containsExactly(text);
  }

  @Test
  void importDisablesProjectWhenItWasDisabledAtExport() {
    Path apiProject = sandbox.createRepository("api");
    sandbox.runCommand("remember", "Prices are cents").assertSuccess();
    sandbox.withDirectory(apiProject).runCommand("remember", "The api speaks gRPC").assertSuccess();
    sandbox.withDirectory(apiProject).runCommand("off").assertSuccess();

    otherHome
        .withDirectory(sandbox.getRoot())
        .withStdin(sandbox.runCommand("export", "--all").assertSuccess().stdout())
        .runCommand("import", "-")
        .assertSuccess();

    assertThat(
            otherHome
                .withDirectory(apiProject)
                .runCommand("remember", "Retries are capped")
                .assertFailure())
        .contains("off");
    otherHome.runCommand("remember", "Retries are capped").assertSuccess();
  }
}
