package dev.carryover.internal;

import dev.carryover.Carryover;
import dev.carryover.MemoryConfigException;
import dev.carryover.MemoryException;
import dev.carryover.PluginDescriptor;
import dev.carryover.Project;
import dev.carryover.SessionOrigin;
import dev.carryover.Settings;
import dev.carryover.internal.capture.RunningExtractions;
import dev.carryover.internal.plugin.ActivePlugins;
import dev.carryover.internal.plugin.ProviderRegistry;
import dev.carryover.internal.plugin.WeightedRanker;
import dev.carryover.internal.project.RepositoryKeys;
import dev.carryover.internal.search.RankerFailures;
import dev.carryover.internal.util.Diagnostics;
import dev.carryover.internal.util.Lazy;
import dev.carryover.rules.compare.RuleBasedStatementAnalyzer;
import dev.carryover.rules.lesson.LessonDisclosure;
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
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Resolves the configured plugins, creates them and builds the engine.
public final class DefaultBuilder implements Carryover.Builder {
  /// A plugin that is configured as an instance, or by name and options.
  private record PluginSpec<T>(String name, Map<String, String> options, Optional<T> instance) {
    static <T> PluginSpec<T> ofName(String name, Map<String, String> options) {
      return new PluginSpec<>(
          Objects.requireNonNull(name, "name"), Map.copyOf(options), Optional.empty());
    }

    static <T> PluginSpec<T> ofInstance(String name, T instance) {
      return new PluginSpec<>(
          Objects.requireNonNull(name, "name"),
          Map.of(),
          Optional.of(Objects.requireNonNull(instance, "plugin")));
    }
  }

  private static final AtomicLong INSTANCE_COUNTER = new AtomicLong();
  private static final String DEFAULT_REDACTOR = "secrets";
  private static final List<String> DEFAULT_EXTRACTORS = List.of("rules");
  private static final List<String> DEFAULT_RANKERS = List.of("keyword", "decay");

  private @Nullable PluginSpec<MemoryStore> store;
  private final List<PluginSpec<Extractor>> extractors = new ArrayList<>();
  private final List<PluginSpec<Ranker>> rankers = new ArrayList<>();
  private final List<PluginSpec<Ranker>> additionalRankers = new ArrayList<>();
  private final List<PluginSpec<Redactor>> redactors = new ArrayList<>();
  private Function<Project, Settings> settings = _ -> Settings.DEFAULT;
  private @Nullable Clock clock;
  private ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private boolean shortLived;
  private boolean defersSlowExtractors;

  /// Creates a builder with the default configuration.
  public DefaultBuilder() {}

  @Override
  public DefaultBuilder store(String name, Map<String, String> options) {
    store = PluginSpec.ofName(name, options);
    return this;
  }

  @Override
  public DefaultBuilder store(MemoryStore store) {
    this.store = PluginSpec.ofInstance("store", store);
    return this;
  }

  @Override
  public DefaultBuilder extractor(String name, Map<String, String> options) {
    return addSpec(extractors, "extractor", PluginSpec.ofName(name, options));
  }

  @Override
  public DefaultBuilder extractor(String name, Extractor extractor) {
    return addSpec(extractors, "extractor", PluginSpec.ofInstance(name, extractor));
  }

  @Override
  public DefaultBuilder ranker(String name, Map<String, String> options) {
    return addSpec(rankers, "ranker", PluginSpec.ofName(name, options));
  }

  @Override
  public DefaultBuilder ranker(String name, Ranker ranker) {
    return addSpec(rankers, "ranker", PluginSpec.ofInstance(name, ranker));
  }

  @Override
  public DefaultBuilder addRanker(String name, Map<String, String> options) {
    return addSpec(additionalRankers, "ranker", PluginSpec.ofName(name, options));
  }

  @Override
  public DefaultBuilder addRanker(String name, Ranker ranker) {
    return addSpec(additionalRankers, "ranker", PluginSpec.ofInstance(name, ranker));
  }

  @Override
  public DefaultBuilder redactor(String name, Map<String, String> options) {
    return addSpec(redactors, "redactor", PluginSpec.ofName(name, options));
  }

  @Override
  public DefaultBuilder redactor(Redactor redactor) {
    return addSpec(redactors, "redactor", PluginSpec.ofInstance("#" + redactors.size(), redactor));
  }

  @Override
  public DefaultBuilder settings(Function<Project, Settings> settings) {
    this.settings = Objects.requireNonNull(settings, "settings");
    return this;
  }

