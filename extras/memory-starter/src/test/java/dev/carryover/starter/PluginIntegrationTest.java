package dev.carryover.starter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.ContextRequest;
import dev.carryover.Entry;
import dev.carryover.Item;
import dev.carryover.Journal;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Options;
import dev.carryover.spi.Proposal;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.RankerProvider;
import dev.carryover.spi.Score;
import dev.carryover.spi.Search;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginIntegrationTest extends EngineTestBase {
  /// Has the same name as a default ranker.
  public static final class DuplicateNameProvider implements RankerProvider {
    @Override
    public String name() {
      return "decay";
    }

    @Override
    public Ranker create(Options options) {
      return _ -> Ranker.Ranking.ABSTAIN;
    }
  }

  @Test
  void buildThrowsDescriptiveErrorWhenConfigurationIsInvalid() {
    assertThatThrownBy(() -> createBuilder().ranker("keywrod", Map.of()).build())
        .hasMessageContainingAll("keywrod", "[decay, keyword]", "add the jar");
    assertThatThrownBy(() -> createBuilder().ranker("decay", Map.of("halflife", "3")).build())
        .hasMessageContainingAll("halflife", "half_life_days");
    assertThatThrownBy(() -> createBuilder().ranker("decay", Map.of("weight", "heavy")).build())
        .hasMessageContaining("must be a number");
    assertThatThrownBy(
            () -> createBuilder().redactor("secrets", Map.of()).redactor("secrets", Map.of()))
        .hasMessageContaining("named twice");
    assertThatThrownBy(() -> Carryover.builder().build()).hasMessageContaining("No store");
  }

  public static final class NamelessProvider implements RankerProvider {
    @Override
    public String name() {
      throw new NoClassDefFoundError("com/example/Names");
    }

    @Override
    public Ranker create(Options options) {
      throw new AssertionError();
    }
  }

  @Test
  void buildSucceedsWhenUnusedProvidersAreBroken() throws IOException {
    Path jarRoot = tempDirectory.resolve("jar");
    Files.write(
        Files.createDirectories(jarRoot.resolve("META-INF/services"))
            .resolve(RankerProvider.class.getName()),
        List.of(NamelessProvider.class.getName(), "com.example.Missing"));
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {jarRoot.toUri().toURL()}, getClass().getClassLoader())) {
      reopenEngine(createBuilder().classLoader(loader));

      assertThat(shop.warnings()).isEmpty();
      assertThat(createBuilder().classLoader(loader).listPluginLoadErrors())
          .hasSize(2)
          .allSatisfy(
              error -> assertThat(error).contains("plugin in " + jarRoot + " cannot be loaded"));
    }
  }

  @Test
  void buildReportsBothProvidersWhenNamesCollide() throws IOException {
    Files.writeString(
        Files.createDirectories(tempDirectory.resolve("jar/META-INF/services"))
            .resolve(RankerProvider.class.getName()),
        DuplicateNameProvider.class.getName());
    try (URLClassLoader loader =
        new URLClassLoader(
            new URL[] {tempDirectory.resolve("jar").toUri().toURL()},
            getClass().getClassLoader())) {
      assertThatThrownBy(() -> createBuilder().classLoader(loader).build())
          .hasMessageContainingAll("DecayProvider", "DuplicateNameProvider");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"spy", "keyword"})
  void rankerReceivesRedactedPromptAndQuery(String rankerName) {
    List<String> received = new ArrayList<>();
    reopenEngine(
        createBuilder()
            .ranker(
                rankerName,
                search -> {
                  received.add(search.text() + search.terms() + search.paths());
                  return Ranker.Ranking.ABSTAIN;
                }));
    shop.remember("Couriers bill monthly");
    received.clear();
    String text = "courier password=hunter2 <private>merger/plan.md</private>";
    shop.recall(text);
    int recallCount = received.size();
    shop.contextFor(ContextRequest.of("a"), text);
    assertThat(recallCount).isPositive();
    assertThat(received)
        .hasSizeGreaterThan(recallCount)
        .allSatisfy(
            search -> assertThat(search).contains("courier").doesNotContain("hunter", "merger"));
  }

  @Test
  void secretsRedactorRunsBeforeCustomRedactor() {
    List<String> received = new ArrayList<>();
    reopenEngine(
        createBuilder()
            .redactor(text -> {
              received.add(text);
              return text.replace("CUST-1", "[customer]");
            }));
    assertThat(shop.redactText("CUST-1 password=hunter2"))
        .isEqualTo("[customer] password=[redacted]");
    assertThat(received).containsExactly("CUST-1 password=[redacted]");
  }

  @Test
  void secretsRedactorIsInactiveWhenExplicitlyDisabled() {
    reopenEngine(createBuilder().redactor("secrets", Map.of("enabled", "false")));
    assertThat(shop.redactText("password=hunter2")).isEqualTo("password=hunter2");
    assertThatThrownBy(() -> createBuilder().redactor("secrets", Map.of("enabled", "nope")).build())
        .hasMessageContainingAll("'enabled'", "'nope'");
  }

  @Test
  void recallExcludesRankerWhenItThrows() {
    reopenEngine(
        createBuilder().ranker("keyword", Map.of()).ranker("broken", _ -> (_, _) -> Score.of(2)));
    shop.remember("Couriers bill monthly");
    assertThat(shop.recall("courier"))
        .singleElement()
        .satisfies(hit -> assertThat(hit.parts()).doesNotContainKey("broken"));
  }

  @Test
  void derivedDataIsUpdatedWhenItemsOrVersionChange() {
    Map<Long, String> cachedData = new HashMap<>();
    AtomicReference<String> version = new AtomicReference<>("1");
    AtomicReference<String> position = new AtomicReference<>("");
    reopenEngine(
        createBuilder()
            .ranker(
                "copy",
                new Ranker() {
                  @Override
                  public Ranking rank(Search search) {
                    position.set(
                        search
                            .corpus()
                            .derived(
                                position.get(),
                                cachedData::clear,
                                (doc, data) -> cachedData.put(doc, new String(data, UTF_8))));
                    return Ranking.ABSTAIN;
                  }

                  @Override
                  public Optional<Deriver> deriver() {
                    return Optional.of(
                        new Deriver() {
                          @Override
                          public String version() {
                            return version.get();
                          }

                          @Override
                          public List<byte[]> derive(List<Item> items) {
                            return items.stream()
                                .map(item -> (version.get() + item.text()).getBytes(UTF_8))
                                .toList();
                          }
                        });
                  }
                }));
    Supplier<Collection<String>> derivedData =
        () -> {
          shop.journal().learn(Journal.Effort.BACKGROUND);
          shop.recall("anything");
          return cachedData.values();
        };
    String id = shop.remember("alpha").memory().id();
    assertThat(derivedData.get()).containsExactly("1alpha");
    shop.remember("omega");
    assertThat(derivedData.get()).containsExactlyInAnyOrder("1alpha", "1omega");
    shop.forget(List.of(id));
    assertThat(derivedData.get()).containsExactly("1omega");
    version.set("2");
    assertThat(derivedData.get()).containsExactly("2omega");
  }

  @Test
  void learnPassesEachTurnToSlowExtractorOnceAndNeverInForeground() {
    List<String> extractedTexts = new ArrayList<>();
    reopenEngine(
        createBuilder()
            .extractor(
                "slow",
                new Extractor() {
                  @Override
                  public boolean slow() {
                    return true;
                  }

                  @Override
                  public boolean ready(Backlog backlog) {
                    return backlog.ended();
                  }

                  @Override
                  public int portion(List<Entry> pending) {
                    return 2;
                  }

                  @Override
                  public List<Proposal> extract(Extraction extraction) {
                    // A concurrent worker must skip the locked session.
                    shop.journal().learn(Journal.Effort.IMMEDIATE);
                    extraction.turns().forEach(entry -> extractedTexts.add(entry.text()));
                    return List.of();
                  }
                }));
    Stream.of("one", "two", "three").forEach(text -> capturePrompt("a", text));
    shop.journal().end("a");
    shop.journal().learn(Journal.Effort.FOREGROUND);
    assertThat(extractedTexts).isEmpty();
    shop.journal().learn(Journal.Effort.BACKGROUND);
    assertThat(extractedTexts).containsExactly("one", "two", "three");
  }
}
