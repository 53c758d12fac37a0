package dev.carryover.cli.commands.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.testing.Sandbox;
import dev.carryover.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Searches the raw bytes of all of Carryover's files for erased text and for secrets.
class ErasureIT {
  private Sandbox sandbox;

  @BeforeEach
  void createSandbox(@TempDir Path directory) {
    sandbox = Sandbox.createInstalled(directory);
  }

  private Path writeTranscript(String sessionId, String... texts) {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < texts.length; i++) {
      Map<String, Object> turn =
          Map.of(
              "id",
              "turn" + i,
              "session",
              sessionId,
              "time",
              Instant.now().minusSeconds(60),
              "role",
              i % 2 == 0 ? "user" : "assistant",
              "text",
              texts[i]);
      lines.append(Json.serialize(turn)).append('\n');
    }
    return sandbox.writeFile(sandbox.getRoot().resolve(sessionId + ".jsonl"), lines.toString());
  }

  @Test
  void forgetErasesAllBytesAndBlocksRecaptureAndReimport() {
    Path transcript =
        writeTranscript(
            "s1",
            "Always deploy through zanzibarq, never by hand.",
            "Understood: always deploy through zanzibarq, never by hand.",
            "Where is the uploader?");
    sandbox.runCommand("capture", transcript).assertSuccess();
    String id = sandbox.runCommand("list", "--json").getFieldValues("id").get(0);
    sandbox.runCommand("edit", id, "--text", "Always deploy through quuxley").assertSuccess();
    assertThat(sandbox.runCommand("load").assertSuccess().stdout()).contains("quuxley");
    Path exportFile = sandbox.getRoot().resolve("export.jsonl");
    sandbox.runCommand("export", "--output", exportFile).assertSuccess();
    assertThat(sandbox.findFilesContaining("zanzibarq")).isNotEmpty();

    sandbox.runCommand("forget", id).assertSuccess();
    assertThat(sandbox.findFilesContaining("zanzibarq")).isEmpty();
    assertThat(sandbox.findFilesContaining("quuxley")).isEmpty();

    sandbox
        .runCommand(
            "capture",
            sandbox.writeFile(
                sandbox.getRoot().resolve("copy.jsonl"),
                sandbox.runProgram("cat", transcript).stdout()))
        .assertSuccess();
    sandbox.runCommand("import", exportFile).assertSuccess();
    assertThat(sandbox.findFilesContaining("zanzibarq")).isEmpty();
    assertThat(sandbox.findFilesContaining("quuxley")).isEmpty();
    assertThat(sandbox.runCommand("journal").assertSuccess().stdout())
        .contains("Where is the uploader?");
  }

  @Test
  void forgetErasesAllBytesOfSessionOrProject() {
    sandbox
        .runCommand(
            "capture",
            writeTranscript("s1", "Always use zanzibarq here"),
            writeTranscript("s2", "Always ask quuxley first"))
        .assertSuccess();
    sandbox.runCommand("forget", "--session", "s1", "--yes").assertSuccess();
    assertThat(sandbox.findFilesContaining("zanzibarq")).isEmpty();
    assertThat(sandbox.findFilesContaining("quuxley")).isNotEmpty();
    sandbox.runCommand("forget", "--everything", "--yes").assertSuccess();
    assertThat(sandbox.findFilesContaining("quuxley")).isEmpty();
  }

  @Test
  void commandsStoreNoSecretAndCreateOnlyOwnerAccessibleFiles() throws IOException {
    String secret = "q7Zk".repeat(9);
    String text = "Push with ghp_" + secret;
    sandbox.runGit("remote", "add", "origin", "https://dev:" + secret + "@example.com/shop.git");
    String id =
        sandbox
            .runCommand("remember", text, "--tag", "ghp_" + secret, "--json")
            .parseJson()
            .get("id")
            .asString();
    sandbox.runCommand("edit", id, "--text", text + " today").assertSuccess();
    sandbox.runCommand("now", "--set", text).assertSuccess();
    sandbox.runCommand("capture", writeTranscript("s1", text, text)).assertSuccess();
    sandbox
        .withStdin("{\"text\": \"" + text + " again\"}\n{" + text)
        .runCommand("import", "-")
        .assertSuccess();
    sandbox.withStdin("{\"prompt\": " + text).runCommand("hook", "claude-code").assertSuccess();
    sandbox.runCommand("config", "set", "brief.items", 9).assertSuccess();
    assertThat(ErrorLog.getFile(sandbox.getHome())).isNotEmptyFile();
    assertThat(sandbox.findFilesContaining(secret)).isEmpty();
    assertThat(sandbox.findFilesContaining(secret.toLowerCase(Locale.ROOT))).isEmpty();
    assertThat(sandbox.runCommand("export").assertSuccess().stdout())
        .contains("Push with")
        .doesNotContain(secret);
    try (Stream<Path> files = Files.walk(sandbox.getHome().getDataDirectory())) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .as(file.toString())
            .endsWith("------");
      }
    }
    assertThat(sandbox.runGit("status", "--porcelain")).isEmpty();
  }
}
