package dev.carryover.internal;

import dev.carryover.ErasureTarget;
import dev.carryover.ExtractorQueue;
import dev.carryover.MemoryConfigException;
import dev.carryover.Project;
import dev.carryover.internal.capture.DefaultExtractorQueue;
import dev.carryover.internal.capture.ExtractionRunner;
import dev.carryover.internal.capture.TurnAppender;
import dev.carryover.internal.erase.ErasureTransaction;
import dev.carryover.internal.erase.ItemEraser;
import dev.carryover.internal.erase.ProjectEraser;
import dev.carryover.internal.inject.BriefBuilder;
import dev.carryover.internal.inject.DigestSummarizer;
import dev.carryover.internal.inject.FailureLessonFinder;
import dev.carryover.internal.inject.InjectionHistory;
import dev.carryover.internal.inject.PromptContextSelector;
import dev.carryover.internal.inject.SharedLessonFinder;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.ProjectContextFactory;
import dev.carryover.internal.project.ProjectSwitches;
import dev.carryover.internal.reconcile.NoteWriter;
import dev.carryover.internal.search.DerivedDataUpdater;
import dev.carryover.internal.search.RankerWarnings;
import dev.carryover.internal.search.RankingPipelineFactory;
import dev.carryover.internal.search.Searcher;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.transfer.ProjectMerger;
import dev.carryover.internal.util.EventPublisher;
import dev.carryover.internal.util.Lazy;
import dev.carryover.spi.Extractor;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The composition root of one project: it creates each engine class with its collaborators, on
/// demand, so that a cold hook loads only what it uses. Only the facades in this package use it.
final class ProjectComponents {
  private final EngineServices services;
  private final String ownerId;
  private final ProjectContextFactory contextFactory;
  private final ProjectContext context;
  private final ProjectStore store;
  private final TextSanitizer sanitizer;
  private final EventPublisher events;

  /// A key that is unique to the engine instance, the owner and the project.
  private final String projectKey;

  ProjectComponents(
      EngineServices services,
      String ownerId,
      ProjectContextFactory contextFactory,
      ProjectContext context) {
    this.services = services;
    this.ownerId = ownerId;
    this.contextFactory = contextFactory;
    this.context = context;
    store =
        new ProjectStore(
            services.store(),
            ownerId,
            context.getProject(),
            services.clock(),
            context::registerProject);
    sanitizer = new TextSanitizer(services.plugins(), context.getSettings());
    events = new EventPublisher(services.listeners(), ownerId, context.getProjectId());
    projectKey =
        services.instanceId()
            + "/"
            + ownerId.length()
            + "/"
            + ownerId
            + "/"
            + context.getProjectId();
  }

  ProjectContext getContext() {
    return context;
  }

  EventPublisher getEvents() {
    return events;
  }

  ProjectStore getStore() {
    return store;
  }

  TextSanitizer getSanitizer() {
    return sanitizer;
  }

  /// Returns a sanitizer that ignores the words and patterns of the project's repository.
  TextSanitizer createUserScopeSanitizer() {
    return new TextSanitizer(
        services.plugins(), contextFactory.loadUserSettings(context.getProject()));
  }

  /// Returns the components of `other`, a project of the same owner.
  ProjectComponents forProject(Project other) {
    return new ProjectComponents(
        services, ownerId, contextFactory, contextFactory.createContext(other));
  }

  Set<String> getExtractorNames() {
    return services.plugins().extractors().keySet();
  }

  ProjectSwitches createSwitches() {
    return new ProjectSwitches(context, store);
  }

  NoteWriter createNoteWriter() {
    return new NoteWriter(context, store, sanitizer, services.analyzer());
  }

  Searcher createSearcher() {
    return new Searcher(createPipelineFactory(), sanitizer);
  }

  private RankingPipelineFactory createPipelineFactory() {
    return new RankingPipelineFactory(
        context, projectKey, services.plugins().rankers(), services.rankerFailures());
  }

  DerivedDataUpdater createDerivedDataUpdater() {
    return new DerivedDataUpdater(
        context.getProjectId(), store, services.plugins().rankers(), sanitizer);
  }

  ErasureTransaction createErasureTransaction() {
    return new ErasureTransaction(store, services.createPurger());
  }

  ItemEraser createItemEraser(ErasureTarget target) {
    return new ItemEraser(store, createErasureTransaction(), target);
  }

  ProjectEraser createProjectEraser() {
    return new ProjectEraser(store, createErasureTransaction());
  }

  TurnAppender createTurnAppender() {
    return new TurnAppender(context, store, sanitizer, services.listCaptureQueueNames());
  }

  ExtractionRunner createExtractionRunner() {
    return new ExtractionRunner(
        context,
        store,
        services.plugins().extractors(),
        sanitizer,
        services.analyzer(),
        services.runningExtractions(),
        events);
  }

  ExtractorQueue createExtractorQueue(String extractorName) {
    Lazy<Extractor> extractor = services.plugins().extractors().get(extractorName);
    if (extractor == null) {
      throw new MemoryConfigException(
          "No extractor '%s' is enabled. The enabled extractors are %s."
              .formatted(extractorName, getExtractorNames()));
    }
    return new DefaultExtractorQueue(context, store, extractorName, extractor);
  }

  BriefBuilder createBriefBuilder(InjectionHistory history, BriefBuilder.Occasion occasion) {
    return new BriefBuilder(context, store, createPipelineFactory(), history, occasion);
  }

  PromptContextSelector createPromptContextSelector(InjectionHistory history) {
    return new PromptContextSelector(context, store, sanitizer, createPipelineFactory(), history);
  }

  FailureLessonFinder createFailureLessonFinder(InjectionHistory history) {
    return new FailureLessonFinder(
        context,
        store,
        sanitizer,
        createPipelineFactory(),
        new SharedLessonFinder(contextFactory, services.disclosurePolicy()),
        history);
  }

  DigestSummarizer createDigestSummarizer() {
    return new DigestSummarizer(context, store, services.plugins().extractors(), sanitizer);
  }

  ProjectMerger createProjectMerger() {
    return new ProjectMerger(context, store, sanitizer, getExtractorNames());
  }

  MaintenanceRunner createMaintenanceRunner() {
    return new MaintenanceRunner(context, store, createErasureTransaction());
  }

  StatusReporter createStatusReporter() {
    return new StatusReporter(
        context,
        store,
        services.plugins(),
        new RankerWarnings(projectKey, services.plugins().rankers(), services.rankerFailures()));
  }

  /// Equal instances process every turn identically, so their turns can share a transaction.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ProjectComponents components
        && projectKey.equals(components.projectKey)
        && context.equals(components.context);
  }

  @Override
  public int hashCode() {
    return context.hashCode();
  }
}
