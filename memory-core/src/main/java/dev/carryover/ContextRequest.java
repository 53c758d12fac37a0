package dev.carryover;

import static java.util.Objects.requireNonNull;

/// Identifies the session for which context is requested.
///
/// @param session the session's id; if empty, the request is a preview and no injection is recorded
/// @param loadedInstructions text that the agent has already loaded, such as its instruction files;
///   memories that it contains are not injected
/// @param recallTool how the agent searches its memory, as the brief names it, such as "the recall
///   tool"; if empty, the agent cannot search, and the brief lists no topics
/// @param subagent the id of the session's subagent that receives the context, which has its own
///   history of injections; empty for the main agent
/// @param stateless true if the agent's history does not retain injected text. An item is then
///   injected again unless `loadedInstructions` contains it, a brief omits the session's own
///   handoff, and a resume brief has only the standing rules that are newer than the last brief
public record ContextRequest(
    String session,
    String loadedInstructions,
    String recallTool,
    String subagent,
    boolean stateless) {
  /// Requests the context that a new session would receive, without recording an injection.
  public static final ContextRequest PREVIEW = of("");

  /// Rejects null values.
  public ContextRequest {
    requireNonNull(session, "session");
    requireNonNull(loadedInstructions, "loadedInstructions");
    requireNonNull(recallTool, "recallTool");
    requireNonNull(subagent, "subagent");
  }

  /// Creates a request of an agent that cannot search its memory.
  public ContextRequest(String session, String loadedInstructions) {
    this(session, loadedInstructions, "", "", false);
  }

  /// Returns a copy with `recallTool`.
  public ContextRequest withRecallTool(String recallTool) {
    return new ContextRequest(session, loadedInstructions, recallTool, subagent, stateless);
  }

  /// Returns a copy with `subagent`.
  public ContextRequest withSubagent(String subagent) {
    return new ContextRequest(session, loadedInstructions, recallTool, subagent, stateless);
  }

  /// Returns a copy with `stateless`.
  public ContextRequest withStateless(boolean stateless) {
    return new ContextRequest(session, loadedInstructions, recallTool, subagent, stateless);
  }

  /// Returns a request for `session` with no loaded instructions.
  public static ContextRequest of(String session) {
    return new ContextRequest(session, "");
  }
}
