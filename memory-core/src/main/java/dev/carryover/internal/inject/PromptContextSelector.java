package dev.carryover.internal.inject;

import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.Hit;
import dev.carryover.Injection;
import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.search.PartitionIndex;
import dev.carryover.internal.search.RankingPipeline;
import dev.carryover.internal.search.RankingPipelineFactory;
import dev.carryover.internal.search.RecencyBoost;
import dev.carryover.internal.search.SearchRequest;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.spi.Partition;
import dev.carryover.spi.Search;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.PathScanner;
import dev.carryover.text.SwitchPhrase;
import java.util.List;
import java.util.Optional;

/// Selects the context for a prompt: the memories that it matches, or else an excerpt of the user's
/// earlier statements.
public final class PromptContextSelector {
  /// The minimum evidence for injecting a memory.
  static final double MIN_EVIDENCE = 1;

  /// The minimum ratio of a hit's evidence to that of the best hit.
  private static final double MIN_EVIDENCE_RATIO = 0.7;

  /// If more memories match about equally well, the prompt names only their common topic.
  private static final int MAX_MATCH_COUNT = 3;

  private static final int EXTRA_CANDIDATE_COUNT = 10;

  private final ProjectContext context;
  private final ProjectStore store;
  private final TextSanitizer sanitizer;
  private final RankingPipelineFactory pipelineFactory;
  private final InjectionHistory history;
  private final ContextSelection selection;

  public PromptContextSelector(
      ProjectContext context,
      ProjectStore store,
      TextSanitizer sanitizer,
      RankingPipelineFactory pipelineFactory,
      InjectionHistory history) {
    this.context = context;
    this.store = store;
    this.sanitizer = sanitizer;
    this.pipelineFactory = pipelineFactory;
    this.history = history;
    selection =
        history.startSelection(
            Injection.Trigger.PROMPT,
            context.getSettings().budget().promptItems(),
            history.getRemainingTokens());
  }

  public Explanation buildPromptContext(String prompt) {
    Optional<SwitchPhrase> switchPhrase = SwitchPhrase.parse(prompt);
    if (switchPhrase.isPresent()) {
      history.recordSwitch(switchPhrase.get().enabled());
      return Explanation.EMPTY;
    }
    String text = MarkupStripper.stripInjectedContext(sanitizer.redactQuery(prompt));
    store.scanInTransaction(transaction -> {
      if (history.isInjectionEnabled(transaction)) {
        selectItems(transaction, text);
      }
    });
    return selection.completeSelection();
  }

  private void selectItems(ProjectTransaction transaction, String prompt) {
    List<String> files = PathScanner.findPaths(prompt);
    SearchRequest request = SearchRequest.of(Search.Purpose.PROMPT, prompt, files);
    RankingPipeline pipeline =
        pipelineFactory.createPipeline(
            new PartitionIndex(transaction, Partition.MEMORIES), request, _ -> true);
    List<Hit> hits =
        RecencyBoost.boostNewest(
            transaction,
            pipeline.searchCandidates(
                context.getSettings().budget().promptItems() + EXTRA_CANDIDATE_COUNT));
    hits.sort((first, second) -> Double.compare(second.evidence(), first.evidence()));
    double requiredEvidence = computeRequiredEvidence(hits);
    boolean hasRelevantMemory = false;
    for (Hit hit : hits) {
      if (hit.evidence() >= requiredEvidence) {
        hasRelevantMemory |= ((Memory) hit.item()).status() == Status.ACTIVE;
        selection.offerMemory(
            ContextRenderer.NO_HEADING, hit, describeEvidence(hit, request, requiredEvidence));
      }
    }
    if (!files.isEmpty()) {
      offerFileMemories(pipeline, TriggerMatch.findByFiles(transaction.getMemories(), files));
    }
    for (Hit hit : hits) {
      selection.excludeItem(hit.item(), describeEvidence(hit, request, requiredEvidence));
    }
    if (!hasRelevantMemory && !selection.getRenderer().isFull()) {
      new ExcerptSelector(transaction, history, selection).offerExcerpt(prompt);
    }
  }

  private static double computeRequiredEvidence(List<Hit> hitsByEvidence) {
    double requiredEvidence = MIN_EVIDENCE;
    int activeCount = 0;
    for (Hit hit : hitsByEvidence) {
      if (((Memory) hit.item()).status() == Status.ACTIVE) {
        activeCount++;
        double ratio = activeCount == MAX_MATCH_COUNT ? 1 : MIN_EVIDENCE_RATIO;
        requiredEvidence = Math.max(requiredEvidence, ratio * hit.evidence());
      }
    }
    return requiredEvidence;
  }

  /// A file that the prompt names triggers the same memories as a read of it.
  private void offerFileMemories(RankingPipeline pipeline, List<TriggerMatch> matches) {
    for (TriggerMatch match :
        TriggerMatch.retainBestActive(matches, ToolContextSelector.MAX_MEMORY_COUNT)) {
      if (!selection.hasDecision(match.memory())) {
        Hit hit = pipeline.rankMemories(List.of(match.memory())).getFirst();
        selection.offerMemory(ContextRenderer.NO_HEADING, hit, match.reason());
      }
    }
  }

  private String describeEvidence(Hit hit, SearchRequest request, double requiredEvidence) {
    return history.isDryRun()
        ? EvidenceDescriptions.describeEvidence(hit, "prompt", request.text(), requiredEvidence)
        : "";
  }
}
