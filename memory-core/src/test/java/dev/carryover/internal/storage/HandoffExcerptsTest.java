package dev.carryover.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Turn;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandoffExcerptsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Fix the upload test.\\nTypeError: x is undefined\\n    at run (a.js:1) | Fix the upload test.
          2026-03-01 12:00:01 worker stopped\\nWhy does the worker stop?         | Why does the worker stop?
          Speed up this query\\n```sql\\nselect name from users\\n```            | Speed up this query
          把结账页面迁移到新的地址表单                                             | 把结账页面迁移到新的地址表单
          /release minor                                                         | /release minor
          yes                                                                    | ''
          """)
  void extractRequestReturnsOnlyTheUsersProse(String prompt, String expected) {
    assertThat(HandoffExcerpts.extractRequest(Turn.user("s", prompt.replace("\\n", "\n"))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Moved it. The postcode is still missing.                  | The postcode is still missing.
          Moved it. Next step: drop the table.                      | drop the table.
          ## Next steps\\n1. Tag the release\\n2. Publish it\\nBye. | Tag the release; Publish it
          The import was still failing, so I fixed it.              | ''
          Done. Is the next step to deploy?                         | ''
          Next, the parser reads the header.                        | ''
          """)
  void extractNextStepReturnsOnlyDeclaredRemainingWork(String reply, String expected) {
    assertThat(HandoffExcerpts.extractNextStep(reply.replace("\\n", "\n"))).isEqualTo(expected);
  }
}
