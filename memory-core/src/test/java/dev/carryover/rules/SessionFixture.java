package dev.carryover.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Entry;
import dev.carryover.Memory;
import dev.carryover.Project;
import dev.carryover.Turn;
import dev.carryover.Turn.Act;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Options;
import dev.carryover.spi.Proposal;
import dev.carryover.spi.Proposal.Effect;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Builds the turns of a session, and runs the `rules` extractor on them.
final class SessionFixture {
  private final List<Entry> precedingTurns = new ArrayList<>();
  private final List<Entry> turns = new ArrayList<>();
  private final List<Memory> memories = new ArrayList<>();
  private List<String> triggerWords = List.of();

  static SessionFixture ofPrompts(String... messages) {
    SessionFixture session = new SessionFixture();
    for (String message : messages) {
      session.addTurn(Act.PROMPT, message, "");
    }
    return session;
  }

  SessionFixture addTurn(Act act, String text, String detail) {
    String id = "t" + (precedingTurns.size() + turns.size());
    turns.add(
        new Entry(id, Turn.of("session", id, Instant.EPOCH, act, text).withText(text, detail)));
    return this;
  }

  SessionFixture addFailure(String command, String output) {
    return addTurn(Act.FAILURE, command, output);
  }

  SessionFixture addCommand(String command) {
    return addTurn(Act.COMMAND, command, "");
  }

  SessionFixture addEdit(String path, String text) {
    return addTurn(Act.EDIT, path, text);
  }

  /// Moves the turns added so far to the preceding turns, as after an extraction.
  SessionFixture markTurnsExtracted() {
    precedingTurns.addAll(turns);
    turns.clear();
    return this;
  }

  SessionFixture addRelatedMemory(Memory memory) {
    memories.add(memory);
    return this;
  }

  SessionFixture setTriggerWords(String... words) {
    triggerWords = List.of(words);
    return this;
  }

  /// Returns the proposals, and asserts that each quote occurs in its turn.
  List<Proposal> extractProposals() {
    Project project = new Project("id", "lantern", Optional.of(Path.of("/srv/lantern")));
    List<Proposal> proposals =
        new RulesProvider()
            .create(new Options("rules", Map.of(), false))
            .extract(
                Extraction.builder(turns, project, new EmptyExtractorState())
                    .precedingTurns(precedingTurns)
                    .related(text -> memories)
                    .triggerWords(triggerWords)
                    .build());
    for (Proposal proposal : proposals) {
      assertThat(turns)
          .anyMatch(entry ->
              entry.id().equals(proposal.entryId()) && entry.text().contains(proposal.quote()));
    }
    return proposals;
  }

  List<String> extractProposalTexts(Effect... effects) {
    return extractProposals().stream()
        .filter(proposal -> List.of(effects).contains(proposal.effect()))
        .map(proposal -> proposal.note().text())
        .toList();
  }

  private static final class EmptyExtractorState implements Extractor.ExtractorState {
    @Override
    public Clock clock() {
      return Clock.systemUTC();
    }

    @Override
    public Optional<String> get(String key) {
      return Optional.empty();
    }

    @Override
    public String update(String key, UnaryOperator<String> updater) {
      return updater.apply("");
    }
  }
}
