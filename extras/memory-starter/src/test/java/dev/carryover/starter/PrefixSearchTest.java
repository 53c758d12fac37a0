package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Hit;
import dev.carryover.Query;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefixSearchTest extends EngineTestBase {
  @ParameterizedTest
  @CsvSource({
    "clickh, Events go to clickhouse",
    "typescr, Written in TypeScript",
    "configurat, The configuration is in YAML",
    "runni, Nothing is running",
    "postgresq, We host PostgreSQL",
    "the, Use a dark theme",
    "Мигра, Миграции запускаются вручную"
  })
  void recallMatchesLastWordAsPrefixOnlyWhenRequested(String prefix, String text) {
    importFacts(shop, Stream.of(text, "Click a type"));
    Query query = Query.of(prefix).withPrefixMatching().withLimit(5);

    assertThat(shop.recall(prefix)).isEmpty();
    assertThat(getTexts(shop.recall(query))).containsExactly(text);
    assertThat(query.createMatcher().findMatches(text)).hasSize(1);
  }

  @Test
  void recallCountsCompletionsAsOneWord() {
    importFacts(
        shop, Stream.of("sample samba samsung samurai", "invoice samba", "invoice courier"));
    assertThat(getTexts(shop.recall(Query.of("invoice sam").withPrefixMatching())))
        .startsWith("invoice samba");
  }

  @Test
  void findMatchesDistinguishesDirectHitFromNeighbour() {
    shop.capture(
        List.of(
            createPrompt("a", "The page is blank on Samsung phones"),
            createReply("a", "That browser lacks the API.")));
    Query query = Query.of("Samsu").withPrefixMatching();

    assertThat(shop.recall(query))
        .map(Hit::item)
        .map(item -> query.createMatcher().findMatches(item.text()).size())
        .containsExactly(1, 0);
  }
}
