package dev.carryover.internal.erase;

import dev.carryover.Handoff;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Role;
import dev.carryover.Source;
import dev.carryover.Turn;
import dev.carryover.internal.storage.HandoffExcerpts;
import dev.carryover.internal.storage.Ids;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Decides what an erasure removes. It reads no store and changes nothing.
final class ErasurePolicy {
  private static final String ELLIPSIS = "…";

  /// A turn after an erasure, and the passages that were erased from it.
  record ErasedTurn(Turn turn, List<String> passages) {}

  private ErasurePolicy() {}

  /// Returns those of `predecessors` that are earlier texts of `memory`.
  ///
  /// The first release did not mark them. It copied the memory's time and sources, and an id is
  /// derived from the original text, so such a copy is recognized only if one of them yields the
  /// id.
  ///
  /// @param predecessors the memories that `memory` superseded
  /// @param projectIds the ids of the projects in which `memory` may have been created
  static List<Memory> selectEarlierTexts(
      Memory memory, List<Memory> predecessors, Collection<String> projectIds) {
    List<Memory> unmarkedCopies =
        predecessors.stream()
            .filter(predecessor ->
                !predecessor.hasMark(Mark.PREVIOUS_VERSION)
                    && predecessor.time().equals(memory.time()))
            .filter(predecessor -> memory.sources().containsAll(predecessor.sources()))
            .toList();
    boolean edited =
        unmarkedCopies.stream().anyMatch(copy -> isIdDerivedFromCopy(copy, memory, projectIds));
    return predecessors.stream()
        .filter(predecessor ->
            predecessor.hasMark(Mark.PREVIOUS_VERSION)
                || (edited && unmarkedCopies.contains(predecessor)))
        .toList();
  }

  private static boolean isIdDerivedFromCopy(
      Memory copy, Memory memory, Collection<String> projectIds) {
    String time = Long.toString(copy.time().toEpochMilli());
    return projectIds.stream()
        .anyMatch(projectId ->
            Ids.formatShortId(Ids.computeHash(projectId, copy.text(), time)).equals(memory.id()));
  }

  /// Returns true if `source` cites `turn`, by id or, lacking one, by its quote.
  static boolean citesTurn(Source source, Turn turn) {
    if (!source.session().equals(turn.session())) {
      return false;
    }
    if (!source.turn().isEmpty()) {
      return source.turn().equals(turn.id());
    }
    List<Phrase> quote = List.of(Phrase.ofQuote(source.quote()));
    return turn.role() == Role.USER
        && !RepeatedTextEraser.erasePhrases(turn.text(), quote, List.of())
            .erasedPassages()
            .isEmpty();
  }

  /// Returns `memory` without the `deleted` sources, or nothing if it is to be erased with them: it
  /// has no other source, and the user has neither saved nor pinned it.
  static Optional<Memory> detachSources(Memory memory, Predicate<Source> deleted) {
    List<Source> remaining = memory.sources().stream().filter(deleted.negate()).toList();
    if (remaining.size() == memory.sources().size()) {
      return Optional.of(memory);
    }
    if (remaining.isEmpty() && !memory.hasMark(Mark.SAVED) && !memory.pinned()) {
      return Optional.empty();
    }
    return Optional.of(memory.toBuilder().sources(remaining).removeMark(Mark.AWAITS_QUOTE).build());
  }

  /// Returns the rules that erase `memory` from `session`.
  static List<ErasureRule> createRules(Memory memory, String session) {
    List<ErasureRule> rules = new ArrayList<>();
    rules.add(new ErasureRule(Phrase.ofMemoryText(memory.text()), ErasureRule.ANY_TURN));
    for (Source source : memory.sources()) {
      if (source.session().equals(session) && !source.turn().isEmpty()) {
        rules.add(new ErasureRule(Phrase.ofQuote(source.quote()), Ids.computeHash(source.turn())));
      }
    }
    return rules;
  }

