package dev.carryover.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.Entry;
import dev.carryover.MemoryException;
import dev.carryover.model.LanguageModel.Answer;
import dev.carryover.model.LanguageModel.Question;
import dev.carryover.spi.BatchRejectedException;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Proposal;
import dev.carryover.text.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// Extracts memories with a language model.
///
/// ```java
/// builder.extractor("model", new ModelExtractor(q -> Answer.of(chat(q.instructions(), q.input()))));
/// ```
///
/// The model reads an outline of the session beside the related memories. It adds, replaces and
/// closes memories, and writes the session's title and handoff. A trivial session causes no call.
/// The response is untrusted data, which the engine verifies against the journal.
public final class ModelExtractor implements Extractor {
  private static final String INVALID_ITEMS_KEY = "invalid memories";
  private static final int MAX_SUMMARY_LENGTH = 1_000;

  private final LanguageModel model;
  private final ModelLimits limits;

  /// Creates an extractor that calls `model` within [ModelLimits#DEFAULT].
  public ModelExtractor(LanguageModel model) {
    this(model, ModelLimits.DEFAULT);
  }

  /// Creates an extractor that calls `model` within `limits`.
  public ModelExtractor(LanguageModel model, ModelLimits limits) {
    this.model = model;
    this.limits = limits;
  }

  @Override
  public boolean slow() {
    return true;
  }

  @Override
  public boolean ready(Backlog backlog) {
    UsageTracker usage = new UsageTracker(backlog.state(), limits);
    boolean isDue = backlog.ended() || backlog.turns() >= limits.batchTurns();
    return !usage.isDailyLimitReached()
        && (backlog.urgent() || (isDue && usage.hasCooldownElapsed()));
  }

  @Override
  public int portion(List<Entry> pending) {
    return ExtractionInput.countEntriesWithinBudget(pending, limits.maxInputTokens());
  }

  @Override
  public List<Proposal> extract(Extraction extraction) {
    return extractResult(extraction).proposals();
  }

  @Override
  public ExtractionResult extractResult(Extraction extraction) {
    Outline outline = Outline.of(extraction.turns());
    if (outline.isTrivial(extraction.triggerWords())) {
      return ExtractionResult.of(List.of());
    }
    ExtractionInput input = new ExtractionInput(outline, extraction, limits.maxInputTokens());
    UsageTracker usage = new UsageTracker(extraction.state(), limits);
    if (!usage.tryReserveCall()) {
      throw new MemoryException(
          "The model's limit daily_calls (%d) has been reached. Wait until tomorrow, or raise it."
              .formatted(limits.maxDailyCalls()));
    }
    Optional<String> schema = Optional.of(readResource("memories.schema.json"));
    Question question = new Question(readResource("extract.txt"), input.getText(), schema);
    ProposalParser parser = new ProposalParser(input);
    ExtractionResult result = parser.parseResponse(callModel(question, usage));
    if (parser.getInvalidItemCount() > 0) {
      usage.incrementCounter(INVALID_ITEMS_KEY, parser.getInvalidItemCount());
    }
    return result;
  }

  @Override
  public Optional<String> summarizeOutline(String outline, ExtractorState state) {
    UsageTracker usage = new UsageTracker(state, limits);
    if (outline.isBlank() || !usage.tryReserveCall()) {
      return Optional.empty();
    }
    String input = TextCondenser.truncateMiddle(outline, limits.maxInputTokens());
    String summary =
        ResponseReader.stripReasoning(
            callModel(new Question(readResource("summarize.txt"), input, Optional.empty()), usage));
    return Optional.of(Texts.truncate(Texts.collapseWhitespace(summary), MAX_SUMMARY_LENGTH))
        .filter(text -> !text.isEmpty());
  }

  private String callModel(Question question, UsageTracker usage) {
    try {
      Answer answer = model.ask(question);
      usage.recordTokenUsage(answer);
      return answer.text();
    } catch (BatchRejectedException e) {
      usage.recordTokenUsage(new Answer("", e.getInputTokens(), e.getOutputTokens()));
      throw e;
    }
  }

  private static String readResource(String name) {
    try (InputStream in = Objects.requireNonNull(ModelExtractor.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
