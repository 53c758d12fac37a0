package dev.carryover.rules.lexicon;

import org.jspecify.annotations.Nullable;

/// A word, a phrase of the lexicon, a Chinese character or a punctuation mark.
///
/// @param text in lower case and simplified characters
/// @param start the offset of the first character in the source text
/// @param end the offset after the last character
/// @param cues a mask of [Cue]s
/// @param category the token's line of `names.txt`, or null if it is not listed
public record Token(
    String text, int start, int end, Form form, long cues, @Nullable NameCategory category) {
  public enum Form {
    WORD,
    /// A capitalized word that does not start a sentence.
    CAPITALIZED,
    /// An identifier, a path, an address or a span in backticks.
    CODE,
    NUMBER,
    CHINESE,
    PUNCTUATION
  }

  public boolean hasCue(Cue cue) {
    return (cues & cue.toMask()) != 0;
  }

  public boolean hasAnyCue(long mask) {
    return (cues & mask) != 0;
  }

  public boolean hasAnyCue(Cue... expectedCues) {
    return hasAnyCue(Cue.maskOf(expectedCues));
  }

  public boolean hasText(String word) {
    return text.equals(word);
  }

  /// Returns true for an English word whose suffix shows that it is not a verb's base form.
  public boolean isInflected() {
    return form == Form.WORD
        && text.length() >= 5
        && (text.endsWith("ing")
            || (text.endsWith("ed") && !text.equals("embed"))
            || (text.endsWith("s") && !text.endsWith("ss")));
  }

  public boolean isPunctuation() {
    return form == Form.PUNCTUATION;
  }

  /// Returns true for a URL or a host name.
  public boolean isUrlOrHostName() {
    return form == Form.CODE
        && (text.contains("://")
            || text.endsWith(".com")
            || text.endsWith(".io")
            || text.endsWith(".org")
            || text.endsWith(".net")
            || text.endsWith(".cn"));
  }

  /// Returns true for code, a proper noun or a tool that `names.txt` lists.
  public boolean isName() {
    return form == Form.CODE || (form == Form.CAPITALIZED && cues == 0) || category != null;
  }
}
