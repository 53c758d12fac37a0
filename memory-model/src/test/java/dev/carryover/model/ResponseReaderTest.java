package dev.carryover.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.spi.BatchRejectedException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// In each response, `'` stands for `"`, and `RESULT` for a result with one memory.
class ResponseReaderTest {
  private static final String RESULT =
      "{'memories':[{'text':'Qwen omits <think> but not </think>'}]}";

  private static String formatResponse(String template) {
    return template.replace("RESULT", RESULT).replace('\'', '"');
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RESULT",
        "Here {it} is:\n```json\nRESULT\n```",
        "<think>{hm}</think>RESULT",
        "I could say {'memories':[]}, or {'memories':[{'text':'draft'}]}</think>RESULT",
        "The form is {'memories':[...]}. RESULT",
        "RESULT Otherwise I would return {'memories':[]}.",
        "{'result': RESULT}",
        "{'memories':[{'text':'Qwen omits <think> but not </think>',}, // one\n]}"
      })
  void readResultFindsResultAmongOtherText(String template) {
    assertThat(
            ResponseReader.readResult(formatResponse(template)).at("/memories/0/text").asString())
        .isEqualTo("Qwen omits <think> but not </think>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Please run /login",
        "{'facts':[]}",
        "{'memories':[{'text':",
        "<think>Perhaps {'memories':[]}",
        "Perhaps {'memories':[]}</think>No JSON.",
        "Not {'memories':[]} but {'memories':[{'text':'trunc"
      })
  void readResultThrowsWhenResultIsMissingOrIncomplete(String template) {
    assertThatThrownBy(() -> ResponseReader.readResult(formatResponse(template)))
        .isInstanceOf(BatchRejectedException.class);
  }
}
