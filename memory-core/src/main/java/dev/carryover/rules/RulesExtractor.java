package dev.carryover.rules;

import dev.carryover.rules.extract.ApprovalExtractor;
import dev.carryover.rules.extract.HabitExtractor;
import dev.carryover.rules.extract.MessageExtractor;
import dev.carryover.rules.lesson.HookDenialExtractor;
import dev.carryover.rules.lesson.LessonExtractor;
import dev.carryover.spi.Extraction;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.Proposal;
import java.util.List;

/// The extractor that needs no model. Rules, decisions and facts come only from the user's
/// messages, and lessons only from commands and edits. The agent's words are used only for a
/// question that the user has answered.
final class RulesExtractor implements Extractor {
  @Override
  public List<Proposal> extract(Extraction extraction) {
    List<Proposal> proposals = new MessageExtractor(extraction).extractProposals();
    proposals.addAll(ApprovalExtractor.extractDecisions(extraction));
    proposals.addAll(HabitExtractor.extractHabits(extraction));
    proposals.addAll(LessonExtractor.extractLessons(extraction));
    proposals.addAll(HookDenialExtractor.extractDenials(extraction));
    return proposals;
  }
}
