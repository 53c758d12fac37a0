package dev.carryover.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryMatcherTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Why do the workers die in the war room",
        "import os",
        "man page",
        "pour",
        "ls -la /usr/bin && du -sh",
        "MIT or DES",
        "Use `que` and os.path"
      })
  void ofPromptRetainsHomographsWhenTextIsNotForeign(String prompt) {
    assertThat(QueryMatcher.ofPrompt(prompt).getTerms())
        .containsExactlyElementsOf(Analyzer.extractDistinctTerms(prompt));
    assertThat(StemTerms.extractTerms(prompt)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Die Lizenz ist MIT und nicht GPL | lizenz mit gpl
          Não use `os` para os logs        | us os log
          Tambien hay un bug               | bug
          C'est un bug dans l'API          | bug api
          """)
  void ofPromptOmitsFunctionWordsButNotIdentifiers(String prompt, String expectedTerms) {
    assertThat(QueryMatcher.ofPrompt(prompt).getTerms()).containsExactly(expectedTerms.split(" "));
  }

  @Test
  void ofPromptOmitsFunctionWordsWhenEnglishLinesFollow() {
    String prompt =
        "Mira porque hay un error\nThe connection to the server was refused by the peer";
    assertThat(QueryMatcher.ofPrompt(prompt).getTerms())
        .contains("error", "peer")
        .doesNotContain("porqu", "hai", "un");
  }

  @Test
  void ofQueryRetainsFunctionWordsWhenItHasNoOtherTerm() {
    assertThat(QueryMatcher.ofPrompt("que").getTerms()).isEmpty();
    assertThat(QueryMatcher.ofQuery("que", false).getTerms()).containsExactly("que");
  }

  @Test
  void extractTermsReplacesInflectedFormWithQueryTerm() {
    assertThat(QueryMatcher.ofPrompt("миграция").extractTerms("Миграции только через flyway"))
        .containsExactly("миграция", "flywai");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retry the upload | ½ 🎉 Retries of the UploadClient | Retries,UploadClient
          UploadClient     | Call upload_client               | upload,client
          clickhouse       | Use click_house, not click       | click_house
          resume           | A re\u0301sume\u0301 parser      | re\u0301sume\u0301
          缓存             | 把会话缓存放在本地               | 缓存
          """)
  void findMatchesReturnsOffsetsInOriginalText(String query, String text, String expectedWords) {
    assertThat(QueryMatcher.ofQuery(query, false).findMatches(text))
        .map(range -> text.substring(range.start(), range.end()))
        .containsExactly(expectedWords.split(","));
  }

  @Test
  void snippetStartsAtSentenceWithInflectedForm() {
    String text = "Сначала собираем образ и проверяем его. Миграции запускаем вручную.";
    QueryMatcher matcher = QueryMatcher.ofQuery("миграция", false);
    assertThat(Snippets.selectSnippet(text, matcher, 40)).isEqualTo("Миграции запускаем вручную.");
    assertThat(Snippets.extractExcerpt(text, matcher, 40)).isEqualTo("Миграции запускаем вручную.");
  }

  /// Fails if a library upgrade changes the stored terms, which requires an index migration.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Las migraciones que fallan | #es: #es:migracion #es:fall
          As migrações não rodam     | #pt: #pt:migraca #pt:rod
          Nous déployons les images  | #fr: #fr:deploi #fr:imag
          Die Rechnungen sind leer   | #de: #de:rechnung #de:leer
          Копии базы                 | #ru: #ru:коп #ru:баз
          """)
  void stemTermsMatchStoredFormat(String text, String expectedTerms) {
    assertThat(StemTerms.extractTerms(text)).containsExactly(expectedTerms.split(" "));
  }
}
