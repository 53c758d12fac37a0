package dev.carryover.rules.lexicon;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Extracts the lines of a message that the user wrote, and omits pasted text.
public final class PastedTextFilter {
  /// A longer message is a pasted document, of which the user wrote only the start and the end.
  private static final int MAX_USER_TEXT_LENGTH = 3_000;

  private static final int USER_TEXT_MARGIN = 600;
  private static final int MIN_WRAPPED_LINE_LENGTH = 60;

  /// The search for each closing tag reads the rest of the message.
  private static final int MAX_UNCLOSED_TAGS = 20;

  private static final Pattern TAG =
      Pattern.compile("<([a-zA-Z][\\w-]{2,40})(?: [^<>\\n]{0,200})?>");
  private static final Pattern BULLET =
      Pattern.compile("\\s{0,8}(?:[-*•]|\\d{1,2}[.)-]|\\d{1,2}(?=、).|\\[[ x]])?\\s{0,8}");
  private static final Pattern PROGRAM_OUTPUT =
      Pattern.compile(
          """
          [>$#|│├└❯●⎿◆{}<+]|//|/\\*|at \\S++ ?\\(|\\[?\\d{2,4}[-:/]\\d\\d[-:/]\\d\\d|\\[[A-Z]{3,8}]\
          |(?:npm (?:ERR|WARN|warn|error)|ERROR|WARN|INFO|DEBUG|FAIL|Traceback)\\b\
          |(?:\\w{0,40}(?:Error|Exception)|error|warning|Warning|hint|fatal|Assistant|Claude):\
          """);

  /// Headings of examples, which are not instructions.
  private static final Set<String> COUNTEREXAMPLE_HEADINGS =
      Set.of("bad", "bad example", "wrong", "incorrect", "before", "错误示例", "错误写法", "反例");

  private PastedTextFilter() {}

  /// One line that the user wrote, without its list marker.
  ///
  /// @param listItem true if the line had a bullet or a number
  /// @param insideLongText true if the line is far from both ends of a long text, which was
  ///   probably pasted
  public record UserLine(String text, boolean listItem, boolean insideLongText) {}

  /// Returns the user's lines. The text of each is a substring of `message`.
  public static List<UserLine> extractUserLines(String message) {
    List<UserLine> lines = new ArrayList<>();
    for (String part : splitOutsideTags(message)) {
      boolean inFence = false;
      boolean pasteIntroduced = false;
      boolean inPaste = false;
      for (int start = 0, end; start < part.length(); start = end + 1) {
        end = findLineEnd(part, start);
        String line = part.substring(start, end).strip();
        int fenceOffset = Math.max(line.indexOf("```"), line.indexOf("~~~"));
        if (fenceOffset >= 0) {
          if (!inFence && fenceOffset > 0) {
            lines.add(new UserLine(line.substring(0, fenceOffset), false, false));
          }
          inFence ^= line.indexOf("```", fenceOffset + 3) < 0;
          pasteIntroduced = false;
        } else if (line.isEmpty()) {
          inPaste = false;
        } else if (pasteIntroduced || inPaste) {
          pasteIntroduced = false;
          inPaste = true;
        } else if (!inFence) {
          Matcher bulletMatcher = BULLET.matcher(line);
          boolean decimal =
              line.length() > 2
                  && Character.isDigit(line.charAt(0))
                  && Character.isDigit(line.charAt(2));
          String text =
              !decimal && !line.startsWith("--") && bulletMatcher.lookingAt()
                  ? line.substring(bulletMatcher.end())
                  : line;
          if (isProse(text)) {
            boolean insideLongText =
                part.length() > MAX_USER_TEXT_LENGTH
                    && start > USER_TEXT_MARGIN
                    && end < part.length() - USER_TEXT_MARGIN;
            lines.add(new UserLine(text, text.length() < line.length(), insideLongText));
            pasteIntroduced = isPasteIntroduction(text);
          }
        }
      }
    }
    return lines;
  }

  /// Returns the end offset of the line at `start`; a hard-wrapped sentence is one line.
  private static int findLineEnd(String text, int start) {
    int lineStart = start;
    while (true) {
      int end = text.indexOf('\n', lineStart);
      if (end < 0) {
        return text.length();
      }
      int lastOffset = end > 0 && text.charAt(end - 1) == '\r' ? end - 2 : end - 1;
      boolean wrapped =
          lastOffset - lineStart >= MIN_WRAPPED_LINE_LENGTH
              && lastOffset - lineStart < 2 * MIN_WRAPPED_LINE_LENGTH
              && end + 1 < text.length()
              && Character.isLowerCase(text.charAt(end + 1))
              && (Character.isLowerCase(text.charAt(lastOffset)) || text.charAt(lastOffset) == ',');
      if (!wrapped) {
        return end;
      }
      lineStart = end + 1;
    }
  }

  /// Returns the parts of `message` outside elements such as `<pasted_content>`. A placeholder such
  /// as `<id>` is retained.
  private static List<String> splitOutsideTags(String message) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int unclosedTagCount = 0;
    Matcher tagMatcher = TAG.matcher(message);
    int offset = message.indexOf('<');
    while (offset >= 0
        && offset < message.length()
        && unclosedTagCount < MAX_UNCLOSED_TAGS
        && tagMatcher.find(offset)) {
      String closingTag = "</" + tagMatcher.group(1);
      int closingOffset = message.indexOf(closingTag, tagMatcher.end());
      offset = tagMatcher.end();
      if (closingOffset >= 0 || tagMatcher.group(1).startsWith("pasted")) {
        parts.add(message.substring(start, tagMatcher.start()));
        int end = closingOffset < 0 ? -1 : message.indexOf('>', closingOffset);
        start = end < 0 ? message.length() : end + 1;
        offset = start;
      } else {
        unclosedTagCount++;
      }
    }
    int pastedTagOffset = message.indexOf("<pasted", start);
    parts.add(message.substring(start, pastedTagOffset < 0 ? message.length() : pastedTagOffset));
    return parts;
  }

  private static boolean isProse(String line) {
    if (line.isEmpty()
        || ("{};".indexOf(line.charAt(line.length() - 1)) >= 0 && line.indexOf('(') >= 0)) {
      return false;
    }
    boolean hashtag =
        line.length() > 1 && line.charAt(0) == '#' && Character.isLetter(line.charAt(1));
    return hashtag || !PROGRAM_OUTPUT.matcher(line).lookingAt();
  }

  /// Matches "here is the review:", "the README says:" and "Bad:".
  private static boolean isPasteIntroduction(String line) {
    if (!line.endsWith(":") && !line.endsWith("：")) {
      return false;
    }
    List<Clause> clauses = Clause.splitTokens(Tokenizer.tokenize(line));
    if (clauses.isEmpty()) {
      return false;
    }
    Clause lastClause = clauses.getLast();
    if (COUNTEREXAMPLE_HEADINGS.contains(
        line.substring(0, line.length() - 1).toLowerCase(Locale.ROOT))) {
      return true;
    }
    return lastClause.hasAnyCue(Cue.REPORTING_VERB, Cue.PASTED_CONTENT)
        && !lastClause.hasAnyCue(Cue.RULE, Cue.REMEMBER, Cue.FROM_NOW_ON)
        && !lastClause.isIntroductory();
  }
}
