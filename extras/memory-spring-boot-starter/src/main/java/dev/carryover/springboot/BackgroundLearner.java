package dev.carryover.springboot;

import static java.lang.System.Logger.Level.WARNING;

import dev.carryover.Carryover;
import dev.carryover.Journal;
import dev.carryover.MemoryException;
import dev.carryover.Owner;
import dev.carryover.spi.MemoryEvent;
import dev.carryover.spi.MemoryEvent.ProjectKey;
import dev.carryover.spi.MemoryListener;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/// Runs [Journal#learn] on background threads: for a project after each capture, and for all
/// projects of all owners at startup and then periodically. The queues are in the store, so work
/// that is pending at shutdown is resumed by the next scan of any server.
public class BackgroundLearner implements MemoryListener, SmartLifecycle {
  private static final System.Logger LOGGER = System.getLogger("dev.carryover.springboot");
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);
  private static final String DEFAULT_OWNER_ID = "";

  private final Carryover engine;
  private final CarryoverProperties.Learning properties;
  private final Set<ProjectKey> queuedProjects = ConcurrentHashMap.newKeySet();

  /// Null unless running.
  private volatile @Nullable ScheduledExecutorService executor;

  /// Creates a learner that is not yet running.
  public BackgroundLearner(Carryover engine, CarryoverProperties.Learning properties) {
    this.engine = engine;
    this.properties = properties;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // scanAllProjects logs its failures.
  public synchronized void start() {
    if (isRunning()) {
      return;
    }
    ThreadFactory threadFactory =
        Thread.ofPlatform().daemon().name("carryover-learner-", 1).factory();
    // The scan can occupy one thread for a long time.
    ScheduledExecutorService newExecutor =
        Executors.newScheduledThreadPool(properties.threads() + 1, threadFactory);
    queuedProjects.clear();
    executor = newExecutor;
    newExecutor.scheduleWithFixedDelay(
        this::scanAllProjects, 0, properties.scanInterval().toMillis(), TimeUnit.MILLISECONDS);
  }

  /// Interrupts the running extractors, whose turns stay queued, and waits for their threads.
  @Override
  public synchronized void stop() {
    ScheduledExecutorService stoppingExecutor = executor;
    if (stoppingExecutor == null) {
      return;
    }
    executor = null;
    stoppingExecutor.shutdownNow();
    try {
      if (!stoppingExecutor.awaitTermination(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOGGER.log(
            WARNING,
            "Background learning has not stopped within "
                + STOP_TIMEOUT.toSeconds()
                + " seconds. Its turns stay queued.");
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isRunning() {
    return executor != null;
  }

  /// Returns a phase in which the learner starts before the web server, and stops after it.
  @Override
  public int getPhase() {
    return 0;
  }

  @Override
  public void onEvent(MemoryEvent event) {
    ScheduledExecutorService currentExecutor = executor;
    if (currentExecutor == null
        || !(event instanceof MemoryEvent.TurnsCaptured(ProjectKey project, _, int storedTurnCount))
        || storedTurnCount == 0
        || !queuedProjects.add(project)) {
      return;
    }
    try {
      currentExecutor.execute(() -> {
        // A capture during this run queues the project again.
        queuedProjects.remove(project);
        learnProject(project);
      });
    } catch (RejectedExecutionException _) {
      // The learner is stopping, and the turns stay queued in the store.
    }
  }

  private void scanAllProjects() {
    runLoggingFailure(() -> {
      scanOwner(DEFAULT_OWNER_ID);
      engine.listOwners().stream()
          .takeWhile(_ -> !Thread.currentThread().isInterrupted())
          .forEach(this::scanOwner);
    });
  }

  private void scanOwner(String ownerId) {
    getOwner(ownerId).listProjects().stream()
        .takeWhile(_ -> !Thread.currentThread().isInterrupted())
        .forEach(project -> learnProject(new ProjectKey(ownerId, project.id())));
  }

  private void learnProject(ProjectKey key) {
    runLoggingFailure(() ->
        getOwner(key.ownerId())
            .project(key.projectId())
            .journal()
            .learn(Journal.Effort.BACKGROUND));
  }

  private Owner getOwner(String ownerId) {
    return ownerId.equals(DEFAULT_OWNER_ID) ? engine : engine.owner(ownerId);
  }

  /// Only the message of a [MemoryException] is known to contain no stored text.
  private void runLoggingFailure(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      if (isRunning()) {
        LOGGER.log(
            WARNING,
            "Background learning failed, and the next scan retries it: "
                + (e instanceof MemoryException ? e.getMessage() : e.getClass().getName()));
      }
    }
  }
}
