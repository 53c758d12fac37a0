package dev.carryover.internal.storage;

import dev.carryover.Turn;
import dev.carryover.text.Analyzer;
import dev.carryover.text.MarkupStripper;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Selects the parts of a session's messages that its handoff contains.
public final class HandoffExcerpts {
  private static final int MAX_EXCERPT_LENGTH = 200;
  private static final int MAX_COMMAND_LENGTH = 400;
  private static final int MAX_SCANNED_LENGTH = 6_000;
  private static final int MIN_REQUEST_TERM_COUNT = 2;
  private static final int MIN_RESULT_TERM_COUNT = 3;
  private static final double MIN_WORD_FRACTION = 0.5;

  /// The number of a reply's last lines in which the agent says what remains.
  private static final int CLOSING_LINE_COUNT = 8;

  private static final Pattern OUTPUT_LINE =
      Pattern.compile(
          "^(?:\\s{2,}(?![-*\\d])|\\t|[|>$❯✓✔✗✖✘⚠•{}\\[<]|`★|\\d[\\d:/T.-]{7,}|at \\S+[(:]|Traceback"
              + "|npm ERR|(?i:[\\w.$]*(?:error|exception)|warning|fatal|panic)\\b[^:]{0,30}:"
              + "|(?:ERROR|WARN|INFO|DEBUG|FAIL|PASS)\\b)");
  private static final Pattern WORD =
      Pattern.compile("[(\"']?\\p{L}[\\p{L}\\p{M}'’-]*[)\"',.:;?!]*|.*[\\u2E80-\\uD7AF].*");
  private static final Pattern LIST_MARKER = Pattern.compile("^(?:[-*]|\\d+[.)]) +");

  /// The label of a list, or of a sentence, of remaining work.
  private static final Pattern REMAINING_WORK_LABEL =
      Pattern.compile(
          "(?i)^(?:next(?: steps?| up)?|remaining(?: [\\w.]+){0,4}|still (?:to do|open|needed)"
              + "|what['’]s (?:left|next)|to-?dos?|open items|left to do)(?::\\s*|$)");

  private static final Pattern REMAINING_WORK =
      Pattern.compile(
          "(?i)\\b(?:(?<!(?:was|were) )still (?:missing|fail(?:s|ing)?|needs?|have to|to do|open"
              + "|broken|pending)|not (?:\\w+ ){1,3}yet|not yet|(?:haven|isn|aren)['’]t (?:\\w+ ){1,3}yet"
              + "|next step|remains? to be|left to do|(?:is|are) next|blocked (?:on|by)"
              + "|half done|next,? (?:i|we)(?:['’]ll| will| need))\\b");
  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("(?i)^(?:now,? )?(?:let me(?! know)|i need to)\\b|^now,? i['’]ll|:$");
  private static final Pattern RESULT_SENTENCE = Pattern.compile(".*(?:[.!:。]|https?://\\S+)");
  private static final Pattern COMPLETION =
      Pattern.compile(
          "(?i)\\b(?:done|complete[d]?|finished|fixed|merged|pushed|committed|created|released"
              + "|added|removed|updated|ready|pass(?:es|ed)?|successfully)\\b");

  private HandoffExcerpts() {}

  /// Returns the beginning of the user's own prose in a prompt, without pasted code and output, or
  /// the title of an approved plan. Returns an empty string if `turn` has no such request.
  public static String extractRequest(Turn turn) {
    if (turn.act() != Turn.Act.PROMPT) {
      return turn.act() == Turn.Act.APPROVAL && turn.text().startsWith(Turn.PLAN_APPROVAL_PREFIX)
          ? turn.text().substring(Turn.PLAN_APPROVAL_PREFIX.length())
          : "";
    }
    String text =
        Texts.truncate(MarkupStripper.stripPastedContent(turn.text()), MAX_SCANNED_LENGTH);
    String request = joinWithinLimit(Texts.splitSentences(String.join("\n", listProse(text))), " ");
    return Analyzer.extractTerms(request).size() < MIN_REQUEST_TERM_COUNT ? "" : request;
  }

  /// Returns the work that the end of the agent's `reply` declares as remaining, or an empty
  /// string. An offer in the form of a question is not remaining work.
  public static String extractNextStep(String reply) {
    List<String> lines = listProse(Texts.truncateMiddle(reply, MAX_SCANNED_LENGTH));
    lines = lines.subList(Math.max(0, lines.size() - CLOSING_LINE_COUNT), lines.size());
    String nextStep = "";
    for (int index = 0; index < lines.size(); index++) {
      List<String> followingLines = lines.subList(index + 1, lines.size());
      for (String sentence : Texts.splitSentences(lines.get(index))) {
        Matcher label = REMAINING_WORK_LABEL.matcher(sentence.strip());
        if (label.find()) {
          String remainder = sentence.strip().substring(label.end());
          if (!remainder.endsWith("?")) {
            return remainder.isEmpty()
                ? joinListItems(followingLines)
                : Texts.truncate(remainder, MAX_EXCERPT_LENGTH);
          }
        } else if (!sentence.strip().endsWith("?") && REMAINING_WORK.matcher(sentence).find()) {
          String statement = removeListMarker(sentence.strip());
          String items = statement.endsWith(":") ? joinListItems(followingLines) : "";
          nextStep = Texts.truncate((statement + " " + items).strip(), MAX_EXCERPT_LENGTH);
        }
      }
    }
    return nextStep;
  }

