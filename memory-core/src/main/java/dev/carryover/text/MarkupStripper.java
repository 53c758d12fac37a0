package dev.carryover.text;

import java.util.function.Predicate;

/// Removes the elements of a message that its author did not write.
public final class MarkupStripper {
  /// The name of the element that encloses injected context.
  public static final String CONTEXT_TAG = "carryover-memory";

  private static final String PASTED_CONTENT_TAG = "pasted_content";

  private MarkupStripper() {}

  /// Returns `message` without injected context, so that it is not extracted again.
  public static String stripInjectedContext(String message) {
    return message.contains("</" + CONTEXT_TAG + ">")
        ? stripElements(message, CONTEXT_TAG::equals, true)
        : message;
  }

  /// Returns `prompt` without the content that was pasted into it.
  public static String stripPastedContent(String prompt) {
    return stripElements(prompt, PASTED_CONTENT_TAG::equals, true);
  }

  /// Returns `text` without the elements whose name passes `nameFilter`. An opening tag without a
  /// closing tag is retained, since the author may be writing about it.
  public static String stripClosedElements(String text, Predicate<String> nameFilter) {
    return stripElements(text, nameFilter, false);
  }

  /// Returns the stripped content of the first element called `name`, or an empty string. The
  /// element must have no attributes.
  public static String getElementContent(String text, String name) {
    int openIndex = text.indexOf("<" + name + ">");
    int closeIndex = openIndex < 0 ? -1 : text.indexOf("</" + name + ">", openIndex);
    return closeIndex < 0 ? "" : text.substring(openIndex + name.length() + 2, closeIndex).strip();
  }

  /// Removes elements. If `stripUnclosed` is true, an unclosed one extends to the end of `text`.
  private static String stripElements(
      String text, Predicate<String> nameFilter, boolean stripUnclosed) {
    StringBuilder output = new StringBuilder();
    // A search for a closing tag cannot succeed past this index.
    int lastCloseIndex = text.lastIndexOf("</");
    int offset = 0;
    for (int openIndex = text.indexOf('<');
        openIndex >= 0;
        openIndex = text.indexOf('<', Math.max(offset, openIndex + 1))) {
      String name = readName(text, openIndex + 1);
      if (!nameFilter.test(name)) {
        continue;
      }
      int closeIndex = openIndex > lastCloseIndex ? -1 : text.indexOf("</" + name, openIndex);
      int end = closeIndex < 0 ? -1 : text.indexOf('>', closeIndex);
      if (end >= 0 || stripUnclosed) {
        output.append(text, offset, openIndex);
        offset = end < 0 ? text.length() : end + 1;
      }
    }
    return offset == 0 ? text : output.append(text, offset, text.length()).toString().strip();
  }

  private static String readName(String text, int start) {
    int end = start;
    while (end < text.length()
        && (Character.isLetterOrDigit(text.charAt(end)) || "-_".indexOf(text.charAt(end)) >= 0)) {
      end++;
    }
    return text.substring(start, end);
  }
}
