package dev.carryover.internal.inject;

import dev.carryover.internal.storage.ProjectStore;
import dev.carryover.text.DurableWording;
import dev.carryover.text.MarkupStripper;
import java.util.Set;
import java.util.function.Supplier;

/// Asks the agent to save what a prompt states, where no model extractor would learn it.
///
/// @param extractorNames the names of the enabled extractors
public record SaveReminder(
    ProjectStore store, Set<String> extractorNames, Supplier<InjectionHistory> historySupplier) {
  private static final int MAX_REMINDERS_PER_SESSION = 3;
  private static final String MODEL_EXTRACTOR = "model";

  /// The element prevents the reminder from being captured as the user's words.
  private static final String REMINDER =
      "<"
          + MarkupStripper.CONTEXT_TAG
          + ">If this message states a lasting rule, decision or fact, save it with the remember tool.</"
          + MarkupStripper.CONTEXT_TAG
          + ">";

  /// Returns the reminder for `prompt` and logs it, or returns an empty string.
  public String buildReminder(String prompt) {
    if (extractorNames.contains(MODEL_EXTRACTOR)
        || !DurableWording.occursIn(MarkupStripper.stripInjectedContext(prompt))) {
      return "";
    }
    InjectionHistory history = historySupplier.get();
    if (history.getReminderCount() >= MAX_REMINDERS_PER_SESSION
        || !store.readInTransaction(history::isInjectionEnabled)) {
      return "";
    }
    history.recordReminder(REMINDER);
    return REMINDER;
  }
}
