package dev.carryover.review;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DenyRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Never read .env.                               | Read(./.env)
          Don't open anything in secrets/                | Read(./secrets/**)
          Never edit build.gradle by hand.               | Edit(./build.gradle)
          Do not read or modify `config/prod.yml`        | Read(./config/prod.yml);Edit(./config/prod.yml)
          NEVER touch /etc/hosts                         | Edit(//etc/hosts)
          Never run `git push --force`. It loses work.   | Bash(git push --force *)
          不要读取.env文件                                 | Read(./.env)
          """)
  void deriveRulesConvertsProhibition(String text, String expectedRules) {
    assertThat(DenyRules.deriveRules(text)).containsExactly(expectedRules.split(";"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Never edit generated code.",
        "Read .env whenever you like",
        "Never run `terraform apply` without asking",
        "Don't touch pom.xml unless I say so",
        "Never run the slow tests"
      })
  void deriveRulesReturnsEmptyWhenProhibitionIsConditionalOrVague(String text) {
    assertThat(DenyRules.deriveRules(text)).isEmpty();
  }
}
