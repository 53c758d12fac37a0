package dev.carryover.internal.reconcile;

import dev.carryover.Entry;
import dev.carryover.Memory;
import dev.carryover.Role;
import dev.carryover.spi.Proposal;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.Texts;

/// Checks an extractor's proposal against the turn that it cites, without access to the store.
final class ProposalValidator {
  private ProposalValidator() {}

  /// Throws [InvalidProposalException] unless `entry` supports `proposal`.
  static void requireSupported(Proposal proposal, Entry entry, boolean modelWritten) {
    String text = Texts.normalizeText(MarkupStripper.stripPastedContent(entry.text()));
    if (proposal.quote().isBlank() || !text.contains(Texts.normalizeText(proposal.quote()))) {
      throw new InvalidProposalException(
          "its quote is blank, or is not in the turn " + entry.id() + " outside pasted content.");
    }
    if (entry.turn().role() == Role.AUTOMATION) {
      throw new InvalidProposalException(
          "it cites the turn %s, which a program generated or the user has undone."
              .formatted(entry.id()));
    }
    // A model may close the agent's own memory by id, which is checked against that memory.
    boolean mayCiteAgent = modelWritten && proposal.note().replaces().isPresent();
    if (proposal.effect() == Proposal.Effect.RETRACT
        && entry.turn().role() != Role.USER
        && !mayCiteAgent) {
      throw new InvalidProposalException(
          "a retraction must cite a USER turn, but the turn %s has the role %s."
              .formatted(entry.id(), entry.turn().role()));
    }
  }

  /// Throws [InvalidProposalException] if the text of `draft` is too long to store.
  static void requireStorableLength(Memory draft) {
    if (draft.text().length() > Memory.MAX_LENGTH) {
      throw new InvalidProposalException(
          "its text has %s characters, but the maximum is %s."
              .formatted(draft.text().length(), Memory.MAX_LENGTH));
    }
  }
}
