package dev.carryover.rules.lexicon;

import dev.carryover.text.Analyzer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Splits text into tokens in one pass. Paths, versions and addresses are single tokens.
public final class Tokenizer {
  private static final int MAX_CODE_SPAN_LENGTH = 120;
  private static final int MAX_JOINER_RUN_LENGTH = 12;
  private static final String JOINERS = "._-/\\:@'’=&?#+*~";
  private static final String PUNCTUATION = ",;:?!.()\"，；：？！。（）、“”「」—–%";
  private static final String NORMALIZED_PUNCTUATION = ",;:?!.()\",;:?!.()/\"\"\"\";;%";

  /// Surnames that form a colleague's name after 老 or 小, and rarely another word.
  private static final String SURNAMES = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳徐孙孫朱胡郭林罗羅郑鄭梁谢謝宋唐韩韓冯馮邓鄧曹彭蔡潘袁";

  private static final Map<Character, Character> SIMPLIFIED_BY_TRADITIONAL = new HashMap<>();
  private static final Map<String, String[]> CONTRACTIONS = new HashMap<>();

  static {
    for (String line : ResourceTables.readLines("traditional.txt")) {
      for (int offset = 0; offset < line.length(); offset += 3) {
        SIMPLIFIED_BY_TRADITIONAL.put(line.charAt(offset), line.charAt(offset + 1));
      }
    }
    for (String verb :
        "do does did is are was were should would could has have had must need".split(" ", -1)) {
      addContraction(verb.concat("n't"), verb, "not", true);
    }
    for (String subject : "it that there what here who he she".split(" ", -1)) {
      addContraction(subject.concat("'s"), subject, "is", subject.length() > 3);
    }
    for (String subject : "i we you they it that".split(" ", -1)) {
      boolean unambiguous = subject.length() > 2;
      addContraction(subject.concat("'ve"), subject, "have", true);
      addContraction(subject.concat("'re"), subject, "are", unambiguous);
      addContraction(subject.concat("'ll"), subject, "will", unambiguous);
      addContraction(subject.concat("'d"), subject, "would", unambiguous);
    }
    addContraction("i'm", "i", "am", true);
    addContraction("let's", "let", "us", true);
    addContraction("can't", "can", "not", true);
    addContraction("cannot", "can", "not", false);
    addContraction("won't", "will", "not", true);
  }

  private final String text;
  private final List<Token> words = new ArrayList<>();

  private Tokenizer(String text) {
    this.text = text;
  }

  /// Returns the words and punctuation of `text`, with contractions expanded and without cues.
  static List<Token> splitWords(String text) {
    Tokenizer tokenizer = new Tokenizer(text);
    int offset = 0;
    while (offset < text.length()) {
      offset = tokenizer.readToken(offset);
    }
    return tokenizer.words;
  }

  /// Returns the tokens of `text`. The longest match in the lexicon becomes one token with its
  /// cues.
  public static List<Token> tokenize(String text) {
    List<Token> words = splitWords(text);
    List<Token> tokens = new ArrayList<>(words.size());
    int index = 0;
    while (index < words.size()) {
      Token first = words.get(index);
      Lexicon.TrieNode longestMatch = null;
      int lastIndex = index;
      Lexicon.TrieNode node = Lexicon.ROOT.findChild(first.text());
      for (int nextIndex = index + 1; node != null; nextIndex++) {
        if (!node.phrase.isEmpty()) {
          longestMatch = node;
          lastIndex = nextIndex - 1;
        }
        node = nextIndex < words.size() ? node.findChild(words.get(nextIndex).text()) : null;
      }
      tokens.add(
          longestMatch == null
              ? first
              : createPhraseToken(first, words.get(lastIndex).end(), longestMatch));
      index = lastIndex + 1;
    }
    return tokens;
  }

  private static Token createPhraseToken(Token first, int end, Lexicon.TrieNode node) {
    return new Token(node.phrase, first.start(), end, first.form(), node.cues, node.category);
  }

