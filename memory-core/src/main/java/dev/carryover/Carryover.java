package dev.carryover;

import static java.util.Objects.requireNonNull;

import dev.carryover.internal.DefaultBuilder;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.MemoryListener;
import dev.carryover.spi.Ranker;
import dev.carryover.spi.Redactor;
import dev.carryover.store.MemoryStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// The entry point of the library: a long-term memory for agents. Instances are thread-safe, and
/// multiple processes may use one store concurrently.
///
/// ```java
/// try (Carryover memory = Carryover.open(Path.of("memory.db"))) {
///   ProjectMemory shop = memory.project("shop");
///   shop.remember("Integration tests need TZ=UTC");
///   List<Hit> hits = shop.recall("why does the date test fail?");
/// }
/// ```
///
/// An instance is also the default [Owner], which the command line uses. A multi-user server calls
/// [#owner(String)] for each user.
public interface Carryover extends Owner, AutoCloseable {
  /// Opens the SQLite file `database` with the default plugins, creating it if it is missing.
  static Carryover open(Path database) {
    requireNonNull(database, "database");
    return builder().store("sqlite", Map.of("path", database.toString())).build();
  }

  /// Returns a new builder. The store is the only required setting.
  static Builder builder() {
    return new DefaultBuilder();
  }

  /// Returns the data of the user with `id`, isolated from that of all other owners.
  Owner owner(String id);

  /// Returns the sorted ids of the owners that have stored data, for example to resume their
  /// pending extraction after a restart. The default owner, which is this instance, has no id and
  /// is omitted.
  List<String> listOwners();

  /// Passes the later captures, extractions, injections and searches of all owners to `listener`.
  /// Those of other processes are not reported.
  void addListener(MemoryListener listener);

  /// Writes a consistent copy of the entire store to the new file `target`, without blocking other
  /// writers.
  void createBackup(Path target);

  /// Runs a full integrity check of the store, and returns a message for each problem.
  List<String> checkIntegrity();

  /// Returns the kind that a note with `text` and no explicit kind is given.
  Kind classifyKind(String text);

  /// Closes the store and the plugins. A slow extractor's call is interrupted, and its turns stay
  /// queued. A running transaction can still commit. Calls that are waiting for the store, and all
  /// later calls, throw a [StoreException].
  @Override
  void close();

  /// Configures a [Carryover]. Naming any extractor or ranker replaces the defaults of that type
  /// (`rules`; `keyword` and `decay`). Plugins run in the order given. The redactor `secrets` runs
  /// before the added redactors unless it is named among them; only `redactor("secrets",
  /// Map.of("enabled", "false"))` disables it.
  interface Builder {
    /// Selects the store plugin called `name`.
    Builder store(String name, Map<String, String> options);

    /// Uses `store`, which is closed when the [Carryover] is closed.
    Builder store(MemoryStore store);

    /// Adds the extractor plugin called `name`.
    Builder extractor(String name, Map<String, String> options);

    /// Adds `extractor`. Its queue of pending turns is stored under `name`.
    Builder extractor(String name, Extractor extractor);

    /// Adds the ranker plugin called `name`. The option `weight` overrides its default weight.
    Builder ranker(String name, Map<String, String> options);

    /// Adds `ranker`. Its scores are reported, and its derived data is stored, under `name`.
    Builder ranker(String name, Ranker ranker);

    /// Like [#ranker(String, Map)], but retains the default rankers.
    Builder addRanker(String name, Map<String, String> options);

    /// Like [#ranker(String, Ranker)], but retains the default rankers.
    Builder addRanker(String name, Ranker ranker);

    /// Adds the redactor plugin called `name`.
    Builder redactor(String name, Map<String, String> options);

    /// Adds `redactor`.
    Builder redactor(Redactor redactor);

    /// Sets the function that supplies each project's settings. It is called on every project
    /// lookup. For a linked git worktree it is also called for the main worktree, whose privacy
    /// settings then apply too.
    Builder settings(Function<Project, Settings> settings);

    /// Sets the clock. Its time zone determines the day boundaries.
    Builder clock(Clock clock);

    /// Loads plugins from `loader` instead of the thread's context class loader.
    Builder classLoader(ClassLoader loader);

    /// Declares that the process handles one latency-sensitive call and exits, as a hook does.
    /// Plugins then skip slow initialization, and extractors and redactors are created on first
    /// use.
    Builder shortLived();

    /// Declares that the engine captures history. No engine passes its turns to a slow extractor
    /// until they are queued as [ExtractorQueue.Selection#DEFERRED].
    Builder deferSlowExtractors();

    /// Lists the plugins that can be selected by name.
    List<PluginDescriptor> listInstalledPlugins();

    /// Returns a message, with the jar and the reason, for each installed plugin that cannot be
    /// loaded.
    List<String> listPluginLoadErrors();

    /// Returns the origin of a running session that was started in `directory`, with the repository
    /// that contains it now. No store is opened.
    SessionOrigin detectSessionOrigin(Path directory);

    /// Creates the plugins and opens the store. A ranker or an extractor that cannot be loaded is
    /// skipped, and listed by [ProjectMemory#warnings]. So is such a redactor, and no text is
    /// stored.
    ///
    /// @throws MemoryConfigException if a plugin name is unknown or duplicated, or an option is
    ///   misspelt
    Carryover build();
  }
}
