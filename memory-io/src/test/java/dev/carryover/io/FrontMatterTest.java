package dev.carryover.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FrontMatterTest {
  private static final Path FILE = Path.of("note.md");

  @Test
  void parseDocumentReadsStringsAndAcceptsUnquotedColonsAndHashes() {
    FrontMatter document =
        FrontMatter.parseDocument(
            "\n---\nID: 1e500000\ndescription: Why: see issue #12\ntags: [a, b]\n---\n\nBody\n",
            FILE);
    assertThat(document.findString("id")).contains("1e500000");
    assertThat(document.findString("description")).contains("Why: see issue #12");
    assertThat(document.getList("tags")).containsExactly("a", "b");
    assertThat(document.body()).isEqualTo("Body");
    assertThat(document.bodyLineNumber()).isEqualTo(8);
  }

  @Test
  void formatDocumentRoundTrips() {
    Map<String, Object> fields = Map.of("description", "it's \"a\": #b", "paths", List.of("*.ts"));
    FrontMatter document =
        FrontMatter.parseDocument(FrontMatter.formatDocument(fields, "a\n---\nb"), FILE);
    assertThat(document.fields()).isEqualTo(fields);
    assertThat(document.body()).isEqualTo("a\n---\nb");
  }

  @Test
  void parseDocumentReportsLineOfSyntaxError() {
    assertThatThrownBy(
            () -> FrontMatter.parseDocument("---\nkind: fact\ntags: a: b\n---\nText", FILE))
        .hasMessageStartingWith("note.md, line 3:");
    assertThatThrownBy(() -> FrontMatter.parseDocument("---\nkind: fact\nText", FILE))
        .hasMessageContaining("the closing --- line is missing");
  }

  @Test
  void parseDocumentRejectsDeepNesting() {
    String text = "---\ntags: " + "[".repeat(20_000) + "\n---\nText";
    assertThatThrownBy(() -> FrontMatter.parseDocument(text, FILE))
        .hasMessageContaining("too deeply");
  }
}
