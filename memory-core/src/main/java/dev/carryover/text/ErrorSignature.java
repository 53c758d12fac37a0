package dev.carryover.text;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/// Computes a key by which an error is recognized in another project or on another machine.
///
/// The signature is the most informative error line of the output, in lower case, without the parts
/// that differ between runs: colours, paths, positions, times, addresses and long numbers.
/// Signatures are stored, so an output that has one must keep it. It uses no regular expression,
/// because it runs in a cold hook.
public final class ErrorSignature {
  private static final int MAX_SIGNATURE_LENGTH = 160;
  private static final int MAX_LINE_LENGTH = 600;
  private static final int MAX_SHORT_OUTPUT_LINES = 12;

  /// The number of characters that are scanned at each end of a long output.
  private static final int SCANNED_END_LENGTH = 20_000;

  private static final String[] CAUSE_PHRASES =
      splitPhrases(
          """
          not found|cannot find|can't find|could not find|couldn't find|no such|no module named|\
          unknown |unrecognized|unrecognised|unsupported|not supported|invalid |denied|refused|\
          already in use|missing|required|requires|cannot |can't |could not|couldn't|unable to|\
          not permitted|not allowed|not defined|not installed|not set|not recognized|is not a|\
          does not|doesn't|has moved|deprecated|illegal|unexpected|externally|conflict|\
          out of memory|no space|timed out|must |incompatible|mismatch|undefined|unresolved|\
          找不到|未找到|无法|無法|不存在|拒绝|没有\
          """);
  private static final String[] ERROR_KEYWORDS =
      splitPhrases("error|exception|fatal|panic|err!|err_|failed|failure|错误|錯誤|失败|失敗");
  private static final String[] BOILERPLATE_PHRASES =
      splitPhrases(
          """
          exit code|exited with|exit status|complete log|for more information|re-run |rerun |\
          [help |elifecycle|command failed|traceback (most|build failed|tests failed|\
          see above|following error|compilation failed|failed to compile\
          """);
  private static final String[] IGNORED_LINE_PREFIXES =
      splitPhrases("warn|npm warn|[warn|(node:|hint|note|at |> |$ |+ |error: could not compile `");

  /// Maven's prefix of each error, which ends with the project's name and a colon.
  private static final String MAVEN_ERROR_PREFIX = "[ERROR] Failed to execute goal ";

  /// Words that occur in many errors; a signature needs two other words.
  private static final String GENERIC_WORDS =
      " error errors err fatal failed failure fail exception command no such file or directory not"
          + " found permission denied cannot can't could unable to the a an is was in of with bash"
          + " sh zsh line npm test tests timed out after occurred unknown unexpected something went"
          + " wrong ls cat cd access open find module resolve build assertionerror assertion expected but got be ";

  private ErrorSignature() {}

  /// Returns the signature of a failed command's `output`, or empty if no line is distinctive.
  public static Optional<String> of(String output) {
    Optional<String> line = findErrorLine(output);
    return line.isEmpty()
        ? line
        : Optional.of(Texts.truncate(normalizeLine(line.get()), MAX_SIGNATURE_LENGTH));
  }

  /// Returns the error line of `output` as a lesson quotes it: verbatim, except for paths and
  /// positions.
  public static String extractExcerpt(String output) {
    StringJoiner words = new StringJoiner(" ");
    String line = findErrorLine(output).orElse("");
    List<String> signatureWords = List.of(normalizeLine(line).split(" ", -1));
    for (String rawWord : stripMavenWrapper(line).split(" ", -1)) {
      String word = trimPunctuation(rawWord);
      if (word.isEmpty()
          || !isLocation(word)
          || signatureWords.contains(word.toLowerCase(Locale.ROOT))) {
        words.add(rawWord);
      } else if (words.length() > 0) {
        words.add("…");
      }
    }
    return words.toString();
  }

  /// Returns the cause within Maven's error `line`, or any other `line` unchanged.
  private static String stripMavenWrapper(String line) {
    int causeOffset = line.indexOf(": ");
    if (!line.startsWith(MAVEN_ERROR_PREFIX) || causeOffset < 0) {
      return line;
    }
    int helpOffset = line.indexOf(" -> [Help", causeOffset + 2);
    return line.substring(causeOffset + 2, helpOffset < 0 ? line.length() : helpOffset);
  }

  /// Returns the line from which the signature is computed, without ANSI escapes.
  private static Optional<String> findErrorLine(String output) {
    String bestLine = "";
    int bestScore = 0;
    int start = 0;
    while (start < output.length()) {
      int end = output.indexOf('\n', start);
      end = end < 0 ? output.length() : end;
      String line =
          stripAnsiEscapes(output.substring(start, Math.min(end, start + MAX_LINE_LENGTH)));
      int score = scoreLine(line.toLowerCase(Locale.ROOT));
      if (score > bestScore && isDistinctive(normalizeLine(line))) {
        bestLine = line;
        bestScore = score;
      }
      start =
          end < SCANNED_END_LENGTH
              ? end + 1
              : Math.max(end + 1, output.length() - SCANNED_END_LENGTH);
    }
    return bestLine.isEmpty() ? findFirstMessage(output) : Optional.of(bestLine);
  }

