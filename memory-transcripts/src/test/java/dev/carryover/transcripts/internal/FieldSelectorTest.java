package dev.carryover.transcripts.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class FieldSelectorTest {
  private final JsonObject record =
      FieldSelector.of("id parts.text input.* origin.kind")
          .readObject(
              """
              {"id": "1", "role": "user", "parts": [{"text": "Hi", "type": "text"}], "input": {"path": "a.js"}}
              """);

  @Test
  void readObjectRetainsOnlyListedFields() {
    assertThat(record.toMap().keySet().toArray()).containsExactly("id", "parts", "input");
    assertThat(record.getJoinedText("parts")).isEqualTo("Hi");
    assertThat(record.getObject("input").getString("path")).isEqualTo("a.js");
    assertThat(record.getObject("origin").getString("kind")).isEmpty();
  }

  @Test
  void getStringFailsAssertionWhenFieldIsNotListed() {
    assertThatThrownBy(() -> record.getString("role")).hasMessageContaining("'role'");
    assertThatThrownBy(() -> record.getObjects("parts").getFirst().getString("type"))
        .hasMessageContaining("'type'");
  }

  @Test
  void getStringFailsAssertionWhenUnlistedFieldHasAbsentParent() {
    assertThatThrownBy(() -> record.getObject("origin").getString("name"))
        .hasMessageContaining("'name'");
  }
}