  private int readToken(int offset) {
    char c = text.charAt(offset);
    if (c == ' ') {
      return offset + 1;
    }
    if ((c == '老' || c == '小')
        && offset + 1 < text.length()
        && SURNAMES.indexOf(text.charAt(offset + 1)) >= 0) {
      addToken(text.substring(offset, offset + 2), offset, offset + 2, Token.Form.CODE);
      return offset + 2;
    }
    if (Analyzer.isUnspacedScript(c)) {
      addToken(
          String.valueOf(SIMPLIFIED_BY_TRADITIONAL.getOrDefault(c, c)),
          offset,
          offset + 1,
          Token.Form.CHINESE);
      return offset + 1;
    }
    if (c == '`') {
      for (int end = offset + 1;
          end < Math.min(text.length(), offset + MAX_CODE_SPAN_LENGTH);
          end++) {
        if (text.charAt(end) == '`') {
          addToken(getLowerCaseSubstring(offset + 1, end), offset, end + 1, Token.Form.CODE);
          return end + 1;
        }
      }
    }
    if (isWordCharacterAt(offset) || isPathStart(offset)) {
      return readWord(offset);
    }
    boolean dash = c == '-' && offset > 0 && text.startsWith(" - ", offset - 1);
    int punctuationIndex = PUNCTUATION.indexOf(dash ? ';' : c);
    if (punctuationIndex >= 0) {
      String normalized = String.valueOf(NORMALIZED_PUNCTUATION.charAt(punctuationIndex));
      addToken(normalized, offset, offset + 1, Token.Form.PUNCTUATION);
    }
    return offset + 1;
  }

  /// Returns true at the start of `.env`, `--flag`, `@scope/name` or `../lib`.
  private boolean isPathStart(int offset) {
    return "@./~#-_$".indexOf(text.charAt(offset)) >= 0
        && !isWordCharacterAt(offset - 1)
        && isWordCharacterAt(skipJoiners(offset + 1))
        && !text.startsWith("...", offset)
        && !(text.charAt(offset) == '.'
            && offset > 0
            && ".)\"`".indexOf(text.charAt(offset - 1)) >= 0);
  }

  private int skipJoiners(int start) {
    int offset = start;
    while (offset < start + MAX_JOINER_RUN_LENGTH && isJoinerAt(offset)) {
      offset++;
    }
    return offset;
  }

  private int readWord(int start) {
    boolean code = !isWordCharacterAt(start);
    boolean camelCase = false;
    int end = code ? skipJoiners(start + 1) : start + 1;
    while (true) {
      if (isWordCharacterAt(end)) {
        camelCase |=
            Character.isUpperCase(text.charAt(end)) && Character.isLowerCase(text.charAt(end - 1));
        end++;
        continue;
      }
      int nextOffset = skipJoiners(end);
      if (nextOffset == end
          || !isWordCharacterAt(nextOffset)
          || text.startsWith("...", end)
          || isUnspacedSentenceEnd(end)) {
        break;
      }
      code |= "-'’".indexOf(text.charAt(end)) < 0;
      end = nextOffset;
    }
    if (text.startsWith("/", end)) {
      code = true;
      end++;
    }
    String word = getLowerCaseSubstring(start, end).replace('’', '\'');
    String[] parts = CONTRACTIONS.get(word);
    if (parts != null) {
      addToken(parts[0], start, end, Token.Form.WORD);
      addToken(parts[1], start, end, Token.Form.WORD);
    } else if (Character.isDigit(word.charAt(0))) {
      addToken(word, start, end, Token.Form.NUMBER);
    } else if ((code || camelCase) && !word.equals("e.g") && !word.equals("i.e")) {
      addToken(word, start, end, Token.Form.CODE);
    } else if (Character.isUpperCase(text.charAt(start))
        && !words.isEmpty()
        && !isSentenceTerminator(words.getLast())) {
      addToken(word, start, end, Token.Form.CAPITALIZED);
    } else {
      addToken(word, start, end, Token.Form.WORD);
    }
    return end;
  }

  /// Returns true at the dot in "as possible.I want".
  private boolean isUnspacedSentenceEnd(int offset) {
    return text.startsWith(".I ", offset)
        || (text.charAt(offset) == '?' && Character.isUpperCase(text.charAt(offset + 1)));
  }

  private static boolean isSentenceTerminator(Token token) {
    return token.isPunctuation() && ".!?:".contains(token.text());
  }

  private boolean isJoinerAt(int offset) {
    return offset < text.length() && JOINERS.indexOf(text.charAt(offset)) >= 0;
  }

  private boolean isWordCharacterAt(int offset) {
    if (offset < 0 || offset >= text.length()) {
      return false;
    }
    char c = text.charAt(offset);
    return Character.isLetterOrDigit(c) && !Analyzer.isUnspacedScript(c);
  }

  private String getLowerCaseSubstring(int start, int end) {
    return text.substring(start, end).toLowerCase(Locale.ROOT);
  }

  private void addToken(String word, int start, int end, Token.Form form) {
    words.add(new Token(word, start, end, form, 0, null));
  }

  private static void addContraction(
      String contraction, String first, String second, boolean apostropheOptional) {
    String[] parts = {first, second};
    CONTRACTIONS.put(contraction, parts);
    if (apostropheOptional) {
      CONTRACTIONS.put(contraction.replace("'", ""), parts);
    }
  }
}
