package dev.carryover.text;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/// Splits a command line at the shell's control operators, and each part into words.
final class ShellLexer {
  private static final String CONTROL_CHARACTERS = "\n;&|()";

  /// The words between two control operators, without redirections.
  ///
  /// @param text the words as written
  /// @param words the words, unquoted
  /// @param piped true if the preceding operator is a pipe
  record Segment(String text, List<String> words, boolean piped) {}

  private final String input;
  private final List<String> hereDocumentDelimiters = new ArrayList<>();
  private int offset;

  ShellLexer(String input) {
    this.input = input;
  }

  List<Segment> readSegments() {
    List<Segment> segments = new ArrayList<>();
    boolean piped = false;
    while (offset < input.length()) {
      Segment segment = readSegment(piped);
      if (!segment.words().isEmpty()) {
        segments.add(segment);
        piped = false;
      }
      if (input.startsWith("||", offset)) {
        offset++;
      } else if (input.startsWith("|", offset)) {
        piped = true;
      } else if (input.startsWith("\n", offset)) {
        skipHereDocuments();
      }
      offset++;
    }
    return segments;
  }

  private Segment readSegment(boolean piped) {
    StringJoiner text = new StringJoiner(" ");
    List<String> words = new ArrayList<>();
    for (skipBlanks(); offset < input.length(); skipBlanks()) {
      int start = offset;
      if (isAtRedirection()) {
        skipRedirection();
      } else if (isAtAnyOf(CONTROL_CHARACTERS)) {
        break;
      } else if (isAtAnyOf("#")) {
        offset = findLineEnd(offset);
      } else {
        words.add(readWord());
        text.add(input.substring(start, offset));
      }
    }
    return new Segment(text.toString(), words, piped);
  }

  private String readWord() {
    StringBuilder word = new StringBuilder();
    char quote = 0;
    while (offset < input.length()
        && (quote != 0 || !(isAtAnyOf(" \t\r<>") || isAtAnyOf(CONTROL_CHARACTERS)))) {
      if (quote != '\'' && input.startsWith("$(", offset)) {
        word.append(readSubstitution());
        continue;
      }
      char c = input.charAt(offset++);
      if (c == quote) {
        quote = 0;
      } else if (quote == 0 && (c == '\'' || c == '"')) {
        quote = c;
      } else if (c == '\\' && quote != '\'' && offset < input.length()) {
        word.append(input.charAt(offset++));
      } else {
        word.append(c);
      }
    }
    return word.toString();
  }

  /// Reads `$(…)` up to its matching parenthesis. That of a here-document inside does not count.
  private String readSubstitution() {
    int start = offset++;
    int depth = 0;
    do {
      if (input.startsWith("<<", offset) && depth == 1) {
        String delimiter = input.substring(offset + 2, findLineEnd(offset)).strip();
        offset = findHereDocumentEnd(delimiter.replace("'", "").replace("\"", ""));
      } else {
        depth += isAtAnyOf("(") ? 1 : isAtAnyOf(")") ? -1 : 0;
        offset++;
      }
    } while (depth > 0 && offset < input.length());
    return input.substring(start, offset);
  }

  private boolean isAtRedirection() {
    int operatorOffset = isAtAnyOf("012&") ? offset + 1 : offset;
    return input.startsWith(">", operatorOffset) || input.startsWith("<", operatorOffset);
  }

  private void skipRedirection() {
    boolean hereDocument = input.startsWith("<<", offset) && !input.startsWith("<<<", offset);
    do {
      offset++;
    } while (isAtAnyOf("<>&-"));
    skipBlanks();
    String target = readWord();
    if (hereDocument) {
      hereDocumentDelimiters.add(target);
    }
  }

  private void skipHereDocuments() {
    for (String delimiter : hereDocumentDelimiters) {
      offset = findHereDocumentEnd(delimiter);
    }
    hereDocumentDelimiters.clear();
  }

  /// Returns the end of the first line after the current one that equals `delimiter`.
  private int findHereDocumentEnd(String delimiter) {
    int lineEnd = findLineEnd(offset);
    while (lineEnd < input.length()) {
      int lineStart = lineEnd + 1;
      lineEnd = findLineEnd(lineStart);
      if (input.substring(lineStart, lineEnd).strip().equals(delimiter)) {
        break;
      }
    }
    return lineEnd;
  }

  private int findLineEnd(int start) {
    int lineEnd = input.indexOf('\n', start);
    return lineEnd < 0 ? input.length() : lineEnd;
  }

  private void skipBlanks() {
    while (isAtAnyOf(" \t\r") || input.startsWith("\\\n", offset)) {
      offset += isAtAnyOf("\\") ? 2 : 1;
    }
  }

  private boolean isAtAnyOf(String characters) {
    return offset < input.length() && characters.indexOf(input.charAt(offset)) >= 0;
  }
}
