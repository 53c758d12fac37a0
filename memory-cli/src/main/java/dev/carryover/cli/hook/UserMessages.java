package dev.carryover.cli.hook;

import dev.carryover.Hit;
import dev.carryover.InjectedContext;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.cli.io.Printer;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/// The lines that hooks display to the user.
final class UserMessages {
  static final String SESSION_OFF =
      "Carryover is off for this conversation: nothing is stored or injected until you type"
          + " \"carryover on\".";
  static final String OFF_BY_VARIABLE =
      "Carryover is off for this conversation, because CARRYOVER_OFF is set.";
  static final String UNRESOLVED_FORK =
      "Carryover is paused until this turn ends, because this may be a fork of a conversation that is off.";

  private static final int MAX_WARNING_LENGTH = 300;
  private static final int MAX_NAMED_ITEMS = 3;

  /// The total length of the excerpts in one line.
  private static final int MAX_EXCERPTS_LENGTH = 90;

  private UserMessages() {}

  /// Counts the memories of `brief`, and names the new ones; empty if it has none.
  static String describeBrief(InjectedContext brief) {
    List<Item> newestFirst = new ArrayList<>();
    for (Hit hit : brief.hits()) {
      if (hit.item() instanceof Memory memory) {
        int index = 0;
        while (index < newestFirst.size() && newestFirst.get(index).time().isAfter(memory.time())) {
          index++;
        }
        newestFirst.add(index, memory);
      }
    }
    if (newestFirst.isEmpty()) {
      return "";
    }
    return "Carryover loaded "
        + Printer.formatCount(newestFirst.size(), "memory", "memories")
        + " ("
        + brief.newMemoryCount()
        + " new)."
        + describeItems(
            " New: ", newestFirst.subList(0, Math.min(brief.newMemoryCount(), newestFirst.size())));
  }

  static String describeInjection(InjectedContext injected) {
    List<Item> items = new ArrayList<>();
    for (Hit hit : injected.hits()) {
      items.add(hit.item());
    }
    return describeItems("Carryover recalled ", items);
  }

  static String describeLearnedMemories(List<Item> memories) {
    return describeItems("Carryover learned ", memories);
  }

  /// Returns `prefix` and the first few of `items` as id and excerpt; empty if there are none.
  private static String describeItems(String prefix, List<Item> items) {
    int namedCount = Math.min(items.size(), MAX_NAMED_ITEMS);
    StringJoiner line =
        new StringJoiner(
            " ",
            prefix,
            items.size() > namedCount ? " and " + (items.size() - namedCount) + " more" : "");
    for (Item item : items.subList(0, namedCount)) {
      line.add("[" + item.id() + "]").add(toExcerpt(item.text(), MAX_EXCERPTS_LENGTH / namedCount));
    }
    return items.isEmpty() ? "" : line.toString();
  }

  static String formatWarning(String summary, String cause) {
    return summary + ": " + toExcerpt(cause, MAX_WARNING_LENGTH) + " (see `carryover doctor`)";
  }

  private static String toExcerpt(String text, int maxLength) {
    return Texts.truncate(Texts.collapseWhitespace(text), maxLength);
  }
}
