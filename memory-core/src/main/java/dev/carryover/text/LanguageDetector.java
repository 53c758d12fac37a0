package dev.carryover.text;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Detects the [languages][Language] of a text: Russian by its script, the others by their function
/// words and accented letters. A text without such evidence has no language, like an English one.
final class LanguageDetector {
  /// English stop words that are also frequent in another language.
  private static final Set<String> SHARED_STOP_WORDS =
      Set.of("a also am an as do for has he im in me no on so was will".split(" "));

  /// Function words that are also English words or technical terms, as most with two letters are.
  private static final Set<String> HOMOGRAPHS =
      Set.of(
          """
          ante aux bin car com del dem den der des die dir dos era est favor hat hay ins las los \
          mal man mit nas nun num par plus pour sea sem ser ses sin solo son sur tan ton war\
          """
              .split(" "));

  /// A line is English if at least one in this many words is an English stop word.
  private static final int MAX_WORDS_PER_STOP_WORD = 5;

  /// The evidence of one function word. A homograph or an accented word gives 1.
  private static final int FUNCTION_WORD_EVIDENCE = 2;

  /// A longer text needs more evidence, since it has more homographs by chance.
  private static final int WORDS_PER_REQUIRED_EVIDENCE = 12;

  private static final int MAX_REQUIRED_EVIDENCE = 8;

  private LanguageDetector() {}

  /// Returns the languages of `text`, whose words are `words`. Languages with equal evidence are
  /// all returned.
  static Set<Language> detectLanguages(String text, List<Word> words) {
    Set<String> foreignWords = collectWordsOutsideEnglishLines(text, words);
    Set<Language> languages = EnumSet.noneOf(Language.class);
    int maxEvidence =
        Math.min(
            MAX_REQUIRED_EVIDENCE,
            FUNCTION_WORD_EVIDENCE + words.size() / WORDS_PER_REQUIRED_EVIDENCE);
    for (Language language : Language.values()) {
      int evidence = language == Language.RUSSIAN ? 0 : computeEvidence(language, foreignWords);
      if (evidence > maxEvidence) {
        languages.clear();
        maxEvidence = evidence;
      }
      if (evidence == maxEvidence) {
        languages.add(language);
      }
    }
    for (Word word : words) {
      if (word.isCyrillic()) {
        languages.add(Language.RUSSIAN);
      }
    }
    return languages;
  }

  /// Returns the distinct prose words in lower case. Excluding English lines detects a question
  /// above a pasted log, and spares an English text from loading the lists.
  private static Set<String> collectWordsOutsideEnglishLines(String text, List<Word> words) {
    Set<String> foreignWords = new HashSet<>();
    for (int index = 0; index < words.size(); ) {
      int lineEnd = text.indexOf('\n', words.get(index).start());
      List<String> lineWords = new ArrayList<>();
      int stopWordCount = 0;
      for (; index < words.size() && (lineEnd < 0 || words.get(index).start() < lineEnd); index++) {
        Word word = words.get(index);
        if (word.isProse() && !word.isCyrillic()) {
          String lowerCaseWord = word.toLowerCase();
          lineWords.add(lowerCaseWord);
          if (StopWords.WORDS.contains(lowerCaseWord)
              && !SHARED_STOP_WORDS.contains(lowerCaseWord)) {
            stopWordCount++;
          }
        }
      }
      if (stopWordCount * MAX_WORDS_PER_STOP_WORD < lineWords.size()) {
        foreignWords.addAll(lineWords);
      }
    }
    return foreignWords;
  }

  private static int computeEvidence(Language language, Set<String> lowerCaseWords) {
    int evidence = 0;
    for (String word : lowerCaseWords) {
      if (language.hasAccentedLetter(word)) {
        evidence += FunctionWords.containsWord(language, word) ? FUNCTION_WORD_EVIDENCE : 1;
      } else if (word.length() > 1
          && !StopWords.WORDS.contains(word)
          && !StopWords.CONTRACTION_SUFFIXES.contains(word)
          && FunctionWords.containsWord(language, word)) {
        evidence += word.length() == 2 || HOMOGRAPHS.contains(word) ? 1 : FUNCTION_WORD_EVIDENCE;
      }
    }
    return evidence;
  }
}
