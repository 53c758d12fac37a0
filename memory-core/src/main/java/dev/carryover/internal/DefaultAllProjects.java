package dev.carryover.internal;

import dev.carryover.AllProjects;
import dev.carryover.Digest;
import dev.carryover.Entry;
import dev.carryover.Filter;
import dev.carryover.Hit;
import dev.carryover.Journal;
import dev.carryover.Memory;
import dev.carryover.Project;
import dev.carryover.Query;
import dev.carryover.Session;
import dev.carryover.Stats;
import dev.carryover.Status;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.project.ProjectContextFactory;
import dev.carryover.internal.reconcile.MemoryLifecycle;
import dev.carryover.internal.search.CrossProjectSearcher;
import dev.carryover.internal.storage.MergedMemoryIterator;
import dev.carryover.internal.storage.ProjectListing;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.UserScope;
import dev.carryover.internal.util.Timestamps;
import dev.carryover.store.MemoryTable;
import dev.carryover.store.Tables;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/// The implementation of [AllProjects].

record DefaultAllProjects(EngineServices services, String ownerId, DefaultOwner owner)
    implements AllProjects {
  private static final Project USER_SCOPE = ProjectListing.createUnlistedProject(UserScope.ID);

  @Override
  public List<Project> listProjects() {
    ProjectContextFactory contextFactory = owner.createContextFactory();
    List<ProjectContext> contexts =
        owner.listProjects().stream()
            .map(contextFactory::createContext)
            .filter(context -> !context.getSettings().isolated())
            .toList();
    return services
        .store()
        .read(
            ownerId,
            tables ->
                contexts.stream()
                    .filter(context ->
                        context.isEnabled(createTransaction(tables, context.getProject())))
                    .map(ProjectContext::getProject)
                    .toList());
  }

  @Override
  public List<Result<Hit>> recall(Query query) {
    String ownerKey = services.instanceId() + "/" + ownerId.length() + "/" + ownerId + "/";
    TextSanitizer sanitizer =
        new TextSanitizer(services.plugins(), services.settingsSource().apply(USER_SCOPE));
    return readScopes(scopes ->
        new CrossProjectSearcher(ownerKey, services.plugins().rankers(), scopes, query)
            .searchItems(sanitizer));
  }

  @Override
  public List<Result<Memory>> listMemories(Filter filter, int offset, int limit) {
    return readScopes(scopes -> streamMemories(scopes, filter).skip(offset).limit(limit).toList());
  }

  @Override
  public void forEachMemory(Filter filter, Consumer<Result<Memory>> action) {
    readScopes(scopes -> {
      streamMemories(scopes, filter).forEachOrdered(action);
      return true;
    });
  }

  private Stream<Result<Memory>> streamMemories(List<ProjectTransaction> scopes, Filter filter) {
    Instant now = Timestamps.getCurrentTime(services.clock());
    Iterable<Result<Memory>> results = () -> new MergedMemoryIterator(scopes, filter);
    return StreamSupport.stream(results.spliterator(), false)
        .filter(result -> MemoryLifecycle.passesExpiryFilter(filter, result.value(), now))
        .map(result ->
            new Result<>(result.project(), MemoryLifecycle.archiveIfExpired(result.value(), now)));
  }

  @Override
  public void forEachEntry(Filter filter, Consumer<Result<Entry>> action) {
    for (Project project : listProjects()) {
      owner
          .project(project.id())
          .journal()
          .forEach(filter, entry -> action.accept(Result.of(project, entry)));
    }
  }

  @Override
  public List<Result<Session>> listSessions(int offset, int limit) {
    int end = (int) Math.min(Integer.MAX_VALUE, (long) offset + limit);
    return mergeNewestFirst(journal -> journal.listSessions(0, end), Session::last)
        .skip(offset)
        .limit(limit)
        .toList();
  }

  @Override
  public List<Result<Digest>> listDigests(LocalDate from, LocalDate to, boolean useModel) {
    return mergeNewestFirst(journal -> journal.listDigests(from, to, useModel), Digest::day)
        .toList();
  }

  @Override
  public List<Result<Digest.Conversation>> listConversations(LocalDate from, LocalDate to) {
    return mergeNewestFirst(
            journal -> journal.listConversations(from, to),
            conversation -> conversation.session().last())
        .toList();
  }

  private <T, K extends Comparable<? super K>> Stream<Result<T>> mergeNewestFirst(
      Function<Journal, List<T>> query, Function<T, K> timeFunction) {
    return listProjects().stream()
        .flatMap(project ->
            query.apply(owner.project(project.id()).journal()).stream()
                .map(value -> Result.of(project, value)))
        .sorted(
            Comparator.comparing((Result<T> result) -> timeFunction.apply(result.value()))
                .reversed());
  }

  @Override
  public Stats getStats() {
    Map<LocalDate, Long> tokensByDate = new TreeMap<>();
    Map<String, Stats.ExtractorStatus> extractors = new LinkedHashMap<>();
    long turnCount = 0;
    long sessionCount = 0;
    for (Project project : listProjects()) {
      Stats stats = owner.project(project.id()).getStats();
      turnCount += stats.turns();
      sessionCount += stats.sessions();
      stats.injected().forEach((date, tokens) -> tokensByDate.merge(date, tokens, Long::sum));
      stats
          .extractors()
          .forEach((name, status) -> extractors.merge(name, status, StatusReporter::sumStatuses));
    }
    return new Stats(
        readScopes(DefaultAllProjects::countMemoriesByStatus),
        turnCount,
        sessionCount,
        tokensByDate,
        extractors);
  }

  private static Map<Status, Long> countMemoriesByStatus(List<ProjectTransaction> scopes) {
    Map<Status, Long> countsByStatus = new EnumMap<>(Status.class);
    for (ProjectTransaction scope : scopes) {
      MemoryTable table = scope.tables().getMemoryTable(scope.getProjectId());
      for (Status status : Status.values()) {
        countsByStatus.merge(
            status, table.countMatching(Filter.ALL.withStatuses(status)), Long::sum);
      }
    }
    return countsByStatus;
  }

  /// Passes the included projects and the user scope to `query`, in one transaction.
  private <T> T readScopes(Function<List<ProjectTransaction>, T> query) {
    List<Project> scopes = Stream.concat(listProjects().stream(), Stream.of(USER_SCOPE)).toList();
    return services
        .store()
        .read(
            ownerId,
            tables ->
                query.apply(
                    scopes.stream().map(scope -> createTransaction(tables, scope)).toList()));
  }

  private ProjectTransaction createTransaction(Tables tables, Project project) {
    return new ProjectTransaction(tables, project, services.clock());
  }
}
