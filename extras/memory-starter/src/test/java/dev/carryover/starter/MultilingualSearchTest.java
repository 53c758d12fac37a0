package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ContextRequest;
import dev.carryover.Memory;
import dev.carryover.Query;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultilingualSearchTest extends EngineTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          guardar           | Los precios se guardan en céntimos
          migração          | As migrações só rodam pelo flyway
          déployer          | Nous déployons le vendredi
          Rechnung          | Die Rechnungen werden nachts exportiert
          Fehlermeldung     | Fehlermeldungen immer loggen
          резервная копия   | Резервную копию базы делаем каждую ночь
          миграция flyway   | Миграции запускаются вручную
          uploads           | Nunca llames a UploadClient desde el worker
          estado            | El estado del pedido se guarda en redis
          os                | Não use import os nos scripts que rodam no Windows
          why do workers die| They die on SIGTERM
          請求書            | 請求書は毎晩エクスポートします
          결제              | 결제는 항상 재시도합니다
          """)
  void recallMatchesInflectedFormsAndTechnicalTerms(String query, String text) {
    importFacts(shop, Stream.of(text, "Something else entirely"));
    assertThat(getTexts(shop.recall(query))).containsExactly(text);
    assertThat(Query.of(query).createMatcher().findMatches(text)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Los precios se guardan en céntimos para que no haya errores de redondeo | Cambia el color para que no se vea tan oscuro | Hay errores de redondeo en los precios
          Quando os testes falham é porque o redis não está rodando | Arruma o menu porque ele não abre quando está rolando | Os testes falham sem redis
          Il ne faut pas que les factures soient dans le cache | Il ne faut pas que les boutons soient dans le menu | Mets les factures dans le cache
          Die Rechnungen werden nicht mit dem Export verschickt | Die Farben werden nicht mit dem Thema geladen | Rechnungen fehlen im Export
          Если тесты не проходят, то это потому что нет redis | Если меню не видно, то это потому что нет стиля | Тесты не проходят без redis
          請求書は必ず夜間に出力してください | ボタンの色を変更してください | 請求書の出力が遅い
          결제 오류는 재시도하지 않도록 해야 합니다 | 버튼이 깜빡이지 않도록 해야 합니다 | 결제 오류가 나면 재시도
          """)
  void promptContextIgnoresFunctionWords(
      String text, String unrelatedPrompt, String relatedPrompt) {
    importFacts(shop, Stream.of(text));
    assertThat(shop.contextFor(ContextRequest.PREVIEW, unrelatedPrompt).hits()).isEmpty();
    assertThat(getTexts(shop.contextFor(ContextRequest.PREVIEW, relatedPrompt).hits()))
        .containsExactly(text);
  }

  @Test
  void rememberKeepsBothWhenOnlyForeignFunctionWordsDiffer() {
    shop.remember("Die Migrationen laufen vor dem Deployment");
    shop.remember("Die Migrationen laufen nach dem Deployment");
    assertThat(listLiveTexts(shop)).hasSize(2);
  }

  @Test
  void forgetRemovesStemsFromIndex() throws IOException {
    Memory memory = shop.remember("Миграции запускаются только через flyway").memory();
    assertThat(findFilesContaining("#ru:миграц")).isNotEmpty();
    shop.forget(List.of(memory.id()));
    assertThat(findFilesContaining("#ru:")).isEmpty();
  }
}