  @Override
  public DefaultBuilder clock(Clock clock) {
    this.clock = Objects.requireNonNull(clock, "clock");
    return this;
  }

  @Override
  public DefaultBuilder classLoader(ClassLoader loader) {
    this.loader = Objects.requireNonNull(loader, "loader");
    return this;
  }

  @Override
  public DefaultBuilder deferSlowExtractors() {
    defersSlowExtractors = true;
    return this;
  }

  @Override
  public DefaultBuilder shortLived() {
    shortLived = true;
    return this;
  }

  @Override
  public SessionOrigin detectSessionOrigin(Path directory) {
    Objects.requireNonNull(directory, "directory");
    return new SessionOrigin(directory, RepositoryKeys.getIdentityKeys(directory));
  }

  @Override
  public List<PluginDescriptor> listInstalledPlugins() {
    List<PluginDescriptor> plugins = new ArrayList<>();
    createAllRegistries().forEach(registry -> plugins.addAll(registry.listPlugins()));
    return plugins;
  }

  @Override
  public List<String> listPluginLoadErrors() {
    return createAllRegistries().stream()
        .flatMap(registry -> registry.listLoadErrors().stream())
        .distinct()
        .toList();
  }

  private List<ProviderRegistry<?>> createAllRegistries() {
    return List.of(
        createRegistry("store", StoreProvider.class),
        createRegistry("extractor", ExtractorProvider.class),
        createRegistry("ranker", RankerProvider.class),
        createRegistry("redactor", RedactorProvider.class));
  }

  @Override
  public Carryover build() {
    if (store == null) {
      throw new MemoryConfigException(
          "No store is configured. Call store(\"sqlite\", Map.of(\"path\", \"memory.db\")) first.");
    }
    ActivePlugins plugins = createPlugins();
    MemoryStore openedStore = createPlugin(createRegistry("store", StoreProvider.class), store);
    return new DefaultCarryover(
        new EngineServices(
            openedStore,
            plugins,
            clock == null ? new SystemClock() : clock,
            settings,
            new RuleBasedStatementAnalyzer(),
            LessonDisclosure::isPublic,
            new RankerFailures(),
            new RunningExtractions(),
            new CopyOnWriteArrayList<>(),
            defersSlowExtractors,
            INSTANCE_COUNTER.incrementAndGet()));
  }

  /// Returns the added redactors, preceded by `secrets` unless it is among them.
  private List<PluginSpec<Redactor>> listActiveRedactors() {
    List<PluginSpec<Redactor>> active = new ArrayList<>(redactors);
    for (PluginSpec<Redactor> redactor : redactors) {
      if (redactor.name().equals(DEFAULT_REDACTOR)) {
        return active;
      }
    }
    active.addFirst(PluginSpec.ofName(DEFAULT_REDACTOR, Map.of()));
    return active;
  }

  private ActivePlugins createPlugins() {
    List<String> startupErrors = new ArrayList<>();
    List<PluginSpec<Ranker>> rankerSpecs = getSpecsOrDefaults(rankers, DEFAULT_RANKERS);
    boolean hasCustomRanker = false;
    for (PluginSpec<Ranker> spec : additionalRankers) {
      addSpec(rankerSpecs, "ranker", spec);
    }
    for (PluginSpec<Ranker> spec : rankerSpecs) {
      hasCustomRanker |= !isBuiltInRanker(spec);
    }

    ProviderRegistry<Redactor> redactorRegistry =
        createRegistry("redactor", RedactorProvider.class);
    Map<String, Lazy<Redactor>> lazyRedactors =
        createLazyPlugins(redactorRegistry, listActiveRedactors());
    if (!shortLived || hasCustomRanker) {
      initializePlugins(
          redactorRegistry,
          lazyRedactors,
          "is unavailable, so nothing is stored and only the built-in rankers run",
          startupErrors);
    }
    if (!startupErrors.isEmpty()) {
      // A custom ranker must not receive a query that is not redacted.
      rankerSpecs.removeIf(spec -> !isBuiltInRanker(spec));
    }

    ProviderRegistry<Extractor> extractorRegistry =
        createRegistry("extractor", ExtractorProvider.class);
    Map<String, Lazy<Extractor>> lazyExtractors =
        createLazyPlugins(extractorRegistry, getSpecsOrDefaults(extractors, DEFAULT_EXTRACTORS));
    if (!shortLived) {
      initializePlugins(
          extractorRegistry,
          lazyExtractors,
          "is skipped, and its turns stay queued",
          startupErrors);
    }
    return new ActivePlugins(
        createRankers(rankerSpecs, startupErrors), startupErrors, lazyExtractors, lazyRedactors);
  }

