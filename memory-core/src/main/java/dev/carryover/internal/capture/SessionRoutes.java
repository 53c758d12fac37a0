package dev.carryover.internal.capture;

import dev.carryover.Session;
import dev.carryover.internal.storage.Ids;
import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.internal.storage.StateNamespaces;
import dev.carryover.spi.Extractor;
import dev.carryover.spi.RoutedExtractor;
import dev.carryover.store.JournalTable;
import dev.carryover.store.WorkQueue.WorkItem;
import java.util.List;
import java.util.Optional;

/// Binds sessions to the routes of `extractor`. It has no effect unless that is a
/// [RoutedExtractor].
record SessionRoutes(ProjectStore store, String extractorName, Extractor extractor) {
  /// Binds each session of `rows` that has no route yet to the route of this process.
  void bindSessions(List<WorkItem> rows) {
    if (extractor instanceof RoutedExtractor routed
        && !store
            .readInTransaction(transaction -> listUnboundSessions(transaction, rows))
            .isEmpty()) {
      store.updateInTransaction(transaction -> {
        for (Session session : listUnboundSessions(transaction, rows)) {
          transaction
              .getProjectState()
              .putValue(
                  StateNamespaces.ROUTE, getKey(session.id()), hashRoute(routed, session.agent()));
        }
      });
    }
  }

  /// Returns true unless the session `sessionId` of `agent` is bound to another route.
  boolean matchesRoute(String sessionId, String agent) {
    return !(extractor instanceof RoutedExtractor routed)
        || store
            .readInTransaction(transaction -> findRoute(transaction, sessionId))
            .map(hashRoute(routed, agent)::equals)
            .orElse(true);
  }

  private List<Session> listUnboundSessions(ProjectTransaction transaction, List<WorkItem> rows) {
    return rows.stream()
        .map(WorkItem::session)
        .distinct()
        .filter(sessionId -> findRoute(transaction, sessionId).isEmpty())
        .flatMap(sessionId -> transaction.getJournal().findSession(sessionId).stream())
        .map(JournalTable.SessionRow::session)
        .toList();
  }

  private Optional<String> findRoute(ProjectTransaction transaction, String sessionId) {
    return transaction.getProjectState().findValue(StateNamespaces.ROUTE, getKey(sessionId));
  }

  private String getKey(String sessionId) {
    return Long.toHexString(Ids.computeHash(extractorName, sessionId));
  }

  private static String hashRoute(RoutedExtractor routed, String agent) {
    return Long.toHexString(Ids.computeHash(routed.getRoute(agent)));
  }
}
