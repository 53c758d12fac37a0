package dev.carryover.internal;

import dev.carryover.ContextExplainer;
import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.ToolCall;
import dev.carryover.internal.inject.BriefBuilder;

/// The implementation of [ContextExplainer], over a `builder` that logs nothing.
record DefaultContextExplainer(ContextBuilder builder) implements ContextExplainer {
  @Override
  public Explanation explainBrief() {
    return builder.buildBrief(BriefBuilder.Occasion.START);
  }

  @Override
  public Explanation explainPromptContext(String prompt) {
    return builder.buildPromptContext(prompt);
  }

  @Override
  public Explanation explainToolContext(ToolCall toolCall) {
    return builder.buildToolContext(toolCall);
  }

  @Override
  public Explanation explainFailureContext(String output) {
    return builder.buildFailureContext(output);
  }
}
