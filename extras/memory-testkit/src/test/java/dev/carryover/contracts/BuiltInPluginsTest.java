package dev.carryover.contracts;

import dev.carryover.model.LanguageModel;
import dev.carryover.model.ModelExtractor;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.ExtractorProvider;
import dev.carryover.spi.Options;
import dev.carryover.spi.Provider;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.RankerProvider;
import dev.carryover.spi.Redactor;
import dev.carryover.spi.RedactorProvider;
import dev.carryover.spi.StoreProvider;
import dev.carryover.store.MemoryStore;
import dev.carryover.testkit.ExtractorContract;
import dev.carryover.testkit.MemoryStoreContract;
import dev.carryover.testkit.RankerContract;
import dev.carryover.testkit.RedactorContract;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Nested;

/// Runs the contract suites on the built-in plugins, loaded as the engine loads them.
class BuiltInPluginsTest {
  private static final String USER_RULE = "Always use pnpm here, never npm.";

  @Nested
  class SqliteStoreTests extends MemoryStoreContract {
    @Override
    protected MemoryStore open(Path directory) {
      return createPlugin(
          StoreProvider.class, "sqlite", Map.of("path", directory.resolve("memory.db").toString()));
    }
  }

  @Nested
  class KeywordRankerTests extends RankerContract {
    @Override
    protected Ranker ranker() {
      return createPlugin(RankerProvider.class, "keyword", Map.of());
    }
  }

  @Nested
  class DecayRankerTests extends RankerContract {
    @Override
    protected Ranker ranker() {
      return createPlugin(RankerProvider.class, "decay", Map.of());
    }
  }

  @Nested
  class RulesExtractorTests extends ExtractorContract {
    @Override
    protected Extractor extractor() {
      return createPlugin(ExtractorProvider.class, "rules", Map.of());
    }

    @Override
    protected List<String> examples() {
      return List.of(USER_RULE, "记住：部署前必须先跑一遍冒烟测试");
    }
  }

  @Nested
  class ModelExtractorTests extends ExtractorContract {
    /// The mock model returns a fixed response, which most inputs do not support.
    @Override
    protected Extractor extractor() {
      String response =
          """
          {"memories": [{"from": "u1", "kind": "preference", "text": "%s", "replaces": "m9"}]}
          """
              .formatted(USER_RULE);
      return new ModelExtractor(_ -> LanguageModel.Answer.of(response));
    }

    @Override
    protected List<String> examples() {
      return List.of(USER_RULE);
    }
  }

  @Nested
  class SecretsRedactorTests extends RedactorContract {
    @Override
    protected Redactor redactor() {
      return createPlugin(RedactorProvider.class, "secrets", Map.of());
    }

    @Override
    protected List<String> secrets() {
      return List.of("ghp_" + "a1B2c3D4e5F6".repeat(3), "<private>my salary</private>");
    }
  }

  private static <T> T createPlugin(
      Class<? extends Provider<T>> service, String name, Map<String, String> options) {
    return ServiceLoader.load(service).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.name().equals(name))
        .findFirst()
        .orElseThrow()
        .create(new Options(name, options, false));
  }
}
