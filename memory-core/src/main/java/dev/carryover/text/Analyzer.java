package dev.carryover.text;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import opennlp.tools.stemmer.PorterStemmer;

/// Converts text to the terms that are indexed and searched.
///
/// Letter case, accents and width are folded, English words are stemmed, and stop words are
/// omitted. An identifier or a path yields its parts and itself: `UploadClient` yields `upload`,
/// `client` and `uploadcli`. A run of Chinese, Japanese, Korean or Thai yields each character and
/// each bigram. No term depends on the language of the text; [StemTerms] and [QueryMatcher] add
/// what does.
///
/// The stores persist these terms, so a change requires a migration that rebuilds the index.
public final class Analyzer {
  private static final int MAX_TERM_LENGTH = 64;

  private final String text;
  private final List<String> terms = new ArrayList<>();
  private final PorterStemmer stemmer = new PorterStemmer();

  private Analyzer(String text) {
    this.text = text;
  }

  /// Returns the terms of `text` in order, including duplicates.
  public static List<String> extractTerms(String text) {
    return new Analyzer(foldAccents(text)).scanText();
  }

  /// Returns the terms of `text` in order of first occurrence, as a mutable set.
  public static Set<String> extractDistinctTerms(String text) {
    return new LinkedHashSet<>(extractTerms(text));
  }

  /// Returns true if `codePoint` belongs to a script without spaces between words.
  public static boolean isUnspacedScript(int codePoint) {
    return codePoint >= 0x0E00
        && (codePoint <= 0x0E7F
            || (codePoint >= 0x3040 && codePoint <= 0x30FF && codePoint != 0x30FB)
            || (codePoint >= 0x3400 && codePoint <= 0x9FFF)
            || (codePoint >= 0xAC00 && codePoint <= 0xD7AF)
            || (codePoint >= 0xF900 && codePoint <= 0xFAFF)
            || (codePoint >= 0x20000 && codePoint <= 0x323AF));
  }

  static String foldAccents(String text) {
    int foldedLength = 0;
    while (foldedLength < text.length() && isAlreadyFolded(text.charAt(foldedLength))) {
      foldedLength++;
    }
    if (foldedLength == text.length()) {
      return text;
    }
    String decomposed = Normalizer.normalize(text, Normalizer.Form.NFKD);
    StringBuilder folded = new StringBuilder(decomposed.length());
    for (int i = 0; i < decomposed.length(); i++) {
      char c = decomposed.charAt(i);
      switch (c) {
        case '’' -> folded.append('\'');
        case 'ß' -> folded.append("ss");
        case 'ø', 'Ø' -> folded.append('o');
        case 'ł', 'Ł' -> folded.append('l');
        case 'ı' -> folded.append('i');
        default -> {
          if ((c < 0x300 || c > 0x36F) && (c < 0xFE00 || c > 0xFE0F)) {
            folded.append(c);
          }
        }
      }
    }
    // Recomposes Hangul syllables and voiced kana.
    return Normalizer.normalize(folded, Normalizer.Form.NFC);
  }

  /// Lets ASCII and Chinese text bypass [Normalizer], whose tables are slow to load.
  private static boolean isAlreadyFolded(char c) {
    return c < 0x80 || (c >= 0x4E00 && c <= 0x9FFF) || "，。、：；！？“”（）—".indexOf(c) >= 0;
  }

  private List<String> scanText() {
    int offset = 0;
    while (offset < text.length()) {
      int codePoint = text.codePointAt(offset);
      if (isUnspacedScript(codePoint)) {
        offset = readUnspacedRun(offset);
      } else if (isWordCharacterAt(offset)) {
        offset = readCompoundWord(offset);
      } else {
        offset += Character.charCount(codePoint);
      }
    }
    return terms;
  }

  private int readUnspacedRun(int start) {
    int previousOffset = -1;
    int offset = start;
    while (offset < text.length() && isUnspacedScript(text.codePointAt(offset))) {
      int end = offset + Character.charCount(text.codePointAt(offset));
      if (previousOffset >= 0) {
        addTerm(text.substring(previousOffset, end));
      }
      addTerm(text.substring(offset, end));
      previousOffset = offset;
      offset = end;
    }
    return offset;
  }

