package dev.carryover.springboot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.Settings;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.Redactor;
import dev.carryover.springai.CarryoverAdvisor;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.test.context.FilteredClassLoader;
import tools.jackson.databind.json.JsonMapper;

class AutoConfigurationTest extends StarterTestBase {
  @Test
  void engineUsesPropertiesAndPluginBeans() {
    List<String> queries = new CopyOnWriteArrayList<>();
    Ranker ranker =
        search -> {
          queries.add(search.text());
          return Ranker.Ranking.ABSTAIN;
        };
    createRunner()
        .withPropertyValues(
            "carryover.private-words=Falcon",
            "carryover.budget.brief-items=1",
            "carryover.options.decay.half_life_days=7")
        .withBean("recording", Ranker.class, () -> ranker)
        .withBean("silent", Extractor.class, () -> _ -> List.of())
        .withBean(Redactor.class, () -> text -> text.replace("Osprey", "[name]"))
        .withBean(
            CarryoverBuilderCustomizer.class,
            () -> builder -> builder.extractor("added", _ -> List.of()))
        .run(context -> {
          ProjectMemory shop = context.getBean(Carryover.class).project("shop");
          shop.remember("Falcon and Osprey deploy on Fridays");
          shop.remember("Integration tests need TZ=UTC");

          assertThat(shop.recall("deploy").getFirst().item().text())
              .contains("Fridays")
              .doesNotContain("Falcon", "Osprey");
          assertThat(queries).contains("deploy");
          assertThat(shop.brief("monday").hits()).hasSize(1);
          assertThat(shop.getStats().extractors().keySet())
              .containsExactly("rules", "silent", "added");
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          carryover.budget.breif-items=3           | [carryover.budget.breif-items] were left unbound
          carryover.keep-days=-1                   | carryover.keep-days must be >= 0, but was -1
          carryover.learning.threads=0             | carryover.learning.threads must be >= 1, but was 0
          carryover.learning.scan-interval=0       | scan-interval must be positive
          carryover.private-patterns=(a            | must contain regular expressions, but has '(a'
          carryover.rankers=keywrod                | No ranker 'keywrod'
          carryover.extractors=                    | carryover.extractors is empty
          carryover.options.decay.halflife=3       | has no option 'halflife'
          carryover.options.decai.half_life_days=3 | carryover.options.decai is not for an enabled plugin
          carryover.path=                          | No database is configured
          carryover.store=datasource               | carryover.path requires carryover.store=sqlite
          """)
  void startupFailsWhenPropertyIsInvalid(String property, String expectedMessage) {
    assertStartupFails(createRunner().withPropertyValues(property), expectedMessage);
  }

  @Test
  void metadataDescribesEveryProperty() throws IOException {
    URL classesDirectory =
        CarryoverProperties.class.getProtectionDomain().getCodeSource().getLocation();
    Path metadataFile =
        Path.of(URI.create(classesDirectory + "META-INF/spring-configuration-metadata.json"));

    assertThat(
            JsonMapper.shared().readTree(Files.readString(metadataFile)).get("properties").values())
        .isNotEmpty()
        .allMatch(property -> property.has("description"));
  }

  @Test
  void startupFailsWhenDatabaseIsUnusable() throws IOException {
    Files.writeString(getDatabasePath(), "This file is not an SQLite database.".repeat(10));

    createRunner()
        .run(context -> assertThat(context).getFailure().hasMessageContaining("is corrupt"));
  }

  @Test
  void engineStartsWithDefaultSettingsWhenOptionalLibrariesAreMissing() {
    createRunner()
        .withClassLoader(
            new FilteredClassLoader(
                "io.micrometer", "org.springframework.boot.health", "org.springframework.ai"))
        .run(context -> {
          assertThat(context)
              .hasSingleBean(Carryover.class)
              .doesNotHaveBean("carryoverMetrics")
              .doesNotHaveBean("carryoverHealthIndicator")
              .doesNotHaveBean("carryoverAdvisor");
          assertThat(context.getBean(CarryoverProperties.class).toSettings())
              .isEqualTo(Settings.DEFAULT);
        });
  }

  @Test
  void applicationBeansReplaceAutoConfiguredBeans() {
    createRunnerWithoutStore()
        .withBean("engine", Carryover.class, () -> Carryover.open(getDatabasePath()))
        .withBean("metrics", CarryoverMetrics.class)
        .withBean(
            "carryoverHealthIndicator", HealthIndicator.class, () -> () -> Health.unknown().build())
        .withBean(
            "advisor",
            CarryoverAdvisor.class,
            () ->
                CarryoverAdvisor.perRequest(_ -> {
                  throw new AssertionError();
                }))
        .run(context -> {
          assertThat(context)
              .hasSingleBean(Carryover.class)
              .hasSingleBean(CarryoverMetrics.class)
              .hasSingleBean(CarryoverAdvisor.class)
              .doesNotHaveBean(CarryoverHealthIndicator.class);
          ProjectMemory shop = context.getBean(Carryover.class).project("shop");
          appendRule(shop);
          waitUntilLearned(shop);
        });
  }
}