  /// Returns the first distinctive line of a short `output`, which needs no word for an error. A
  /// line that ends with a colon includes the next one.
  private static Optional<String> findFirstMessage(String output) {
    String[] lines = output.split("\n", MAX_SHORT_OUTPUT_LINES + 1);
    for (int i = 0; i < lines.length && lines.length <= MAX_SHORT_OUTPUT_LINES; i++) {
      String line = stripAnsiEscapes(Texts.truncate(lines[i], MAX_LINE_LENGTH));
      String lowerCaseLine = line.toLowerCase(Locale.ROOT);
      if (!isIgnoredLine(lowerCaseLine)
          && !containsAny(lowerCaseLine, BOILERPLATE_PHRASES)
          && isDistinctive(normalizeLine(line))
          && Character.isLetter(line.charAt(0))) {
        return Optional.of(
            line.endsWith(":") && i + 1 < lines.length
                ? line + " " + stripAnsiEscapes(Texts.truncate(lines[i + 1], MAX_LINE_LENGTH))
                : line);
      }
    }
    return Optional.empty();
  }

  private static boolean isIgnoredLine(String line) {
    for (String prefix : IGNORED_LINE_PREFIXES) {
      if (line.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static int scoreLine(String line) {
    if (isIgnoredLine(line)) {
      return 0;
    }
    boolean hasCause = containsAny(line, CAUSE_PHRASES);
    if (!hasCause && containsAny(line, BOILERPLATE_PHRASES)) {
      return 0;
    }
    return (hasCause ? 2 : 0)
        + (containsAny(line, ERROR_KEYWORDS) ? 1 : 0)
        + (containsAny(line, "error:", "exception:") ? 1 : 0);
  }

  private static boolean isDistinctive(String signature) {
    int distinctiveWordCount = 0;
    for (String word : signature.split(" ", -1)) {
      if (!word.isEmpty()
          && (Character.isLetter(word.charAt(word.length() / 2)) || isHyphenatedName(word))
          && !GENERIC_WORDS.contains(" " + word + " ")) {
        distinctiveWordCount += word.charAt(0) >= 0x3400 ? 2 : 1;
      }
    }
    boolean reportsMissingName =
        containsAny(signature, "command not found", "find module", "resolve ", "module named");
    return distinctiveWordCount >= (reportsMissingName ? 1 : 2)
        || containsAny(" " + signature, " ./", " ../");
  }

  private static boolean isHyphenatedName(String word) {
    return Character.isLetter(word.charAt(0)) && "-_".indexOf(word.charAt(word.length() / 2)) >= 0;
  }

  private static String stripAnsiEscapes(String line) {
    StringBuilder stripped = new StringBuilder(line.length());
    int offset = 0;
    while (offset < line.length()) {
      if (line.startsWith("\u001b[", offset)) {
        offset += 2;
        while (offset < line.length() && !Character.isLetter(line.charAt(offset))) {
          offset++;
        }
      } else {
        stripped.append(line.charAt(offset));
      }
      offset++;
    }
    return Texts.collapseWhitespace(stripped.toString());
  }

  /// A relative path is the same in every checkout, so it is retained where it alone identifies a
  /// missing module or a script that is not executable.
  private static String normalizeLine(String line) {
    String signature = normalizeWords(line, false);
    return !isDistinctive(signature) && containsAny(signature, "find module", "permission denied")
        ? normalizeWords(line, true)
        : signature;
  }

  private static String normalizeWords(String line, boolean retainRelativePaths) {
    StringJoiner words = new StringJoiner(" ");
    for (String rawWord : line.toLowerCase(Locale.ROOT).split(" ", -1)) {
      String word = trimPunctuation(rawWord);
      boolean shellPrefix = " bash sh zsh dash line eval ".contains(" " + word + " ");
      if ((retainRelativePaths && (word.startsWith("./") || word.startsWith("../")))
          || (!word.isEmpty() && !shellPrefix && !isLocation(word) && !isVolatileValue(word))) {
        words.add(word);
      }
    }
    return words.toString();
  }

  private static String trimPunctuation(String word) {
    int start = 0;
    int end = word.length();
    while (start < end
        && !Character.isLetterOrDigit(word.charAt(start))
        && "@/.~-".indexOf(word.charAt(start)) < 0) {
      start++;
    }
    while (end > start && !Character.isLetterOrDigit(word.charAt(end - 1))) {
      end--;
    }
    return word.substring(start, end);
  }

  /// Returns true for a path, a URL or a source position, but not for a package name such as
  /// `@scope/name`.
  private static boolean isLocation(String word) {
    int slashIndex = Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\'));
    int dotIndex = word.lastIndexOf('.');
    if (slashIndex < 0) {
      boolean hasPositionSeparator =
          word.indexOf(':', dotIndex) > 0 || word.indexOf('(', dotIndex) > 0;
      return dotIndex > 0
          && hasPositionSeparator
          && Character.isDigit(word.charAt(word.length() - 1));
    }
    return word.charAt(0) != '@'
        && (dotIndex > slashIndex || "/.~".indexOf(word.charAt(0)) >= 0 || word.indexOf(':') > 0);
  }

  /// Returns true for a number, a time, a duration, an address or a hash, but not for an error code
  /// such as TS2307.
  private static boolean isVolatileValue(String word) {
    if (Character.isDigit(word.charAt(0))) {
      return true;
    }
    int digitCount = 0;
    for (int i = 0; i < word.length(); i++) {
      digitCount += Character.isDigit(word.charAt(i)) ? 1 : 0;
    }
    return digitCount > 5
        || (digitCount > 1
            && word.length() >= 7
            && word.replace("-", "").chars().allMatch(HexFormat::isHexDigit));
  }

  private static boolean containsAny(String line, String... phrases) {
    for (String phrase : phrases) {
      if (line.contains(phrase)) {
        return true;
      }
    }
    return false;
  }

  private static String[] splitPhrases(String phrases) {
    return phrases.split("\\|", -1);
  }
}