  /// Returns the first sentence of the agent's `reply` that reports something, which "Done!" and
  /// "Here is a summary:" do not. A heading or a list item is returned only if there is none.
  public static String extractResult(String reply) {
    List<String> sentences = new ArrayList<>();
    List<String> fragments = new ArrayList<>();
    for (String line : listProse(Texts.truncate(reply, MAX_SCANNED_LENGTH))) {
      String text = removeListMarker(line);
      for (String sentence : Texts.splitSentences(text)) {
        boolean isSentence =
            text.equals(line) && RESULT_SENTENCE.matcher(sentence.strip()).matches();
        (isSentence ? sentences : fragments).add(sentence.strip().replaceFirst(":$", ""));
      }
    }
    return Stream.concat(sentences.stream(), fragments.stream())
        .filter(text ->
            !text.startsWith("Here") && Analyzer.extractTerms(text).size() >= MIN_RESULT_TERM_COUNT)
        .findFirst()
        .orElse(sentences.isEmpty() ? "" : sentences.getFirst());
  }

  /// Returns true if the agent's `reply` ends by announcing an action.
  public static boolean announcesAction(String reply) {
    return ANNOUNCEMENT.matcher(extractLastSentence(reply)).find();
  }

  /// Returns the command of `turn` on one line, without a here-document and what follows it.
  public static String extractCommandLine(Turn turn) {
    String command = turn.text().replace("\\\n", " ");
    int documentIndex = command.indexOf("<<");
    int end = documentIndex < 0 ? -1 : command.indexOf('\n', documentIndex);
    String lines = (end < 0 ? command : command.substring(0, end)).strip();
    return Texts.truncate(Texts.collapseWhitespace(lines.replace("\n", "; ")), MAX_COMMAND_LENGTH);
  }

  /// Returns true if the agent's `reply` ends by announcing an action, or is a brief remark that
  /// reports no result.
  public static boolean isInProgress(String reply) {
    return announcesAction(reply)
        || (reply.length() <= MAX_EXCERPT_LENGTH && !COMPLETION.matcher(reply).find());
  }

  /// Returns the last sentence of `reply`, or an empty string if that is not prose of its own.
  public static String extractLastSentence(String reply) {
    List<String> sentences = Texts.splitSentences(reply);
    String sentence = sentences.isEmpty() ? "" : sentences.getLast().strip();
    return sentence.length() > MAX_EXCERPT_LENGTH
            || sentence.contains("```")
            || !consistsMostlyOfWords(sentence)
        ? ""
        : sentence;
  }

  /// Returns the lines of `text` that are neither code nor a program's output, without emphasis.
  private static List<String> listProse(String text) {
    List<String> prose = new ArrayList<>();
    boolean inCodeBlock = false;
    for (String line : text.strip().lines().toList()) {
      if (line.stripLeading().startsWith("```")) {
        inCodeBlock = !inCodeBlock;
      } else if (!inCodeBlock && !OUTPUT_LINE.matcher(line).find()) {
        String plainLine =
            Texts.collapseWhitespace(line.replace("**", "")).replaceFirst("^#+ ", "");
        if (consistsMostlyOfWords(removeListMarker(plainLine))) {
          prose.add(plainLine);
        }
      }
    }
    return prose;
  }

  private static boolean consistsMostlyOfWords(String line) {
    List<String> tokens = List.of(line.replaceAll("`[^`]+`|^/[\\w:-]+(?= |$)", "name").split(" "));
    return tokens.stream().filter(WORD.asMatchPredicate()).count()
        >= MIN_WORD_FRACTION * tokens.size();
  }

  private static String removeListMarker(String line) {
    return LIST_MARKER.matcher(line).replaceFirst("");
  }

  private static String joinListItems(List<String> lines) {
    return joinWithinLimit(
        lines.stream()
            .takeWhile(LIST_MARKER.asPredicate())
            .map(HandoffExcerpts::removeListMarker)
            .toList(),
        "; ");
  }

  /// Joins the leading `parts` that fit. One is truncated only if the result is otherwise short.
  private static String joinWithinLimit(List<String> parts, String separator) {
    String joined = "";
    for (String part : parts) {
      String extended = (joined.isEmpty() ? "" : joined + separator) + part.strip();
      if (extended.length() > MAX_EXCERPT_LENGTH) {
        return joined.length() < MAX_EXCERPT_LENGTH / 2
            ? Texts.truncate(extended, MAX_EXCERPT_LENGTH)
            : joined;
      }
      joined = extended;
    }
    return joined;
  }
}
