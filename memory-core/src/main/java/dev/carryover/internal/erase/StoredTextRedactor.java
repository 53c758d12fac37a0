package dev.carryover.internal.erase;

import dev.carryover.Entry;
import dev.carryover.Filter;
import dev.carryover.Memory;
import dev.carryover.Session;
import dev.carryover.internal.plugin.TextSanitizer;
import dev.carryover.internal.storage.JournalRepository;
import dev.carryover.internal.storage.MemoryRepository;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.internal.storage.Tombstones;
import dev.carryover.internal.storage.UserScope;
import dev.carryover.store.JournalTable.SessionRow;
import dev.carryover.store.StateTable;
import dev.carryover.store.StoredItem;
import java.util.ArrayList;
import java.util.List;

/// Applies the current redactors to everything that a project has stored.
public final class StoredTextRedactor {
  private final ProjectTransaction transaction;
  private final TextSanitizer sanitizer;
  private final TextSanitizer userScopeSanitizer;
  private int changedCount;

  public StoredTextRedactor(
      ProjectTransaction transaction, TextSanitizer sanitizer, TextSanitizer userScopeSanitizer) {
    this.transaction = transaction;
    this.sanitizer = sanitizer;
    this.userScopeSanitizer = userScopeSanitizer;
  }

  /// Returns the number of memories and turns that changed.
  public int redactAll() {
    MemoryRepository repository = transaction.getMemories();
    for (String scopeId : transaction.getScopeIds()) {
      TextSanitizer scopeSanitizer = scopeId.equals(UserScope.ID) ? userScopeSanitizer : sanitizer;
      repository.forEachPage(
          scopeId,
          repository.findDocs(scopeId, Filter.ALL),
          page -> redactMemories(page, scopeSanitizer));
    }
    JournalRepository journal = transaction.getJournal();
    journal.forEachPage(journal.findDocs(Filter.ALL), this::redactTurns);
    journal.listSessions().forEach(this::redactSession);
    journal.findStatusLine().map(sanitizer::redactText).ifPresent(journal::saveStatusLine);
    deletePrivateSpeakers(transaction.getProjectState());
    return changedCount;
  }

  private void redactMemories(List<Memory> page, TextSanitizer scopeSanitizer) {
    List<Memory> changed = new ArrayList<>();
    for (Memory memory : page) {
      Memory redacted =
          scopeSanitizer
              .sanitizeMemory(memory)
              .orElseGet(() -> replaceText(memory, scopeSanitizer));
      if (!redacted.equals(memory)) {
        changed.add(redacted);
      }
    }
    transaction.getMemories().saveMemories(changed);
    changedCount += changed.size();
  }

  /// Returns `memory`, whose text is all private, with a placeholder and its other fields redacted.
  private static Memory replaceText(Memory memory, TextSanitizer scopeSanitizer) {
    Memory replaced =
        memory.toBuilder().text(Tombstones.ERASED_TEXT_PLACEHOLDER).sources(List.of()).build();
    return scopeSanitizer.sanitizeMemory(replaced).orElse(replaced);
  }

  private void redactTurns(List<StoredItem<Entry>> page) {
    changedCount +=
        transaction
            .getJournal()
            .rewriteEntries(page, entry -> sanitizer.sanitizeTurn(entry.item().turn()))
            .size();
  }

  private void redactSession(SessionRow row) {
    Session session = row.session();
    Session redacted =
        new Session(
            session.id(),
            session.agent(),
            session.started(),
            session.last(),
            sanitizer.redactText(session.branch()),
            session.prompts(),
            session.handoff());
    SessionRow redactedRow = new SessionRow(row.number(), row.length(), row.state(), redacted);
    transaction.getJournal().getTable().putSession(redactedRow);
    transaction.getJournal().rewriteHandoff(redactedRow, sanitizer::redactText);
  }

  private void deletePrivateSpeakers(StateTable state) {

    for (String speaker : state.getAllValues(StateNamespaces.SPEAKER).keySet()) {
      if (!sanitizer.redactText(speaker).equals(speaker)) {
        state.deleteValue(StateNamespaces.SPEAKER, speaker);
      }
    }
  }
}
