package dev.carryover.internal.inject;

import dev.carryover.Handoff;
import dev.carryover.Session;
import dev.carryover.internal.storage.HandoffExcerpts;
import dev.carryover.internal.storage.ProjectTransaction;
import dev.carryover.text.Analyzer;
import dev.carryover.text.Texts;
import java.io.File;
import java.util.List;
import java.util.StringJoiner;

/// Formats a session's handoff as one line of about 100 tokens.
final class HandoffFormatter {
  /// The size up to which details are added to the task, the open items and the next step.
  private static final int MAX_TOKENS = 110;

  private static final int MAX_FIELD_LENGTH = 150;
  private static final int MIN_SUBJECT_TERM_COUNT = 3;

  private final Handoff handoff;
  private final StaleSentenceFilter staleFilter;
  private final String rootPrefix;

  HandoffFormatter(ProjectTransaction transaction, Session session) {
    handoff = session.handoff();
    staleFilter =
        StaleSentenceFilter.loadFilter(
            transaction.getMemories(),
            session.id(),
            String.join(
                " ", handoff.task(), handoff.latest(), handoff.stopped(), handoff.summary()));
    rootPrefix = transaction.project().root().map(root -> root + File.separator).orElse("");
  }

  /// Returns the line, or an empty string if the session has no task that may be injected.
  String formatLine() {
    String line = filterText(handoff.summary());
    if (line.isEmpty()) {
      line = formatRequestsAndRemainingWork();
    }
    List<String> projectFiles =
        handoff.files().reversed().stream()
            .filter(file -> !new File(file).isAbsolute())
            .limit(3)
            .toList();
    return line.isEmpty()
        ? ""
        : addIfFits(line, formatField("Files", joinItems(projectFiles, ", ")));
  }

  private String formatRequestsAndRemainingWork() {
    String task = filterText(handoff.task());
    String latestRequest = filterText(handoff.latest());
    List<String> todos =
        handoff.todos().stream().filter(todo -> !filterText(todo).isEmpty()).toList();
    if (task.isEmpty() && latestRequest.isEmpty() && todos.isEmpty()) {
      return "";
    }
    String remainingWork =
        formatField("Open", joinItems(todos, "; "))
            + formatField("Next", filterText(handoff.nextStep()));
    String line = formatRequests(task, latestRequest) + remainingWork;
    if (Texts.estimateTokenCount(line) > MAX_TOKENS) {
      line =
          formatRequests(getFirstSentence(task), getFirstSentence(latestRequest)) + remainingWork;
    }
    String lastSentence = HandoffExcerpts.extractLastSentence(filterText(handoff.stopped()));
    return handoff.nextStep().isEmpty() && hasOwnSubject(lastSentence)
        ? addIfFits(line, formatField("Stopped at", lastSentence)).strip()
        : line.strip();
  }

  private static String formatRequests(String task, String latestRequest) {
    // An opening question such as "What next?" names no work.
    return task.isEmpty()
            || (task.endsWith("?") && !hasOwnSubject(task) && !latestRequest.isEmpty())
        ? formatField("Task", latestRequest)
        : formatField("Task", task)
            + formatField("Last asked", hasOwnSubject(latestRequest) ? latestRequest : "");
  }

  /// Returns false for a remark such as "go ahead" or "Let me fix this".
  private static boolean hasOwnSubject(String text) {
    return Analyzer.extractTerms(text).size() >= MIN_SUBJECT_TERM_COUNT;
  }

  private static String getFirstSentence(String text) {
    String sentence = text.isEmpty() ? "" : Texts.splitSentences(text).getFirst().strip();
    return Texts.truncate(hasOwnSubject(sentence) ? sentence : text, MAX_FIELD_LENGTH);
  }

  private String filterText(String text) {
    return staleFilter.removeStaleSentences(text).replace(rootPrefix, "").strip();
  }

  private static String addIfFits(String line, String field) {
    return Texts.estimateTokenCount(line + field) <= MAX_TOKENS ? line + field : line;
  }

  /// Returns the field with a leading space, or an empty string if `value` is empty.
  private static String formatField(String label, String value) {
    if (value.isEmpty()) {
      return "";
    }
    boolean endsSentence = ".?!…。".indexOf(value.charAt(value.length() - 1)) >= 0;
    String sentence = value.endsWith(":") ? value.substring(0, value.length() - 1) : value;
    return " " + label + ": " + sentence + (endsSentence ? "" : ".");
  }

  /// Joins the leading `items` that fit, at least one, and adds the number of the others.
  private static String joinItems(List<String> items, String separator) {
    StringJoiner joined = new StringJoiner(separator);
    for (int index = 0; index < items.size(); index++) {
      if (index > 0 && joined.length() + items.get(index).length() > MAX_FIELD_LENGTH) {
        return joined + " (+" + (items.size() - index) + " more)";
      }
      joined.add(items.get(index));
    }
    return joined.toString();
  }
}
