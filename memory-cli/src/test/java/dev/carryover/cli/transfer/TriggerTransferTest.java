package dev.carryover.cli.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests triggers and edits on their way from one store to another.
class TriggerTransferTest {
  private Sandbox desktop;
  private Sandbox laptop;
  private String id;

  @BeforeEach
  void saveMemory(@TempDir Path tempDirectory) {
    desktop = Sandbox.createInProcess(tempDirectory);
    laptop = desktop.withEnv("CARRYOVER_HOME", desktop.getRoot().resolve("laptop").toString());
    String arguments =
        "remember|Use cents|--always-apply|--keyword|a, b -->|--path|*.{ts,tsx}|--command|git commit";
    desktop.runCommand((Object[]) arguments.split("\\|")).assertSuccess();
    id = desktop.runCommand("list", "--json").getFieldValues("id").getFirst();
  }

  private static List<String> listMemories(Sandbox sandbox) {
    return sandbox
        .runCommand("list", "--json")
        .parseJson()
        .valueStream()
        .map(memory ->
            Stream.of("text", "always_apply", "keywords", "paths", "commands")
                .map(memory::get)
                .toList()
                .toString())
        .toList();
  }

  private String importExport(String export, Object... options) {
    Object[] arguments = Stream.concat(Stream.of("import", "-"), Stream.of(options)).toArray();
    return laptop.withStdin(export).runCommand(arguments).assertSuccess().stdout();
  }

  private String exportProject() {
    return desktop.runCommand("export").assertSuccess().stdout();
  }

  @ParameterizedTest
  @CsvSource({"jsonl,out.jsonl", "markdown,out.md", "markdown,out"})
  void importRestoresTriggersFromEveryExportFormat(String format, String output) {
    desktop.runCommand("export", "--format", format, "--output", output).assertSuccess();
    laptop.runCommand("import", output).assertSuccess();
    assertThat(listMemories(laptop))
        .containsExactly(
            "[\"Use cents\", true, [\"a, b -->\"], [\"*.{ts,tsx}\"], [\"git commit\"]]");
  }

  @Test
  void editClearsOnlySpecifiedTriggers() {
    assertThat(desktop.runCommand("show", id).stdout())
        .contains("always applies", "a, b", "git commit");
    desktop.runCommand("edit", id, "--no-always-apply", "--keyword", "").assertSuccess();
    assertThat(listMemories(desktop))
        .containsExactly("[\"Use cents\", false, [], [\"*.{ts,tsx}\"], [\"git commit\"]]");
    assertThat(desktop.runCommand("list", "--always-apply", "--json").parseJson()).isEmpty();
  }

  @Test
  void importMergesTriggersWhenTextIsStored() {
    importExport(exportProject());
    importExport("{\"text\":\"Use cents\",\"keywords\":[\"c\"],\"paths\":\"db/**\"}");
    assertThat(listMemories(laptop))
        .singleElement()
        .asString()
        .contains("-->\",\"c\"", "tsx}\",\"db/**");
  }

  @Test
  void importAppliesLaterEditsButNotEarlierOnes() {
    String firstExport = exportProject();
    importExport(firstExport);
    for (List<String> command :
        List.of(
            List.of("edit", id, "--text", "Use decimals"),
            List.of("edit", id, "--command", "make"),
            List.of("archive", id),
            List.of("restore", id),
            List.of("remember", "Use fractions", "--replaces", id))) {
      desktop.runCommand(command.toArray()).assertSuccess();
      assertThat(importExport(exportProject(), "--dry-run")).contains("1 updated");
      assertThat(importExport(exportProject())).contains("1 updated");
      assertThat(importExport(firstExport)).doesNotContain("updated");
      assertThat(listMemories(laptop)).as("after %s", command).isEqualTo(listMemories(desktop));
    }
  }

  @Test
  void importRetainsLocalEditInHistoryWhenExportHasLaterEdit() {
    importExport(exportProject());
    laptop.runCommand("edit", id, "--text", "Use floats").assertSuccess();
    desktop.runCommand("edit", id, "--text", "Use decimals").assertSuccess();
    importExport(exportProject());
    assertThat(laptop.runCommand("show", id).stdout())
        .startsWith("Use decimals")
        .contains("Use floats");
  }
}
