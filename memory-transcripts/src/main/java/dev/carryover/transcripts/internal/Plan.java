package dev.carryover.transcripts.internal;

import dev.carryover.Turn;
import dev.carryover.Turn.Act;
import dev.carryover.text.Texts;

/// A plan that the agent wrote. Only its approval is the user's.
///
/// @param text the plan in Markdown; empty if the transcript does not contain it
public record Plan(String text) {
  private static final int MAX_TITLE_LENGTH = 120;

  /// Emits the plan and the user's approval of it. The plan's turn has the id `id`.
  public void emitWithApproval(String id, TurnEmitter emitter) {
    emitter.emitMessage(id, Act.PLAN, text);
    emitApproval(text.isBlank() ? id : id + "-approval", emitter);
  }

  /// Emits the user's approval, which names the plan's title if it has one.
  public void emitApproval(String id, TurnEmitter emitter) {
    String firstLine = text.strip().lines().findFirst().orElse("");
    String title =
        firstLine.startsWith("# ")
            ? firstLine.replaceFirst("^# +((?i:implementation )?Plan: *)?", "")
            : "";
    emitter.emitMessage(
        id,
        Act.APPROVAL,
        title.isBlank()
            ? "Approved the plan."
            : Turn.PLAN_APPROVAL_PREFIX + Texts.truncate(title, MAX_TITLE_LENGTH));
  }
}
