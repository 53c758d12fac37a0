package dev.carryover.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurableWordingTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"Fix it, always use pnpm", "We don't mock the database", "以后日志用英文", "Remember"})
  void occursInReturnsTrueWhenPromptStatesRule(String prompt) {
    assertThat(DurableWording.occursIn(prompt)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Fix the build", "The page never loads", "It is unremembered", ""})
  void occursInReturnsFalseWhenPromptIsTask(String prompt) {
    assertThat(DurableWording.occursIn(prompt)).isFalse();
  }
}
