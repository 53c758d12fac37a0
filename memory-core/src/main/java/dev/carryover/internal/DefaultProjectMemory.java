package dev.carryover.internal;

import dev.carryover.ContextExplainer;
import dev.carryover.ContextRequest;
import dev.carryover.DataTransfer;
import dev.carryover.ErasureReport;
import dev.carryover.ErasureTarget;
import dev.carryover.Hit;
import dev.carryover.InjectedContext;
import dev.carryover.Injection.Trigger;
import dev.carryover.Item;
import dev.carryover.Journal;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.MemoryException;
import dev.carryover.Note;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.SaveResult;
import dev.carryover.Source;
import dev.carryover.Stats;
import dev.carryover.ToolCall;
import dev.carryover.Turn;
import dev.carryover.internal.erase.StoredTextRedactor;
import dev.carryover.internal.inject.BriefBuilder;
import dev.carryover.internal.inject.InjectionHistory;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.search.Searcher;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.store.StoredItem;
import java.util.List;
import java.util.Optional;

/// The implementation of [ProjectMemory], which delegates each call to the responsible class.
record DefaultProjectMemory(ProjectComponents components) implements ProjectMemory {
  @Override
  public Project getProject() {
    return components.getContext().getProject();
  }

  @Override
  public int capture(List<Turn> turns) {
    int addedCount = journal().append(turns);
    journal().learn(Journal.Effort.BACKGROUND);
    return addedCount;
  }

  @Override
  public SaveResult remember(Note note) {
    SaveResult result = components.createNoteWriter().saveNote(note);
    components.createDerivedDataUpdater().deriveForSavedMemory(result.memory());
    return result;
  }

  @Override
  public SaveResult suggest(Note note, Source source) {
    if (!isEnabled(source.session())) {
      throw new MemoryException(
          "Memory is off for %s or for the session '%s', so nothing was saved."
              .formatted(getProject().name(), source.session()));
    }
    return components.createNoteWriter().saveSuggestion(note, source);
  }

  @Override
  public Memory suggestArchiving(String id, String quote) {
    return components.createNoteWriter().suggestArchiving(id, quote);
  }

  @Override
  public List<Hit> recall(Query query) {
    long startNanos = System.nanoTime();
    Searcher searcher = components.createSearcher();
    List<Hit> hits =
        components
            .getStore()
            .readInTransaction(transaction -> searcher.searchItems(transaction, query));
    components.getEvents().publishSearch(startNanos, hits.size());
    return hits;
  }

  @Override
  public Optional<Item> findItem(String id) {
    return components.getStore().readInTransaction(transaction -> findItem(transaction, id));
  }

  private static Optional<Item> findItem(ProjectTransaction transaction, String id) {
    Optional<Memory> memory = transaction.getMemories().findById(id);
    return memory.isPresent()
        ? Optional.of(memory.get())
        : transaction.getJournal().findById(id).map(StoredItem::item);
  }

  @Override
  public List<Item> fetchAndRecordUse(String session, List<String> ids) {
    List<Item> items = ids.stream().distinct().flatMap(id -> findItem(id).stream()).toList();
    createBuilder(ContextRequest.of(session)).readHistory().recordFetch(items);
    return items;
  }

  @Override
  public InjectedContext brief(ContextRequest request) {
    long startNanos = System.nanoTime();
    return publishInjection(
        startNanos,
        Trigger.START,
        createBuilder(request).buildBrief(BriefBuilder.Occasion.START).context());
  }

  @Override
  public InjectedContext buildCompactionBrief(ContextRequest request) {
    long startNanos = System.nanoTime();
    return publishInjection(
        startNanos,
        Trigger.START,
        createBuilder(request).buildBrief(BriefBuilder.Occasion.COMPACTION).context());
  }