  /// Reads words joined by dots, slashes, hyphens or underscores, and returns the end offset.
  private int readCompoundWord(int start) {
    int offset = start;
    int segmentStart = start;
    int segmentWordCount = 0;
    while (true) {
      offset = readWord(offset);
      segmentWordCount++;
      boolean joined = isWordCharacterAt(offset + 1) && "._-/\\".indexOf(text.charAt(offset)) >= 0;
      if (!joined || text.charAt(offset) == '/' || text.charAt(offset) == '\\') {
        if (segmentWordCount > 1) {
          addIdentifier(segmentStart, offset);
        }
        if (!joined) {
          if (segmentStart > start) {
            addIdentifier(start, offset);
          }
          return offset;
        }
        segmentStart = offset + 1;
        segmentWordCount = 0;
      }
      offset++;
    }
  }

  /// Adds a complete identifier, so that `upload_client` matches `UploadClient`.
  private void addIdentifier(int start, int end) {
    String identifier = getLowerCaseSubstring(start, end).replace('\\', '/');
    if (identifier.indexOf('.') >= 0 || identifier.indexOf('/') >= 0) {
      addTerm(identifier);
    } else {
      addStem(identifier.replace("_", "").replace("-", ""));
    }
  }

  private int readWord(int start) {
    int partStart = start;
    int offset = start + 1;
    for (; isWordCharacterAt(offset); offset++) {
      if (isCamelCaseBoundary(offset)) {
        addStem(getLowerCaseSubstring(partStart, offset));
        partStart = offset;
      }
    }
    if (partStart > start) {
      addStem(getLowerCaseSubstring(partStart, offset));
    }
    int end = skipContraction(offset);
    boolean negatedVerb =
        end == offset + 2 && Character.toLowerCase(text.charAt(offset + 1)) == 't';
    if (!negatedVerb) {
      addStem(getLowerCaseSubstring(start, offset));
    }
    return end;
  }

  private int skipContraction(int offset) {
    if (!isWordCharacterAt(offset + 1) || text.charAt(offset) != '\'') {
      return offset;
    }
    int end = isWordCharacterAt(offset + 2) ? offset + 3 : offset + 2;
    return !isWordCharacterAt(end)
            && StopWords.CONTRACTION_SUFFIXES.contains(getLowerCaseSubstring(offset + 1, end))
        ? end
        : offset;
  }

  /// `uploadClient` and `HTTPServer` have one boundary each; `URLs` has none.
  private boolean isCamelCaseBoundary(int offset) {
    if (!Character.isUpperCase(text.charAt(offset))) {
      return false;
    }
    return Character.isLowerCase(text.charAt(offset - 1))
        || (isWordCharacterAt(offset + 2) && Character.isLowerCase(text.charAt(offset + 1)));
  }

  private boolean isWordCharacterAt(int offset) {
    return isWordCharacterAt(text, offset);
  }

  static boolean isWordCharacterAt(String text, int offset) {
    if (offset >= text.length()) {
      return false;
    }
    char c = text.charAt(offset);
    if (c < 0x80) {
      return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    }
    int type = Character.getType(c);
    return !isUnspacedScript(c)
        && (Character.isLetterOrDigit(c)
            || type == Character.NON_SPACING_MARK
            || type == Character.COMBINING_SPACING_MARK);
  }

  private String getLowerCaseSubstring(int start, int end) {
    return text.substring(start, end).toLowerCase(Locale.ROOT);
  }

  private void addStem(String word) {
    if (word.length() <= MAX_TERM_LENGTH && !StopWords.WORDS.contains(word)) {
      terms.add(word.length() < 3 ? word : stemmer.stem(IrregularForms.getBaseForm(word)));
    }
  }

  private void addTerm(String term) {
    if (term.length() <= MAX_TERM_LENGTH && !StopWords.WORDS.contains(term)) {
      terms.add(term);
    }
  }
}
