package dev.carryover.springboot;

import dev.carryover.Carryover;
import dev.carryover.MemoryConfigException;
import dev.carryover.Settings;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.Redactor;
import dev.carryover.store.MemoryStore;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;

/// Builds the engine from `properties` and the application's plugin beans.
record CarryoverFactory(CarryoverProperties properties, ApplicationContext context) {
  private static final String SQLITE_STORE = "sqlite";
  private static final String DATASOURCE_STORE = "datasource";

  Carryover createEngine() {
    rejectUnusedOptions();
    Settings settings = properties.toSettings();
    Carryover.Builder builder = Carryover.builder().settings(_ -> settings);
    ClassLoader loader = context.getClassLoader();
    if (loader != null) {
      builder.classLoader(loader);
    }
    context.getBeanProvider(Clock.class).ifUnique(builder::clock);
    addPlugins(builder);
    selectStore(builder);
    context
        .getBeanProvider(CarryoverBuilderCustomizer.class)
        .orderedStream()
        .forEach(customizer -> customizer.customize(builder));
    Carryover engine = builder.build();
    try {
      // SQLite opens its file on first use, so an unusable path would otherwise fail a request.
      engine.isGloballyEnabled();
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private void rejectUnusedOptions() {
    List<String> enabledNames =
        Stream.of(
                List.of(properties.store()),
                properties.extractors(),
                properties.rankers(),
                properties.redactors())
            .flatMap(List::stream)
            .filter(name -> !name.equals(DATASOURCE_STORE))
            .toList();
    for (String name : properties.options().keySet()) {
      if (!enabledNames.contains(name)) {
        throw new MemoryConfigException(
            "carryover.options.%s is not for an enabled plugin. The enabled plugins are %s."
                .formatted(name, enabledNames));
      }
    }
    if (properties.path() != null && !properties.store().equals(SQLITE_STORE)) {
      throw new MemoryConfigException(
          "carryover.path requires carryover.store=sqlite, but that is '%s'."
              .formatted(properties.store()));
    }
  }

  private void addPlugins(Carryover.Builder builder) {
    Map<String, Extractor> extractorBeans = findBeans(Extractor.class);
    Map<String, Ranker> rankerBeans = findBeans(Ranker.class);
    // Without any plugin of a type, the builder would enable its defaults.
    if (properties.extractors().isEmpty() && extractorBeans.isEmpty()) {
      throw new MemoryConfigException(
          "carryover.extractors is empty, and there is no Extractor bean.");
    }
    if (properties.rankers().isEmpty() && rankerBeans.isEmpty()) {
      throw new MemoryConfigException("carryover.rankers is empty, and there is no Ranker bean.");
    }
    properties
        .extractors()
        .forEach(name -> builder.extractor(name, properties.getPluginOptions(name)));
    extractorBeans.forEach(builder::extractor);
    properties.rankers().forEach(name -> builder.ranker(name, properties.getPluginOptions(name)));
    rankerBeans.forEach(builder::ranker);
    properties
        .redactors()
        .forEach(name -> builder.redactor(name, properties.getPluginOptions(name)));
    context.getBeanProvider(Redactor.class).orderedStream().forEach(builder::redactor);
  }

  private <T> Map<String, T> findBeans(Class<T> type) {
    return BeanFactoryUtils.beansOfTypeIncludingAncestors(context, type);
  }

  private void selectStore(Carryover.Builder builder) {
    MemoryStore storeBean = context.getBeanProvider(MemoryStore.class).getIfAvailable();
    if (storeBean != null) {
      builder.store(storeBean);
    } else if (properties.store().equals(DATASOURCE_STORE)) {
      requirePostgresModule();
      builder.store(new DataSourceStoreFactory(properties.datasource(), context).createStore());
    } else {
      builder.store(properties.store(), getStoreOptions());
    }
  }

  private void requirePostgresModule() {
    if (!ClassUtils.isPresent("dev.carryover.postgres.PostgresStore", context.getClassLoader())) {
      throw new MemoryConfigException(
          "carryover.store=datasource requires the dependency dev.carryover:memory-postgres.");
    }
  }

  private Map<String, String> getStoreOptions() {
    Map<String, String> options = new HashMap<>(properties.getPluginOptions(properties.store()));
    if (properties.store().equals(SQLITE_STORE)) {
      String path = properties.path();
      if (path == null || path.isBlank()) {
        throw new MemoryConfigException(
            "No database is configured. Set carryover.path to an SQLite file, or carryover.store to datasource or postgres.");
      }
      if (options.put("path", path) != null) {
        throw new MemoryConfigException(
            "carryover.options.sqlite.path conflicts with carryover.path. Remove it.");
      }
    }
    return options;
  }
}
