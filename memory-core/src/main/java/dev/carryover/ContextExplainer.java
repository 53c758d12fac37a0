package dev.carryover;

import java.util.List;

/// Runs the selection behind each context of [ProjectMemory] for one request, and reports its
/// decisions. It records nothing, so it can explain a running session without affecting it.
public interface ContextExplainer {
  /// Explains [ProjectMemory#brief(ContextRequest)].
  Explanation explainBrief();

  /// Explains [ProjectMemory#contextFor(ContextRequest, String)].
  Explanation explainPromptContext(String prompt);

  /// Explains [ProjectMemory#buildToolContext(ContextRequest, ToolCall)].
  Explanation explainToolContext(ToolCall toolCall);

  /// Explains [ProjectMemory#buildFailureContext(ContextRequest, String)].
  Explanation explainFailureContext(String output);

  /// A context and the decisions that produced it.
  ///
  /// @param context what the explained method would return now
  /// @param decisions one for each item that the selection considered, the included ones first
  record Explanation(InjectedContext context, List<Decision> decisions) {
    /// The explanation of an empty context for which no item was considered.
    public static final Explanation EMPTY = new Explanation(InjectedContext.EMPTY, List.of());
  }

  /// Why an item is in a context, or is not.
  ///
  /// @param item the memory or journal entry
  /// @param included true if the context contains `item`
  /// @param reason a user-facing phrase with the evidence, such as "its path src/** matches
  ///   src/App.java"
  record Decision(Item item, boolean included, String reason) {}
}
