package dev.carryover.model;

import dev.carryover.Entry;
import dev.carryover.Kind;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Role;
import dev.carryover.Scope;
import dev.carryover.Triggers;
import dev.carryover.Turn;
import dev.carryover.spi.ExtractionResult;
import dev.carryover.spi.Proposal;
import dev.carryover.spi.SessionSummary;
import dev.carryover.text.Analyzer;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.TermOverlap;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Converts a model's response to proposals. It only resolves ids and repairs the form; the engine
/// decides who authored each memory and whether it becomes active.
final class ProposalParser {
  /// A longer memory is only a candidate.
  private static final int MAX_ACTIVE_TEXT_LENGTH = 600;

  /// A user turn that shares this many terms with a memory is its source.
  private static final int MIN_SOURCE_TERM_COUNT = 3;

  private static final int MAX_KEYWORD_COUNT = 12;
  private static final int MAX_TRIGGER_COUNT = 6;
  private static final int MAX_OPEN_ITEM_COUNT = 5;
  private static final Pattern SHORT_ID = Pattern.compile("\\b[a-z]\\d+\\b");

  private final ExtractionInput input;
  private int invalidItemCount;

  ProposalParser(ExtractionInput input) {
    this.input = input;
  }

  /// Returns the result in `response`, without its invalid items.
  ///
  /// @throws dev.carryover.spi.BatchRejectedException if `response` has no result, or none of its
  ///   memories has a text
  ExtractionResult parseResponse(String response) {
    JsonNode result = ResponseReader.readResult(response);
    JsonNode memories = result.path(ResponseReader.MEMORIES_FIELD);
    if (!memories.isEmpty() && memories.valueStream().noneMatch(node -> node.has("text"))) {
      throw ResponseReader.createMalformedResponseException();
    }
    List<Proposal> proposals = new ArrayList<>();
    proposals.addAll(parseItems(memories, this::parseMemory));
    proposals.addAll(parseItems(result.path("closes"), this::parseClosure));
    return new ExtractionResult(proposals, parseSummary(result), true);
  }

  /// Returns the number of memories and closures that [#parseResponse] has omitted.
  int getInvalidItemCount() {
    return invalidItemCount;
  }

  private List<Proposal> parseItems(JsonNode items, Function<JsonNode, Optional<Proposal>> parser) {
    List<Proposal> proposals = new ArrayList<>();
    for (JsonNode item : items) {
      try {
        parser.apply(item).ifPresentOrElse(proposals::add, () -> invalidItemCount++);
      } catch (IllegalArgumentException _) {
        invalidItemCount++;
      }
    }
    return proposals;
  }

  private Optional<Proposal> parseMemory(JsonNode node) {
    String text = readText(node.path("text"));
    if (text.isEmpty()) {
      return Optional.empty();
    }
    Optional<Entry> source = findSource(readId(node.path("from")), text);
    if (source.isEmpty()) {
      return Optional.empty();
    }
    Note note = parseNote(node, text);
    String quote = selectQuote(source.get(), text);
    Proposal proposal =
        text.length() <= MAX_ACTIVE_TEXT_LENGTH
            ? Proposal.sure(note, source.get(), quote)
            : Proposal.guess(note, source.get(), quote);
    return Optional.of(
        input
            .findEntry(readId(node.path("error")))
            .filter(entry -> entry.turn().act() == Turn.Act.FAILURE)
            .map(failure -> proposal.withErrorSignature(failure.turn().detail()))
            .orElse(proposal));
  }

  /// A replacement inherits each trigger that it omits, since the model is not shown them.
  private Note parseNote(JsonNode node, String text) {
    Optional<Memory> replaced = input.findMemory(readId(node.path("replaces")));
    boolean isUserScope =
        node.path("all_projects").asBoolean(false)
            || replaced.filter(memory -> memory.scope() == Scope.USER).isPresent();
    String kindName = readText(node.path("kind"));
    return Note.builder(text)
        .kind(
            Arrays.stream(Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(kindName))
                .findFirst())
        .scope(isUserScope ? Scope.USER : Scope.PROJECT)
        .replaces(replaced.map(Memory::id))
        .alwaysApply(
            node.path("always_apply").asBoolean(false)
                || replaced.filter(Memory::alwaysApply).isPresent())
        .keywords(
            readTriggers(node.path("keywords"), MAX_KEYWORD_COUNT, replaced.map(Memory::keywords)))
        .paths(readTriggers(node.path("paths"), MAX_TRIGGER_COUNT, replaced.map(Memory::paths)))
        .commands(
            readTriggers(node.path("commands"), MAX_TRIGGER_COUNT, replaced.map(Memory::commands)))
        .build();
  }

