package dev.carryover;

import java.util.List;
import java.util.Optional;

/// The memories and journal of one project. The owner's memories of user scope are visible too.
///
/// Every write is redacted. While the project is disabled, capturing stores nothing, saving throws
/// and every context is empty; reading and erasing still work.
public interface ProjectMemory {
  /// Returns the project's id, name and root directory.
  Project getProject();

  /// Appends `turns` to the journal, and extracts memories from them.
  ///
  /// @return the number of turns that were not stored before
  int capture(List<Turn> turns);

  /// Saves `text` verbatim; see [#remember(Note)].
  default SaveResult remember(String text) {
    return remember(Note.of(text));
  }

  /// Saves `note` as the user's. A duplicate confirms the existing memory, and a contradiction
  /// supersedes it.
  SaveResult remember(Note note);

  /// Saves the agent's `note` as a candidate. It becomes active, and may replace a memory of the
  /// user's, only when the quote of `source` occurs in a user turn and supports the note.
  SaveResult suggest(Note note, Source source);

  /// Archives memory `id` at the agent's request: immediately if it is an agent-authored candidate,
  /// otherwise when `quote` occurs in a user turn and retracts the memory.
  ///
  /// @return the memory after the request
  Memory suggestArchiving(String id, String quote);

  /// Returns the ten memories and turns that best match `text`.
  default List<Hit> recall(String text) {
    return recall(Query.of(text));
  }

  /// Returns the hits for `query`, best first; empty if nothing matches.
  List<Hit> recall(Query query);

  /// Returns the memory or turn with `id`, if it exists.
  Optional<Item> findItem(String id);

  /// Returns the existing items among `ids`, and records that `session` used them.
  List<Item> fetchAndRecordUse(String session, List<String> ids);

  /// Returns the brief for `session`; see [#brief(ContextRequest)].
  default InjectedContext brief(String session) {
    return brief(ContextRequest.of(session));
  }

  /// Returns the context for the start of a session: the standing rules, the unfinished work of
  /// other sessions, and the newest memories.
  InjectedContext brief(ContextRequest request);

  /// Returns the brief for a session whose context was compacted, with its own unfinished work.
  InjectedContext buildCompactionBrief(ContextRequest request);

  /// Returns the items of the brief that the resumed session has not yet received.
  InjectedContext buildResumeBrief(ContextRequest request);

  /// Returns the pinned memories and standing rules, for a subagent of the session.
  InjectedContext buildSubagentBrief(ContextRequest request);

  /// Returns the context for `prompt`; see [#contextFor(ContextRequest, String)].
  default InjectedContext contextFor(String session, String prompt) {
    return contextFor(ContextRequest.of(session), prompt);
  }

  /// Returns the few items that are relevant to `prompt` and that the session's context has not yet
  /// received, usually none. The prompts "carryover off" and "carryover on" disable and enable the
  /// session.
  InjectedContext contextFor(ContextRequest request, String prompt);

  /// Returns one line that asks the agent to save what `prompt` states with its `remember` tool, or
  /// an empty string. A session gets at most three, for prompts that seem to state something
  /// durable, and none if the `model` extractor is enabled or `request` names no recall tool.
  String buildSaveReminder(ContextRequest request, String prompt);

  /// Returns the context for `toolCall`; see [#buildToolContext(ContextRequest, ToolCall)].
  default InjectedContext buildToolContext(String session, ToolCall toolCall) {
    return buildToolContext(ContextRequest.of(session), toolCall);
  }

  /// Returns at most two memories whose `paths` or `commands` match `toolCall` and that the
  /// session's context has not yet received, usually none.
  InjectedContext buildToolContext(ContextRequest request, ToolCall toolCall);

  /// Returns the context for `output`; see [#buildFailureContext(ContextRequest, String)].
  default InjectedContext buildFailureContext(String session, String output) {
    return buildFailureContext(ContextRequest.of(session), output);
  }

  /// Returns the lesson, from this or another project, for the error in a failed command's
  /// `output`. A session's context receives it once, even if the brief contained it.
  InjectedContext buildFailureContext(ContextRequest request, String output);

  /// Returns the interface that explains why each item is in or out of the contexts for `request`.
  ContextExplainer getExplainer(ContextRequest request);

  /// Returns the interface for reading and editing individual memories.
  Memories getMemories();

  /// Returns the log of past sessions.
  Journal journal();

  /// Returns the interface for exporting and importing this project's data.
  DataTransfer getDataTransfer();

  /// Returns the project's statistics.
  Stats getStats();

  /// Returns a user-facing message for each failing plugin, and one if no ranker contributes
  /// candidates. The call is cheap.
  List<String> warnings();

  /// Enables or disables this project. Turns from a disabled interval are never captured, even
  /// later.
  void setEnabled(boolean enabled);

  /// Returns true if none of the owner, this project and its settings disables memory.
  boolean isEnabled();

  /// Returns true if memory is enabled for both this project and `session`.
  boolean isEnabled(String session);

  /// Returns `text` as it would be stored after redaction.
  String redactText(String text);

  /// Applies the current redactors to all stored data.
  ///
  /// @return the number of changed items
  int redactStoredData();

  /// Erases `target`, purges it from the store's files, and returns a report.
  ///
  /// Erasing a memory also erases its previous versions, its quotes in its source turns, and its
  /// verbatim repeats in its source sessions and in the sessions that it was injected into. Other
  /// memories and their quotes are retained, including one that it superseded. Erasing a turn or a
  /// session also erases the memories that have no other source, unless the user saved or pinned
  /// them. The erased data is not captured or imported again, but a new statement of it is stored.
  ///
  /// @throws MemoryNotFoundException if an id is unknown; nothing is erased then
  ErasureReport erase(ErasureTarget target);

  /// Returns the report that [#erase] would return now, and changes nothing.
  ///
  /// @throws MemoryNotFoundException if an id is unknown
  ErasureReport previewErasure(ErasureTarget target);

  /// Erases the memories and turns with `ids`; see [#erase].
  default void forget(List<String> ids) {
    erase(new ErasureTarget.Items(ids));
  }

  /// Erases `session` and the memories that have no other source; see [#erase].
  default void forgetSession(String session) {
    erase(new ErasureTarget.EntireSession(session));
  }

  /// Erases the project, and prevents its past turns from being captured again.
  default void forgetProject() {
    erase(new ErasureTarget.EntireProject());
  }
}
