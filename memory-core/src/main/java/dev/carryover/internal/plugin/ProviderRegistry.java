package dev.carryover.internal.plugin;

import dev.carryover.MemoryConfigException;
import dev.carryover.MemoryException;
import dev.carryover.PluginDescriptor;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Options;
import dev.carryover.spi.Provider;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/// The installed providers of one SPI, by name. They are loaded on first use. A provider that
/// cannot be loaded, or whose name is ambiguous, affects only the callers that request it.
public final class ProviderRegistry<T> {
  /// The providers that were loaded, and an error message for each of the others.
  private record LoadResult<T>(List<Provider<T>> providers, List<String> errors) {}

  private final String pluginType;
  private final ClassLoader loader;
  private final Lazy<LoadResult<T>> loadResult;

  public ProviderRegistry(
      String pluginType, Class<? extends Provider<T>> service, ClassLoader loader) {
    this.pluginType = pluginType;
    this.loader = loader;
    loadResult = new Lazy<>(() -> loadProviders(service));
  }

  private LoadResult<T> loadProviders(Class<? extends Provider<T>> service) {
    LoadResult<T> result = new LoadResult<>(new ArrayList<>(), new ArrayList<>());
    Iterator<? extends Provider<T>> providers = ServiceLoader.load(service, loader).iterator();
    Set<String> seenErrors = new HashSet<>();
    while (true) {
      try {
        if (!providers.hasNext()) {
          return result;
        }
        result.providers().add(requireName(providers.next()));
      } catch (ServiceConfigurationError | LinkageError e) {

        // The iterator continues with the next provider, unless it cannot list them at all.
        if (!seenErrors.add(e.toString())) {
          return result;
        }
        result.errors().add(new LoadErrorDescriber(service, loader).describeError(pluginType, e));
      }
    }
  }

  /// Returns `provider`. Every lookup calls its `name()`, so a failure there would affect all
  /// plugins.
  private Provider<T> requireName(Provider<T> provider) {
    try {
      Objects.requireNonNull(provider.name(), "name() returned null");
      return provider;
    } catch (RuntimeException | LinkageError e) {
      throw new ServiceConfigurationError(provider.getClass().getName() + " has no name", e);
    }
  }

  /// Returns a message for each provider that cannot be loaded, and for each unreadable jar.
  public List<String> listLoadErrors() {
    return Stream.concat(
            loadResult.get().errors().stream(),
            LoadErrorDescriber.describeUnreadableJars(loader).stream())
        .distinct()
        .toList();
  }

  /// Returns true if `name` is not installed, and may belong to a provider that cannot be loaded.
  public boolean isUnloadable(String name) {
    return findProviders(name).isEmpty() && !listLoadErrors().isEmpty();
  }

  private List<Provider<T>> findProviders(String name) {
    List<Provider<T>> matches = new ArrayList<>();
    for (Provider<T> provider : loadResult.get().providers()) {
      if (provider.name().equals(name)) {
        matches.add(provider);
      }
    }
    return matches;
  }

  private Provider<T> getProvider(String name) {
    List<Provider<T>> matches = findProviders(name);
    if (matches.isEmpty()) {
      throw new MemoryConfigException(
          "No %s '%s'. Installed: %s. %s"
              .formatted(
                  pluginType,
                  name,
                  listPlugins().stream().map(PluginDescriptor::name).toList(),
                  listLoadErrors().isEmpty()
                      ? "Fix the name or add the jar that provides it."
                      : String.join(" ", listLoadErrors())));
    }
    if (matches.size() > 1) {
      throw new MemoryConfigException(
          "Two %ss are named '%s': %s and %s. Remove the jar of one."
              .formatted(
                  pluginType,
                  name,
                  matches.getFirst().getClass().getName(),
                  matches.getLast().getClass().getName()));
    }
    return matches.getFirst();
  }

  public T createPlugin(String name, Options options) {
    Provider<T> provider = getProvider(name);
    T plugin;
    try {
      plugin = Objects.requireNonNull(provider.create(options));
    } catch (MemoryException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      throw createStartupException(name, e);
    }
    options.rejectUnreadKeys();
    return plugin;
  }

  /// Returns the exception for the plugin `name`, whose creation threw `cause`.
  public MemoryConfigException createStartupException(String name, Throwable cause) {
    return new MemoryConfigException(
        "The %s cannot start (%s). Fix it, or disable it.".formatted(describePlugin(name), cause),
        cause);
  }

  public String describePlugin(String name) {
    return pluginType + " '" + name + "'";
  }

  public List<PluginDescriptor> listPlugins() {
    return loadResult.get().providers().stream()
        .sorted(Comparator.comparing(Provider::name))
        .map(provider ->
            new PluginDescriptor(pluginType, provider.name(), provider.getClass().getName()))
        .toList();
  }
}
