package dev.carryover.internal;

import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.ContextRequest;
import dev.carryover.ToolCall;
import dev.carryover.internal.inject.BriefBuilder;
import dev.carryover.internal.inject.InjectionHistory;
import dev.carryover.internal.inject.SaveReminder;
import dev.carryover.internal.inject.ToolContextSelector;

/// Runs the selector of each context for one request. Injection and explanation both use it.
///
/// @param dryRun if true, nothing is logged, and each decision has its full reason
record ContextBuilder(ProjectComponents components, ContextRequest request, boolean dryRun) {
  InjectionHistory readHistory() {
    return new InjectionHistory(components.getContext(), components.getStore(), request, dryRun);
  }

  Explanation buildBrief(BriefBuilder.Occasion occasion) {
    return components.createBriefBuilder(readHistory(), occasion).buildBrief(request.recallTool());
  }

  Explanation buildPromptContext(String prompt) {
    return components.createPromptContextSelector(readHistory()).buildPromptContext(prompt);
  }

  Explanation buildToolContext(ToolCall toolCall) {
    return new ToolContextSelector(
            components.getContext(), components.getStore(), this::readHistory)
        .buildToolContext(request.session(), toolCall);
  }

  Explanation buildFailureContext(String output) {
    return components.createFailureLessonFinder(readHistory()).buildFailureContext(output);
  }

  String buildSaveReminder(String prompt) {
    return new SaveReminder(
            components.getStore(), components.getExtractorNames(), this::readHistory)
        .buildReminder(prompt);
  }
}