  /// Creates each of `plugins`. One that is skipped is added to `startupErrors`, with
  /// `consequence`.
  private <T> void initializePlugins(
      ProviderRegistry<T> registry,
      Map<String, Lazy<T>> plugins,
      String consequence,
      List<String> startupErrors) {
    for (Map.Entry<String, Lazy<T>> plugin : plugins.entrySet()) {
      try {
        plugin.getValue().get();
      } catch (MemoryException e) {
        startupErrors.add(skipPluginOrThrow(registry, plugin.getKey(), consequence, e));
      }
    }
  }

  /// Logs and returns the warning for the plugin `name`, whose creation threw `failure`. Unless
  /// `shortLived`, only a plugin that cannot be loaded is skipped.
  private String skipPluginOrThrow(
      ProviderRegistry<?> registry, String name, String consequence, MemoryException failure) {
    if (!shortLived
        && !registry.isUnloadable(name)
        && !(failure.getCause() instanceof LinkageError)) {
      throw failure;
    }
    String warning =
        "The " + registry.describePlugin(name) + " " + consequence + ". " + failure.getMessage();
    Diagnostics.logWarning(warning);
    return warning;
  }

  private List<WeightedRanker> createRankers(
      List<PluginSpec<Ranker>> specs, List<String> startupErrors) {
    ProviderRegistry<Ranker> registry = createRegistry("ranker", RankerProvider.class);
    List<WeightedRanker> weightedRankers = new ArrayList<>();
    for (PluginSpec<Ranker> spec : specs) {
      try {
        weightedRankers.add(createRanker(registry, spec));
      } catch (MemoryException e) {
        startupErrors.add(skipPluginOrThrow(registry, spec.name(), "is skipped", e));
      }
    }
    return weightedRankers;
  }

  private static boolean isBuiltInRanker(PluginSpec<Ranker> spec) {
    return spec.instance().isEmpty() && DEFAULT_RANKERS.contains(spec.name());
  }

  private WeightedRanker createRanker(ProviderRegistry<Ranker> registry, PluginSpec<Ranker> spec) {
    Options options = new Options(registry.describePlugin(spec.name()), spec.options(), shortLived);
    double configuredWeight = options.getNumber("weight", -1);
    Ranker ranker =
        spec.instance().isPresent()
            ? spec.instance().get()
            : registry.createPlugin(spec.name(), options);
    double weight;
    try {
      weight = configuredWeight < 0 ? ranker.weight() : configuredWeight;
    } catch (RuntimeException | Error e) {
      throw registry.createStartupException(spec.name(), e);
    }

    return new WeightedRanker(spec.name(), ranker, weight, isBuiltInRanker(spec));
  }

  private <T> Map<String, Lazy<T>> createLazyPlugins(
      ProviderRegistry<T> registry, List<PluginSpec<T>> specs) {
    Map<String, Lazy<T>> plugins = new LinkedHashMap<>();
    for (PluginSpec<T> spec : specs) {
      plugins.put(spec.name(), new Lazy<>(() -> createPlugin(registry, spec)));
    }
    return plugins;
  }

  private <T> T createPlugin(ProviderRegistry<T> registry, PluginSpec<T> spec) {
    return spec.instance().isPresent()
        ? spec.instance().get()
        : registry.createPlugin(
            spec.name(),
            new Options(registry.describePlugin(spec.name()), spec.options(), shortLived));
  }

  private static <T> List<PluginSpec<T>> getSpecsOrDefaults(
      List<PluginSpec<T>> configured, List<String> defaults) {
    List<PluginSpec<T>> specs = new ArrayList<>(configured);
    for (String name : configured.isEmpty() ? defaults : List.<String>of()) {
      specs.add(PluginSpec.ofName(name, Map.of()));
    }
    return specs;
  }

  private <T> ProviderRegistry<T> createRegistry(
      String pluginType, Class<? extends Provider<T>> service) {
    return new ProviderRegistry<>(pluginType, service, loader);
  }

  private <T> DefaultBuilder addSpec(
      List<PluginSpec<T>> specs, String pluginType, PluginSpec<T> spec) {
    for (PluginSpec<T> existing : specs) {
      if (existing.name().equals(spec.name())) {
        throw new MemoryConfigException(
            "The " + pluginType + " '" + spec.name() + "' is named twice. Name it once.");
      }
    }
    specs.add(spec);
    return this;
  }
}
