package dev.carryover.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShellCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          cd app && npm test 2>&1 | tail -5 => cd,app;npm,test;tail,-5
          TZ=UTC sudo -E timeout 30s make check > out.log || true => make,check;true
          git commit -m "a && b; c" => git,commit,-m,a && b; c
          bash -lc 'cargo fmt; cargo test' => cargo,fmt;cargo,test
          (cd a; make) &> log # comment => cd,a;make
          if test -f a; then rm a; fi => test,-f,a;rm,a
          echo $(date | wc -c) done => echo,$(date | wc -c),done
          """)
  void splitReturnsWordsOfEachCommand(String commandLine, String expected) {
    assertThat(
            String.join(
                ";",
                ShellCommand.split(commandLine).stream()
                    .map(command -> String.join(",", command.words()))
                    .toList()))
        .isEqualTo(expected);
  }

  @Test
  void splitSkipsHereDocuments() {
    String commandLine =
        """
        cat > a.sh <<'EOF'
        rm -rf build
        EOF
        git commit -m "$(cat <<'EOF'
        1) Don't "quote"
        EOF
        )" && git push
        """;

    assertThat(ShellCommand.split(commandLine))
        .extracting(ShellCommand::getProgram)
        .containsExactly("cat", "git", "git");
  }

  @Test
  void splitRetainsTextAssignmentsAndPipes() {
    assertThat(ShellCommand.split("CI=1 go test -run 'A B' 2>&1 |\n tail"))
        .containsExactly(
            new ShellCommand(
                "CI=1 go test -run 'A B'",
                List.of("CI=1"),
                List.of("go", "test", "-run", "A B"),
                false),
            new ShellCommand("tail", List.of(), List.of("tail"), true));
  }

  @ParameterizedTest
  @ValueSource(strings = {"make 'a", "make $(a", "make <<", "make \\", "make >", "make $(a <<"})
  void splitAcceptsMalformedInput(String commandLine) {
    assertThat(ShellCommand.split(commandLine))
        .extracting(ShellCommand::getProgram)
        .containsExactly("make");
  }

  @ParameterizedTest
  @CsvSource({
    "git -C app commit -m x, git commit, true",
    "./gradlew test, gradlew, true",
    "git commit-tree, git commit, false",
    "git, git commit, false"
  })
  void startsWithComparesWholeWords(String commandLine, String prefix, boolean expected) {
    ShellCommand command = ShellCommand.split(commandLine).getFirst();

    assertThat(command.startsWith(ShellCommand.split(prefix).getFirst())).isEqualTo(expected);
  }
}
