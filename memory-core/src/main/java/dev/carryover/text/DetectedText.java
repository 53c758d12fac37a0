package dev.carryover.text;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// The words of a text, and the languages that were detected in it.
record DetectedText(List<Word> words, Set<Language> languages) {
  static DetectedText of(String text) {
    List<Word> words = Word.scanWords(text);
    return new DetectedText(words, LanguageDetector.detectLanguages(text, words));
  }

  boolean isFunctionWord(Word word) {
    for (Language language : languages) {
      if (word.isProse()
          && language.matchesScript(word)
          && FunctionWords.containsWord(language, word.toLowerCase())) {
        return true;
      }
    }
    return false;
  }

  /// Returns the terms that only function words produce.
  Set<String> collectFunctionTerms() {
    Set<String> functionTerms = new HashSet<>();
    if (!languages.isEmpty()) {
      Set<String> contentTerms = new HashSet<>();
      for (Word word : words) {
        (isFunctionWord(word) ? functionTerms : contentTerms).addAll(word.extractTerms());
      }
      functionTerms.removeAll(contentTerms);
    }
    return functionTerms;
  }

  /// Returns the stem term of `word` in each detected language, or none for a function word.
  List<String> listStemTerms(Word word) {
    List<String> stemTerms = new ArrayList<>();
    if (!isFunctionWord(word)) {
      for (Language language : languages) {
        language.findStemTerm(word).ifPresent(stemTerms::add);
      }
    }
    return stemTerms;
  }
}
