package dev.carryover.internal.analysis;

import dev.carryover.Kind;
import dev.carryover.Memory;

/// Classifies and compares statements for the engine. Implementations are thread-safe.
public interface StatementAnalyzer {
  /// Returns the kind of a statement, or [Kind#FACT] if its wording indicates none.
  Kind classifyKind(String text);

  /// Returns the relation of `newer` to `older`; if ambiguous, a relation that retains both.
  Relation compareStatements(String older, String newer);

  /// Returns true if the user's `quote` supports the agent's `text`: the text has the quote's
  /// subject, scope and polarity, and adds no name and no clause.
  boolean isSupportedBy(String text, String quote);

  /// Returns true if `utterance` retracts `memory` or reports it as done.
  boolean isRetractedBy(Memory memory, String utterance);

  /// Returns true if `text` is an instruction that may apply to the current turn only.
  boolean isOneTurnInstruction(String text);

  /// Returns the lines of a user's `message` that the user wrote, without pasted text.
  String stripPastedText(String message);

  /// Returns true if a user's `message` asks to remember something, or sets a rule outright.
  boolean isExplicitRequest(String message);

  /// Returns true if a sentence of `message` applies to all of the user's projects.
  boolean statesUserScope(String message);
}
