package dev.carryover.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Kind;
import dev.carryover.MemoryException;
import dev.carryover.Triggers;
import dev.carryover.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TeamFileTest {
  private static final String CANONICAL_CONTENT =
      """
      ---
      kind: decision
      date: 2026-03-01
      tags: ["build","ci"]
      paths: ["src/**/*.{ts,tsx}"]
      ---

      Use pnpm.
      """;

  private static SharedMemory parseTeamFile(String text) throws IOException {
    Path file = Files.createTempFile("team", ".md");
    try {
      return TeamFile.readMemory(Files.writeString(file, text));
    } finally {
      Files.delete(file);
    }
  }

  @Test
  void computeHashEqualsBaselineOfFirstReleaseWhenNewFieldsAreAbsent() throws IOException {
    assertThat(parseTeamFile(CANONICAL_CONTENT).computeHash())
        .isEqualTo(
            Sha256.hashToHex(
                "[\"Use pnpm.\",\"decision\",[\"build\",\"ci\"],[\"src/**/*.{ts,tsx}\"],0]"));
  }

  @Test
  void readMemoryReportsLineWhenTriggerIsInvalid() {
    assertThatThrownBy(() -> parseTeamFile("---\ncommands: [\"a\\nb\"]\n---\nText"))
        .hasMessageContainingAll("line 2", "commands", "line break");
    assertThatThrownBy(() -> parseTeamFile("---\nalways_apply: often\n---\nText"))
        .hasMessageContainingAll("line 2", "often");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF\r\n---\r\nKind: Decision \r\ndate: 2026-3-1\r\ntags: build, ci\r\n"
            + "paths: src/**/*.{ts,tsx}\r\n---\r\nUse pnpm.",
        """
        ---
        # why
        kind: 'decision' # sure

        date: 2026-03-01
        tags:
          - build
          - "ci"
        paths: [ 'src/**/*.{ts,tsx}' ]
        ---\s


        Use pnpm.
        """
      })
  void readMemoryAcceptsManuallyWrittenFormatting(String content) throws IOException {
    assertThat(TeamFile.formatMemory(parseTeamFile(content))).isEqualTo(CANONICAL_CONTENT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kind: decision | kind: order    | line 2: No kind 'order'
          kind: decision | pinned: true   | line 2: Expected 'name: value'
          2026-03-01     | 01/03/2026     | line 3: 'date' must have the form
          ci"]           | ci]            | line 4: A quote or a bracket
          kind: decision | date: 2026-1-1 | line 3: The field 'date' occurs twice
          ci"]           | ci"] docs      | line 4: Text follows the closing bracket
          ci"]           | ci" docs]      | line 4: Text follows the closing quote
          Use pnpm.      | <<<<<<< HEAD   | line 8: The file contains a merge conflict
          Use pnpm.      | ' '            | line 7: The text must have 1 to 8000 characters
          """)
  void readMemoryReportsLineAndFixWhenFileIsInvalid(
      String original, String replacement, String expectedMessage) {
    assertThatThrownBy(() -> parseTeamFile(CANONICAL_CONTENT.replace(original, replacement)))
        .isInstanceOf(MemoryException.class)
        .hasMessageContaining(".md, " + expectedMessage);
  }

  @Property(tries = 200, seed = "7")
  void formatAndReadRoundTripPreservesMemory(
      @ForAll @Size(max = 3)
          List<
                  @StringLength(min = 1, max = 8)
                  @Chars({'a', '缓', '"', '\'', '\\', ',', '[', ']', '{', '#', ' ', ':', '\n', '-'})
                  String>
              paths)
      throws IOException {
    List<String> triggers = Triggers.retainValid(paths);
    SharedMemory memory =
        new SharedMemory(
            "---\nkind: fact\n---\n" + String.join("", paths) + ".",
            Kind.LESSON,
            paths,
            triggers,
            triggers,
            triggers,
            true,
            Instant.EPOCH,
            Optional.of(Instant.ofEpochSecond(99)));
    assertThat(parseTeamFile(TeamFile.formatMemory(memory))).isEqualTo(memory);
  }
}
