package dev.carryover.cli.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.cli.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownRedactionTest {
  private static final String SECRET_VALUE = "Hun" + "ter2xq91";

  private Sandbox sandbox;

  @BeforeEach
  void createSandbox(@TempDir Path tempDirectory) {
    sandbox = Sandbox.createInProcess(tempDirectory);
  }

  private List<String> importTexts(String markdown) {
    sandbox.withStdin(markdown).runCommand("import", "-").assertSuccess();
    return sandbox.runCommand("list", "--all", "--json").getFieldValues("text");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<private>\n\n- Customer is %s\n\n</private>",
        "-----BEGIN RSA PRIV"
            + "ATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIE%s/abc+def\n-----END RSA PRIVATE KEY-----",
        "## Database password\n\n- %s",
        "## Database password\n\n`%s`",
        "## Database password\n```\n%s\n```"
      })
  void importOmitsSecretWhenItsContextIsInAnotherBlock(String section) {
    String markdown = "- Staging is at port 9\n\n" + section + "\n\n# Logs\n\n- Logs go to Loki\n";
    assertThat(importTexts(markdown.replace("%s", SECRET_VALUE)))
        .contains("Staging is at port 9", "Logs go to Loki")
        .noneMatch(text -> text.contains(SECRET_VALUE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Rotate it monthly", "Required", "docs/reset.md"})
  void importPreservesNonSecretTextUnderCredentialHeading(String text) {
    assertThat(importTexts("## Database password\n\n- " + text + "\n"))
        .singleElement()
        .asString()
        .startsWith(text);
  }

  @Test
  void importPreservesParagraphThatStartsWithMask() {
    sandbox.runCommand("config", "add", "redact.words", "Bluefin").assertSuccess();
    assertThat(importTexts("Bluefin: postponed\n")).containsExactly("[redacted]: postponed");
  }

  @Test
  void importReportsOriginalLineNumberAfterPrivateSpan() {
    Path index = sandbox.writeFile("MEMORY.md", "<private>\n\n- a\n\n</private>\n\n- [B](b.md)\n");
    assertThat(sandbox.runCommand("import", index).stderr()).contains("line 7", "removed 4");
  }
}