  /// Applies `rules` to `turn`, except to the passages that `retainedSources` quote.
  static ErasedTurn eraseFromTurn(
      Turn turn, Collection<ErasureRule> rules, List<Source> retainedSources) {
    List<Phrase> phrases =
        rules.stream().filter(rule -> rule.appliesTo(turn)).map(ErasureRule::phrase).toList();
    List<Phrase> quotes =
        getQuotes(retainedSources.stream().filter(source -> citesTurn(source, turn)));
    RepeatedTextEraser.Result text = RepeatedTextEraser.erasePhrases(turn.text(), phrases, quotes);
    RepeatedTextEraser.Result detail =
        RepeatedTextEraser.erasePhrases(turn.detail(), phrases, quotes);
    return new ErasedTurn(
        turn.withText(text.text(), detail.text()),
        Stream.concat(text.erasedPassages().stream(), detail.erasedPassages().stream()).toList());
  }

  /// Applies the session-wide `rules` to one `text` of a handoff.
  static String eraseFromHandoffText(
      String text, Collection<ErasureRule> rules, List<Source> retainedSources) {
    List<Phrase> phrases =
        rules.stream()
            .filter(rule -> rule.turnHash() == ErasureRule.ANY_TURN)
            .map(ErasureRule::phrase)
            .toList();
    return RepeatedTextEraser.erasePhrases(text, phrases, getQuotes(retainedSources.stream()))
        .text();
  }

  private static List<Phrase> getQuotes(Stream<Source> sources) {
    return sources.map(source -> Phrase.ofQuote(source.quote())).toList();
  }

  /// Returns `handoff` with each excerpt of `turn` taken from `newText` instead. A truncated
  /// excerpt can contain part of an erased phrase, which no rule would match.
  ///
  /// @param newText the turn's text after the erasure; empty if the turn is deleted
  static Handoff replaceExcerpts(Handoff handoff, Turn turn, String newText) {
    String task = handoff.task();
    String latestRequest = handoff.latest();
    String lastReply = handoff.stopped();
    String nextStep = handoff.nextStep();
    List<String> files = handoff.files();
    List<String> commands = handoff.commands();
    Turn newTurn = turn.withText(newText, "");
    switch (turn.act()) {
      case PROMPT, APPROVAL -> {
        task = replaceRequest(task, turn, newTurn);
        latestRequest = replaceRequest(latestRequest, turn, newTurn);
      }
      case REPLY -> {
        lastReply = replaceExcerpt(lastReply, turn.text(), newText);
        if (!nextStep.isEmpty() && nextStep.equals(HandoffExcerpts.extractNextStep(turn.text()))) {
          nextStep = HandoffExcerpts.extractNextStep(newText);
        }
      }
      case EDIT ->
          files =
              files.stream()
                  .map(file -> replaceExcerpt(file, turn.text(), newText))
                  .filter(file -> !file.isEmpty())
                  .toList();
      case COMMAND -> {
        String commandLine = HandoffExcerpts.extractCommandLine(turn);
        commands = commands.stream().filter(line -> !line.equals(commandLine)).toList();
      }
      default -> {}
    }
    // An extractor's title and summary may paraphrase the erased text.
    return new Handoff(
        task, latestRequest, lastReply, handoff.todos(), files, nextStep, commands, "", "");
  }

  /// A request that an earlier release stored is a prefix of its prompt.
  private static String replaceRequest(String request, Turn oldTurn, Turn newTurn) {
    return !request.isEmpty() && request.equals(HandoffExcerpts.extractRequest(oldTurn))
        ? HandoffExcerpts.extractRequest(newTurn)
        : replaceExcerpt(
            request,
            MarkupStripper.stripPastedContent(oldTurn.text()),
            MarkupStripper.stripPastedContent(newTurn.text()));
  }

  private static String replaceExcerpt(String excerpt, String oldText, String newText) {
    String oldLine = Texts.collapseWhitespace(oldText);
    String newLine = Texts.collapseWhitespace(newText);
    if (excerpt.equals(oldLine)) {
      return newLine;
    }
    int ellipsisIndex = excerpt.indexOf(ELLIPSIS);
    if (ellipsisIndex <= 0 || !oldLine.startsWith(excerpt.substring(0, ellipsisIndex))) {
      return excerpt;
    }
    return excerpt.endsWith(ELLIPSIS)
        ? Texts.truncate(newLine, excerpt.length())
        : Texts.collapseWhitespace(Texts.truncateMiddle(newLine, excerpt.length()));
  }
}
