package dev.carryover.cli.mcp;

import dev.carryover.Carryover;
import dev.carryover.MemoryException;
import dev.carryover.ProjectMemory;
import dev.carryover.StoreException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.ConfigKey;
import dev.carryover.cli.home.EngineFactory;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.hook.HookHandler;
import dev.carryover.tools.ToolCaller;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The server's state for its single client. The engine is reopened when the configuration file
/// changes, so that a word that the user adds to `redact.words` is redacted from then on.
///
/// Tool calls and relayed hooks arrive on different threads, which hold this object's monitor.
final class ClientConnection implements AutoCloseable {
  /// An engine, its hook handler, and the modification time and size of the configuration file that
  /// it was opened with.
  private record OpenEngine(Carryover engine, HookHandler hooks, String configVersion) {}

  private final CarryoverHome home;
  private final CallerResolver callerResolver;
  private @Nullable OpenEngine openEngine;

  /// Serves the project at `projectDirectory`, or else the project of the calling session.
  ClientConnection(CarryoverHome home, Optional<Path> projectDirectory) {
    this.home = home;
    callerResolver = new CallerResolver(home, projectDirectory);
  }

  /// Sets the `_meta` of the current call.
  void setCallMetadata(Map<?, ?> metadata) {
    callerResolver.setCallMetadata(metadata);
  }

  /// Returns the calling session and its project.
  ///
  /// @throws MemoryException if memory is disabled for the calling session
  ToolCaller resolveCaller() {
    ProjectMemory project = getProjectMemory();
    ToolCaller caller = new ToolCaller(project, "mcp", callerResolver.getSessionId());
    return allowsAllProjects() && !isIsolated(project)
        ? caller.withAllProjects(getOrOpenEngine().engine())
        : caller;
  }

  /// Returns `recall.all_projects`; false if the configuration is invalid, which each call reports.
  boolean allowsAllProjects() {
    try {
      return Config.load(home).getBoolean(ConfigKey.RECALL_ALL_PROJECTS);
    } catch (MemoryException _) {
      return false;
    }
  }

  private boolean isIsolated(ProjectMemory project) {
    Config config = Config.load(home);
    return project
        .getProject()
        .root()
        .map(root -> config.withProjectConfig(home, root))
        .orElse(config)
        .getBoolean(ConfigKey.ISOLATED);
  }

  private ProjectMemory getProjectMemory() {
    Optional<ProjectMemory> project =
        home.isMemoryDisabled() || HookHandler.isExtractorSubprocess(home)
            ? Optional.empty()
            : callerResolver.resolveProject(getOrOpenEngine().engine());
    return project.orElseThrow(
        () -> new MemoryException("The person has switched memory off here. Go on without it."));
  }

  /// Returns the output of the hook command for `payload`. A failure is logged and never reported
  /// to the agent.
  String handleHook(Map<String, Object> payload) {
    try {
      callerResolver.updateFromHookPayload(payload);
      return getOrOpenEngine().hooks().handlePayload(payload);
    } catch (RuntimeException e) {
      ErrorLog.logError(home, "handling a hook", e);
      return "";
    }
  }

  /// Returns the error message for the agent. A store failure or an unexpected exception is also
  /// logged.
  String describeFailure(String toolName, RuntimeException failure) {
    if (failure instanceof StoreException
        || !(failure instanceof MemoryException || failure instanceof IllegalArgumentException)) {
      ErrorLog.logError(home, "running the tool " + toolName, failure);
    }
    return failure instanceof IllegalArgumentException
        ? String.valueOf(failure.getMessage())
        : ErrorLog.describeError(failure);
  }

  private OpenEngine getOrOpenEngine() {
    File configFile = home.getConfigFile().toFile();
    String configVersion = configFile.lastModified() + "/" + configFile.length();
    if (openEngine == null || !openEngine.configVersion().equals(configVersion)) {
      close();
      Carryover engine = buildEngine();
      openEngine = new OpenEngine(engine, HookHandler.createForServer(home, engine), configVersion);
    }
    return openEngine;
  }

  /// If a plugin fails to start, falls back to a short-lived engine, as in a command hook.
  private Carryover buildEngine() {
    Carryover.Builder builder = EngineFactory.createBuilder(home, Config.load(home));
    try {
      return builder.build();
    } catch (MemoryException e) {
      ErrorLog.logError(home, "starting the plugins", e);
      return builder.shortLived().build();
    }
  }

  @Override
  public synchronized void close() {
    OpenEngine previous = openEngine;
    openEngine = null;
    if (previous != null) {
      previous.hooks().close();
      previous.engine().close();
    }
  }
}
