package dev.carryover.internal.storage;

import dev.carryover.AllProjects;
import dev.carryover.Item;
import dev.carryover.Project;
import dev.carryover.Session;
import dev.carryover.store.JournalTable;
import dev.carryover.store.MemoryTable;
import dev.carryover.store.StoredItem;
import dev.carryover.store.Tables;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// Finds items and sessions by a prefix of their id, in all scopes of one owner.
///
/// @param limit the maximum number of results of each type from each scope
public record IdPrefixFinder(Tables tables, String prefix, int limit) {
  /// Rejects a `limit` below 1.
  public IdPrefixFinder {
    IdValidator.requireWellFormed("prefix", prefix);
    if (limit < 1) {
      throw new IllegalArgumentException("limit must be >= 1, but was " + limit + ".");
    }
  }

  public List<AllProjects.Result<Item>> findItems() {
    return findInAllScopes(this::findItems);
  }

  public List<AllProjects.Result<Session>> findSessions() {
    return findInAllScopes(scopeId ->
        tables.getJournalTable(scopeId).findSessionsByPrefix(prefix, limit).stream()
            .map(JournalTable.SessionRow::session));
  }

  private Stream<Item> findItems(String scopeId) {
    MemoryTable memories = tables.getMemoryTable(scopeId);
    JournalTable journal = tables.getJournalTable(scopeId);
    return Stream.<StoredItem<? extends Item>>concat(
            Ids.parseMemoryIdPrefix(prefix).stream()
                .map(docs -> memories.listDocsInRange(docs.first(), docs.last(), limit))
                .flatMap(docs -> memories.findByDocs(docs).stream()),
            Ids.parseTurnIdPrefix(prefix).stream()
                .flatMap(keys -> journal.listByKeyRange(keys.first(), keys.last(), limit).stream()))
        .map(StoredItem::item);
  }

  private <T> List<AllProjects.Result<T>> findInAllScopes(Function<String, Stream<T>> query) {
    return tables.listProjects().stream()
        .sorted(Comparator.comparing(Project::name).thenComparing(Project::id))
        .flatMap(project ->
            query.apply(project.id()).map(value -> ProjectListing.createResult(project, value)))
        .toList();
  }
}
