package dev.carryover.internal.inject;

import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.Hit;
import dev.carryover.Injection;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.project.ProjectContext;
import dev.carryover.internal.search.PartitionIndex;
import dev.carryover.internal.search.RankingPipeline;
import dev.carryover.internal.search.RankingPipelineFactory;
import dev.carryover.internal.search.SearchRequest;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.spi.Partition;
import dev.carryover.spi.Search;
import dev.carryover.text.ErrorSignature;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Finds the lesson for the error of a failed command: by its signature, by a keyword that the
/// output contains, or by its text. Failing those, another project may have one for the signature.
public final class FailureLessonFinder {
  private static final int MAX_LESSON_COUNT = 1;
  private static final int CANDIDATE_COUNT = 12;

  /// Higher than for a prompt, since unrelated errors share much of their wording.
  private static final double MIN_EVIDENCE = 1.75;

  private final ProjectContext context;
  private final ProjectStore store;
  private final TextSanitizer sanitizer;
  private final RankingPipelineFactory pipelineFactory;
  private final SharedLessonFinder sharedLessonFinder;
  private final InjectionHistory history;
  private final ContextSelection selection;

  /// True once a lesson is included, or the session is found to have had it for an error.
  private boolean lessonFound;

  public FailureLessonFinder(
      ProjectContext context,
      ProjectStore store,
      TextSanitizer sanitizer,
      RankingPipelineFactory pipelineFactory,
      SharedLessonFinder sharedLessonFinder,
      InjectionHistory history) {
    this.context = context;
    this.store = store;
    this.sanitizer = sanitizer;
    this.pipelineFactory = pipelineFactory;
    this.sharedLessonFinder = sharedLessonFinder;
    this.history = history;
    selection =
        history.startSelection(
            Injection.Trigger.FAILURE,
            MAX_LESSON_COUNT,
            context.getSettings().budget().briefTokens());
  }

  /// Returns the context for a command that failed with `output`.
  public Explanation buildFailureContext(String output) {
    String errorOutput = TextSanitizer.truncateOutput(output);
    store.scanInTransaction(transaction -> {
      if (history.isInjectionEnabled(transaction)) {
        selectLesson(transaction, errorOutput);
      }
    });
    return selection.completeSelection();
  }

  private void selectLesson(ProjectTransaction transaction, String output) {
    Optional<String> signature = ErrorSignature.of(output);
    if (signature.isPresent()) {
      List<Memory> lessons = transaction.getMemories().findByMark(Mark.SIGNATURE, signature.get());
      lessons.removeIf(lesson -> !lesson.status().isLive());
      offerMostConfirmed(lessons, "it was learned from the same error");
    }
    if (!lessonFound) {
      offerMatchingMemories(transaction, sanitizer.redactQuery(output));
    }
    if (!lessonFound && signature.isPresent() && !context.getSettings().isolated()) {
      offerMostConfirmed(
          sharedLessonFinder.findLessons(transaction, signature.get(), output),
          "another project learned it from the same error");
    }
  }

  private void offerMostConfirmed(List<Memory> lessons, String reason) {
    lessons.sort((first, second) ->
        first.confirmations() != second.confirmations()
            ? second.confirmations() - first.confirmations()
            : second.confirmed().compareTo(first.confirmed()));
    for (Memory lesson : lessons) {
      offerLesson(new Hit(lesson, 1, 1, Map.of()), reason);
    }
  }

  private void offerMatchingMemories(ProjectTransaction transaction, String output) {
    ErrorOutput error = new ErrorOutput(output);
    RankingPipeline pipeline =
        pipelineFactory.createPipeline(
            new PartitionIndex(transaction, Partition.MEMORIES),
            SearchRequest.of(Search.Purpose.PROMPT, error.getErrorLine(), List.of()),
            _ -> true);
    Set<Memory> memories =
        new LinkedHashSet<>(
            transaction.getMemories().findNearest(Partition.MEMORIES, output, CANDIDATE_COUNT));
    memories.addAll(
        transaction
            .getMemories()
            .findNearest(Partition.MEMORIES, error.getErrorLine(), CANDIDATE_COUNT));
    List<Hit> hits = new ArrayList<>(pipeline.rankMemories(memories));
    hits.sort((first, second) -> Double.compare(second.evidence(), first.evidence()));
    for (Hit hit : hits) {
      Optional<String> phrase = error.findQuotedPhrase((Memory) hit.item());
      if (phrase.isPresent()) {
        offerLesson(hit, "the output contains its phrase \"" + phrase.get() + '"');
      }
    }
    for (Hit hit : hits) {
      String reason =
          history.isDryRun()
              ? EvidenceDescriptions.describeEvidence(
                  hit, "error", error.getErrorLine(), MIN_EVIDENCE)
              : "";
      if (((Memory) hit.item()).kind() != Kind.LESSON) {
        selection.excludeItem(
            hit.item(), "it is not a lesson, and the error contains none of its phrases");
      } else if (error.concernsOtherName((Memory) hit.item())) {
        selection.excludeItem(hit.item(), "it was learned from an error that quotes another name");
      } else if (hit.evidence() >= MIN_EVIDENCE) {
        offerLesson(hit, reason);
      } else {
        selection.excludeItem(hit.item(), reason);
      }
    }
  }

  /// Offers `hit` unless a better lesson was found, so that a repeated error does not bring ever
  /// worse matches.
  private void offerLesson(Hit hit, String reason) {
    if (lessonFound || selection.hasDecision(hit.item())) {
      selection.excludeItem(hit.item(), reason + ", but another lesson matches better");
    } else {
      lessonFound =
          selection.offerMemory(ContextRenderer.NO_HEADING, hit, reason)
              || history.isRedundant(hit.item(), Injection.Trigger.FAILURE);
    }
  }
}