  @Override
  public InjectedContext buildResumeBrief(ContextRequest request) {
    long startNanos = System.nanoTime();
    return publishInjection(
        startNanos,
        Trigger.RESUME,
        createBuilder(request).buildBrief(BriefBuilder.Occasion.RESUME).context());
  }

  @Override
  public InjectedContext buildSubagentBrief(ContextRequest request) {
    long startNanos = System.nanoTime();
    return publishInjection(
        startNanos,
        Trigger.SUBAGENT,
        createBuilder(request).buildBrief(BriefBuilder.Occasion.SUBAGENT).context());
  }

  @Override
  public InjectedContext contextFor(ContextRequest request, String prompt) {
    long startNanos = System.nanoTime();
    return publishInjection(
        startNanos, Trigger.PROMPT, createBuilder(request).buildPromptContext(prompt).context());
  }

  @Override
  public InjectedContext buildToolContext(ContextRequest request, ToolCall toolCall) {
    long startNanos = System.nanoTime();
    return publishInjection(
        startNanos,
        toolCall instanceof ToolCall.Command ? Trigger.COMMAND : Trigger.PATH,
        createBuilder(request).buildToolContext(toolCall).context());
  }

  @Override
  public InjectedContext buildFailureContext(ContextRequest request, String output) {
    long startNanos = System.nanoTime();
    return publishInjection(
        startNanos, Trigger.FAILURE, createBuilder(request).buildFailureContext(output).context());
  }

  @Override
  public String buildSaveReminder(ContextRequest request, String prompt) {
    return request.recallTool().isEmpty() ? "" : createBuilder(request).buildSaveReminder(prompt);
  }

  private InjectedContext publishInjection(
      long startNanos, Trigger trigger, InjectedContext context) {
    components.getEvents().publishInjection(startNanos, trigger, context);
    return context;
  }

  private ContextBuilder createBuilder(ContextRequest request) {
    return new ContextBuilder(components, request, /* dryRun= */ false);
  }

  @Override
  public ContextExplainer getExplainer(ContextRequest request) {
    return new DefaultContextExplainer(new ContextBuilder(components, request, /* dryRun= */ true));
  }

  @Override
  public Memories getMemories() {
    return new DefaultMemories(
        components.getContext(), components.getStore(), components.getSanitizer());
  }

  @Override
  public Journal journal() {
    return new DefaultJournal(components);
  }

  @Override
  public DataTransfer getDataTransfer() {
    return new DefaultDataTransfer(components);
  }

  @Override
  public Stats getStats() {
    return components.createStatusReporter().computeStats();
  }

  @Override
  public List<String> warnings() {
    return components.createStatusReporter().listWarnings();
  }

  @Override
  public void setEnabled(boolean enabled) {
    components.createSwitches().setEnabled(enabled);
  }

  @Override
  public boolean isEnabled() {
    return components.createSwitches().isEnabled();
  }

  @Override
  public boolean isEnabled(String session) {
    InjectionHistory history = createBuilder(ContextRequest.of(session)).readHistory();
    return components.getStore().readInTransaction(history::isInjectionEnabled);
  }

  @Override
  public String redactText(String text) {
    return components.getSanitizer().redactText(text);
  }

  @Override
  public int redactStoredData() {
    TextSanitizer sanitizer = components.getSanitizer();
    TextSanitizer userScopeSanitizer = components.createUserScopeSanitizer();
    return components
        .createErasureTransaction()
        .executeErasure(transaction ->
            new StoredTextRedactor(transaction, sanitizer, userScopeSanitizer).redactAll());
  }

  @Override
  public ErasureReport erase(ErasureTarget target) {
    return target instanceof ErasureTarget.EntireProject
        ? components.createProjectEraser().eraseProject()
        : components.createItemEraser(target).eraseItems();
  }

  @Override
  public ErasureReport previewErasure(ErasureTarget target) {
    return target instanceof ErasureTarget.EntireProject
        ? components.createProjectEraser().previewErasure()
        : components.createItemEraser(target).previewErasure();
  }
}