  private Optional<Proposal> parseClosure(JsonNode node) {
    Optional<Memory> memory = input.findMemory(readId(node.path("id")));
    Optional<Entry> source = input.findEntry(readId(node.path("from")));
    if (memory.isEmpty() || source.isEmpty()) {
      return Optional.empty();
    }
    String text = memory.get().text();
    return Optional.of(
        new Proposal(
            Proposal.Effect.RETRACT,
            Note.of(text).replacing(memory.get().id()),
            source.get().id(),
            selectQuote(source.get(), text),
            0.9,
            Map.of()));
  }

  private static Optional<SessionSummary> parseSummary(JsonNode result) {
    return Optional.of(
            new SessionSummary(
                readText(result.path("title")),
                readText(result.path("task")),
                readTexts(result.path("open_items")).limit(MAX_OPEN_ITEM_COUNT).toList(),
                readText(result.path("next_step"))))
        .filter(summary -> !summary.title().isEmpty());
  }

  /// Returns the turn that the memory `text` rests on. An invalid `citedId` is replaced by the
  /// agent's most similar turn, and that of a user turn which shares next to nothing with `text` by
  /// the user turn that does.
  private Optional<Entry> findSource(String citedId, String text) {
    Optional<Entry> cited = input.findEntry(citedId);
    if (cited.isEmpty()) {
      return findSimilarTurn(Role.ASSISTANT, text);
    }
    Turn turn = cited.get().turn();
    if (turn.act() != Turn.Act.PROMPT || countSharedTerms(turn.text(), text) > 1) {
      return cited;
    }
    return findSimilarTurn(Role.USER, text)
        .filter(entry -> countSharedTerms(entry.text(), text) >= MIN_SOURCE_TERM_COUNT)
        .or(() -> cited);
  }

  private Optional<Entry> findSimilarTurn(Role role, String text) {
    return input.getEntries().stream()
        .filter(entry -> entry.turn().role() == role)
        .max(Comparator.comparingInt(entry -> countSharedTerms(entry.text(), text)));
  }

  /// Returns the sentence of `source` that is most similar to `text`. The model cites only a turn,
  /// because small models do not copy a quote exactly.
  private static String selectQuote(Entry source, String text) {
    return Texts.splitSentences(MarkupStripper.stripPastedContent(source.text())).stream()
        .map(String::strip)
        .filter(sentence -> !sentence.isEmpty())
        .max(Comparator.comparingInt(sentence -> countSharedTerms(sentence, text)))
        .orElse("");
  }

  private static int countSharedTerms(String first, String second) {
    return TermOverlap.countSharedTerms(
        Analyzer.extractDistinctTerms(first), Analyzer.extractDistinctTerms(second));
  }

  private static List<String> readTriggers(
      JsonNode node, int maxCount, Optional<List<String>> inherited) {
    List<String> triggers = Triggers.retainValid(readTexts(node).limit(maxCount).toList());
    return triggers.isEmpty() ? inherited.orElse(triggers) : triggers;
  }

  /// Accepts an array of strings, or one string.
  private static Stream<String> readTexts(JsonNode node) {
    return (node.isArray() ? node.valueStream() : Stream.of(node))
        .map(ProposalParser::readText)
        .filter(text -> !text.isEmpty());
  }

  private static String readText(JsonNode node) {
    return node.isString() ? Texts.collapseWhitespace(node.asString()) : "";
  }

  /// Returns the first short id in `node`, which may be `"u3"`, `"[U3]"` or `["u3", "a4"]`.
  private static String readId(JsonNode node) {
    return SHORT_ID
        .matcher(node.toString().toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .findFirst()
        .orElse("");
  }
}
