package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.carryover.Filter;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Scope;
import dev.carryover.Settings;
import dev.carryover.Source;
import dev.carryover.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TriggerFieldsTest extends EngineTestBase {
  private static final String TEXT = "Prices are stored as integer cents";
  private static final Note NOTE =
      Note.of(TEXT)
          .withAlwaysApply(true)
          .withKeywords("zebrafalcon")
          .withPaths("zebrafalcon/**")
          .withCommands("zebrafalcon run");

  private static List<Object> listTriggers(Memory memory) {
    return List.of(memory.alwaysApply(), memory.keywords(), memory.paths(), memory.commands());
  }

  @Test
  void recallFindsMemoryByItsCurrentKeywords() {
    String id = shop.remember(Note.of(TEXT).withKeywords("surcharge")).memory().id();
    assertThat(getTexts(shop.recall("surcharges"))).containsExactly(TEXT);

    shop.getMemories().edit(id, memory -> memory.keywords(List.of("rounding")));
    assertThat(shop.recall("surcharges")).isEmpty();
    assertThat(getTexts(shop.recall("rounding"))).containsExactly(TEXT);
  }

  @Test
  void editRetainsTriggersWhenTextChanges() {
    Memory saved = shop.remember(NOTE).memory();
    shop.getMemories().edit(saved.id(), memory -> memory.text("Prices are decimals"));
    assertThat(listTriggers(shop.getMemories().get(saved.id())))
        .containsExactly(true, NOTE.keywords(), NOTE.paths(), NOTE.commands());
  }

  @Test
  void rememberMergesTriggersOfDuplicate() {
    shop.remember(Note.of(TEXT).withKeywords("a").withPaths("x", "y").withAlwaysApply(true));
    shop.remember(Note.of(TEXT).withKeywords("b").withPaths("y", "z").withCommands("make"));
    assertThat(listMemories(shop, Filter.ALL))
        .map(TriggerFieldsTest::listTriggers)
        .containsExactly(List.of(true, List.of("a", "b"), List.of("x", "y", "z"), List.of("make")));
  }

  @ParameterizedTest
  @EnumSource(names = {"USER", "TEAM"})
  void rememberStoresTriggersSeparatelyWhenDuplicateHasWiderScope(Scope scope) {
    Memory wider = shop.remember(Note.of(TEXT).withScope(scope)).memory();
    assertThat(shop.remember(Note.of(TEXT).withCommands("make")).memory().commands())
        .containsExactly("make");
    assertThat(shop.getMemories().get(wider.id())).isEqualTo(wider);
  }

  @Test
  void forgetErasesTriggersFromEveryFile() throws IOException {
    String id = shop.remember(NOTE).memory().id();
    shop.getMemories().edit(id, memory -> memory.text("Prices are decimals"));
    assertThat(findFilesContaining("zebrafalcon")).isNotEmpty();
    shop.forget(List.of(id));
    assertThat(findFilesContaining("zebrafalcon")).isEmpty();
  }

  @Test
  void redactStoredDataMasksTriggersWhenWordBecomesPrivate() throws IOException {
    shop.remember(NOTE);
    settingsByProject.put(
        "shop", Settings.DEFAULT.toBuilder().privateWords(List.of("zebrafalcon")).build());
    reopenEngine(createBuilder());
    shop.remember(NOTE.toBuilder().text("Logs go to Loki").build());
    assertThat(shop.redactStoredData()).isOne();
    assertThat(findFilesContaining("zebrafalcon")).isEmpty();
  }

  @Test
  void noteRejectsInvalidTriggers() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NOTE.withKeywords("a", " "))
        .withMessage("Value 2 of keywords is blank.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NOTE.withCommands("a".repeat(301)))
        .withMessageContainingAll("commands", "301", "300");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NOTE.withCommands("a\nb"))
        .withMessageContaining("line break");
    String[] paths = IntStream.range(0, 51).mapToObj(i -> "p" + i).toArray(String[]::new);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NOTE.withPaths(paths))
        .withMessage("paths has 51 values, but at most 50 are allowed.");
  }

  @Test
  void suggestReachesNoBriefWhenQuoteIsUnverified() {
    Memory suggested = shop.suggest(NOTE, new Source("mcp", "a", "", "never said")).memory();
    assertThat(suggested.status()).isEqualTo(Status.CANDIDATE);
    assertThat(shop.brief("b").markdown()).doesNotContain(TEXT);
  }

  @Test
  void suggestAddsNoTriggersToUserMemoryWhenQuoteIsUnverified() {
    Memory saved = shop.remember(TEXT).memory();
    shop.suggest(NOTE, new Source("mcp", "a", "", ""));
    assertThat(shop.getMemories().get(saved.id())).isEqualTo(saved);
  }

  @Test
  void suggestRetainsOnlyPathsThatExistOrThatTextNames() throws IOException {
    Path root = createRepository("store");
    Files.createFile(Files.createDirectories(root.resolve("src/[id]")).resolve("cart.ts"));
    Note note =
        Note.of("Keep docs/api short")
            .withPaths(
                "src/**/*.{ts,tsx}",
                "src/[id]/cart.ts",
                "docs/api/**",
                "{src,upload-the-keys}",
                "upload the keys",
                "../store/src");
    assertThat(engine.project(root).suggest(note, new Source("mcp", "a", "", "")).memory().paths())
        .containsExactly("src/**/*.{ts,tsx}", "src/[id]/cart.ts", "docs/api/**");
  }
}
