package dev.carryover.rank;

import dev.carryover.Role;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;

/// Divides a session into exchanges. An exchange is a prompt and the turns before the next prompt.
///
/// A coding agent writes several progress messages for each prompt ("Let me run the tests"). They
/// are short and use the task's words, so BM25 favours them, yet what was decided or discovered is
/// in the prompt and in the final reply. They also move those two out of each other's
/// neighbourhood.
final class SessionOutline {
  /// The doc of a prompt or a final reply that an exchange lacks.
  static final long NO_DOC = -1;

  private static final double REPLY_FACTOR = 0.85;
  private static final double PROGRESS_FACTOR = 0.7;

  /// The docs of the user's prompt and of the agent's last message in response to it.
  record Exchange(long promptDoc, long finalReplyDoc) {}

  private static final Exchange NO_EXCHANGE = new Exchange(NO_DOC, NO_DOC);

  private final long[] docs;
  private final Role[] roles;
  private final Exchange[] exchanges;

  SessionOutline(SortedMap<Long, Role> rolesByDoc) {
    docs = new long[rolesByDoc.size()];
    roles = new Role[docs.length];
    exchanges = new Exchange[docs.length];
    int index = 0;
    for (Map.Entry<Long, Role> turn : rolesByDoc.entrySet()) {
      docs[index] = turn.getKey();
      roles[index++] = turn.getValue();
    }
    for (int start = 0; start < docs.length; ) {
      start = addExchange(start);
    }
  }

  /// Adds the exchange that begins at the index `start`, and returns the index after it.
  private int addExchange(int start) {
    long finalReplyDoc = NO_DOC;
    int end = start;
    do {
      finalReplyDoc = roles[end] == Role.ASSISTANT ? docs[end] : finalReplyDoc;
      end++;
    } while (end < docs.length && roles[end] != Role.USER && roles[end] != Role.AUTOMATION);
    long promptDoc = roles[start] == Role.USER ? docs[start] : NO_DOC;
    Arrays.fill(exchanges, start, end, new Exchange(promptDoc, finalReplyDoc));
    return end;
  }

  /// Returns the exchange that contains `doc`.
  Exchange getExchange(long doc) {
    int index = Arrays.binarySearch(docs, doc);
    return index < 0 ? NO_EXCHANGE : exchanges[index];
  }

  /// Returns the factor, from 0 to 1, by which the role of `doc` scales its score. It is 1 if the
  /// corpus provides no roles, and otherwise 0 if the session has no such turn.
  double getRoleFactor(long doc) {
    int index = Arrays.binarySearch(docs, doc);
    if (index < 0) {
      return docs.length == 0 ? 1 : 0;
    }
    return switch (roles[index]) {
      case USER -> 1;
      case ASSISTANT -> exchanges[index].finalReplyDoc() == doc ? REPLY_FACTOR : PROGRESS_FACTOR;
      case TOOL -> REPLY_FACTOR;
      case AUTOMATION -> PROGRESS_FACTOR;
    };
  }
}
