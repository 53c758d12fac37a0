package dev.carryover.cli.viewer;

import dev.carryover.text.TextRange;
import java.util.ArrayList;
import java.util.List;

/// Creates the models of texts with highlighted ranges. A model has plain strings and no markup, so
/// the template escapes all of it.
final class TextModels {
  private static final String ELLIPSIS = "…";

  private TextModels() {}

  /// Splits `text` at `matches`, which are ordered. Each segment has a `plain` part and then a
  /// `match`, either of which may be empty.
  static List<TemplateModel> createSegments(String text, List<TextRange> matches) {
    return createSegments(text, matches, new TextRange(0, text.length()));
  }

  private static List<TemplateModel> createSegments(
      String text, List<TextRange> matches, TextRange window) {
    List<TemplateModel> segments = new ArrayList<>();
    segments.add(createSegment(window.start() > 0 ? ELLIPSIS : "", ""));
    int offset = window.start();
    for (TextRange match : matches) {
      if (match.start() < window.end()) {
        int end = Math.min(match.end(), window.end());
        segments.add(
            createSegment(
                text.substring(offset, match.start()), text.substring(match.start(), end)));
        offset = end;
      }
    }
    String suffix = window.end() < text.length() ? ELLIPSIS : "";
    segments.add(createSegment(text.substring(offset, window.end()) + suffix, ""));
    return segments;
  }

  /// Returns the segments of about `maxLength` chars of `text` that include the first match.
  static List<TemplateModel> createExcerpt(String text, List<TextRange> matches, int maxLength) {
    int matchOffset = matches.isEmpty() ? 0 : matches.getFirst().start();
    int start = Math.clamp(matchOffset - maxLength / 4, 0, Math.max(0, text.length() - maxLength));
    int end = Math.min(text.length(), start + maxLength);
    return createSegments(
        text, matches, new TextRange(alignToCodePoint(text, start), alignToCodePoint(text, end)));
  }

  private static int alignToCodePoint(String text, int offset) {
    return offset > 0 && Character.isHighSurrogate(text.charAt(offset - 1)) ? offset - 1 : offset;
  }

  private static TemplateModel createSegment(String plain, String match) {
    return new TemplateModel().with("plain", plain).with("match", match);
  }
}
