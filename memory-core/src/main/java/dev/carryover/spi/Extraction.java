package dev.carryover.spi;

import static java.util.Objects.requireNonNull;

import dev.carryover.Entry;
import dev.carryover.Handoff;
import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Project;
import dev.carryover.Scope;
import dev.carryover.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The input of an [Extractor]. All text is redacted. Instances are immutable.
public final class Extraction {
  private static final String FALLBACK_EXTRACTOR = "rules";

  private final List<Entry> turns;
  private final List<Entry> precedingTurns;
  private final Function<String, List<Memory>> related;
  private final Handoff handoff;
  private final JournalHistory history;
  private final Project project;
  private final List<String> triggerWords;
  private final Extractor.ExtractorState state;

  private Extraction(Builder builder) {
    turns = List.copyOf(requireNonNull(builder.turns, "turns"));
    precedingTurns = List.copyOf(requireNonNull(builder.precedingTurns, "precedingTurns"));
    related = requireNonNull(builder.related, "related");
    handoff = requireNonNull(builder.handoff, "handoff");
    history = requireNonNull(builder.history, "history");
    project = requireNonNull(builder.project, "project");
    triggerWords = List.copyOf(requireNonNull(builder.triggerWords, "triggerWords"));
    state = requireNonNull(builder.state, "state");
  }

  /// Returns a builder of an extraction without preceding turns or related memories.
  public static Builder builder(
      List<Entry> turns, Project project, Extractor.ExtractorState state) {
    return new Builder(turns, project, state);
  }

  /// Returns the new turns of one session, in order.
  public List<Entry> turns() {
    return turns;
  }

  /// Returns the few turns before [#turns()], which the extractor has already processed.
  public List<Entry> precedingTurns() {
    return precedingTurns;
  }

  /// Returns a function that finds the live memories most similar to a text, so that the extractor
  /// can replace or close them.
  public Function<String, List<Memory>> related() {
    return related;
  }

  /// Returns the session's stored handoff, which includes any summary of its earlier turns.
  public Handoff handoff() {
    return handoff;
  }

  /// Returns a view of the project's journal, which includes other sessions.
  public JournalHistory history() {
    return history;
  }

  /// Returns the project to which the turns belong.
  public Project project() {
    return project;
  }

  /// Returns the words with which the user marks a sentence for extraction.
  public List<String> triggerWords() {
    return triggerWords;
  }

  /// Returns the extractor's persistent state.
  public Extractor.ExtractorState state() {
    return state;
  }

  /// Returns true if the extractor `rules` created `memory` from [#turns()] alone, and the user has
  /// not saved, confirmed, edited, pinned or shared it. A
  /// [model-written][ExtractionResult#modelWritten()] result replaces such a memory, so it must not
  /// count as already stored.
  public boolean isProvisional(Memory memory) {
    return memory.mark(Mark.EXTRACTOR).equals(Optional.of(FALLBACK_EXTRACTOR))
        && !memory.hasMark(Mark.SAVED)
        && !memory.hasMark(Mark.EDITED_AT)
        && !memory.pinned()
        && memory.scope() != Scope.TEAM
        && memory.sources().stream().allMatch(this::containsTurn);
  }

  private boolean containsTurn(Source source) {
    return turns.stream()
        .map(Entry::turn)
        .anyMatch(
            turn -> turn.id().equals(source.turn()) && turn.session().equals(source.session()));
  }

  /// Builds an [Extraction]. Each method sets the value of the accessor with the same name.
  public static final class Builder {
    private final List<Entry> turns;
    private List<Entry> precedingTurns = List.of();
    private Function<String, List<Memory>> related = _ -> List.of();
    private Handoff handoff = Handoff.NONE;
    private JournalHistory history = JournalHistory.EMPTY;
    private final Project project;
    private List<String> triggerWords = List.of();
    private final Extractor.ExtractorState state;

    private Builder(List<Entry> turns, Project project, Extractor.ExtractorState state) {
      this.turns = turns;
      this.project = project;
      this.state = state;
    }

    public Builder precedingTurns(List<Entry> precedingTurns) {
      this.precedingTurns = precedingTurns;
      return this;
    }

    public Builder related(Function<String, List<Memory>> related) {
      this.related = related;
      return this;
    }

    public Builder handoff(Handoff handoff) {
      this.handoff = handoff;
      return this;
    }

    public Builder history(JournalHistory history) {
      this.history = history;
      return this;
    }

    public Builder triggerWords(List<String> triggerWords) {
      this.triggerWords = triggerWords;
      return this;
    }

    /// Validates the values and returns the [Extraction].
    public Extraction build() {
      return new Extraction(this);
    }
  }
}
