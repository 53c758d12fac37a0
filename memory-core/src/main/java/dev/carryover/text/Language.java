package dev.carryover.text;

import java.text.Normalizer;
import java.util.Optional;
import opennlp.tools.stemmer.snowball.SnowballStemmer;

/// A language other than English that has a Snowball stemmer and stop word list.
enum Language {
  SPANISH("es", "áéíóúñ"),
  PORTUGUESE("pt", "áéíóúâêôãõçà"),
  FRENCH("fr", "éèêëàâîïôùûçœ"),
  GERMAN("de", "äöüß"),
  RUSSIAN("ru", "");

  private static final int MIN_STEM_LENGTH = 3;
  private static final int MAX_WORD_LENGTH = 48;

  private final String markerTerm;
  private final String accentedLetters;

  Language(String code, String accentedLetters) {
    markerTerm = "#".concat(code).concat(":");
    this.accentedLetters = accentedLetters;
  }

  /// Returns the index term of every text in this language, which is also the prefix of its stem
  /// terms. [Analyzer] produces no term that starts with `#`.
  String getMarkerTerm() {
    return markerTerm;
  }

  boolean matchesScript(Word word) {
    return word.isCyrillic() == (this == RUSSIAN);
  }

  boolean hasAccentedLetter(String lowerCaseWord) {
    for (int i = 0; i < lowerCaseWord.length(); i++) {
      if (lowerCaseWord.charAt(i) >= 0x80
          && accentedLetters.indexOf(lowerCaseWord.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  /// Returns the index term that the inflected forms of `word` share, such as `#ru:миграц`.
  Optional<String> findStemTerm(Word word) {
    if (!matchesScript(word) || word.text().length() < MIN_STEM_LENGTH) {
      return Optional.empty();
    }
    String composed = Normalizer.normalize(word.toLowerCase(), Normalizer.Form.NFKC);
    if (composed.length() > MAX_WORD_LENGTH) {
      return Optional.empty();
    }
    // A stemmer is not thread-safe, and is cheap to create.
    SnowballStemmer stemmer = new SnowballStemmer(SnowballStemmer.ALGORITHM.valueOf(name()));
    String stem = Analyzer.foldAccents(stemmer.stem(replaceUnstemmedEnding(composed)).toString());
    return stem.length() < MIN_STEM_LENGTH || stem.length() > MAX_WORD_LENGTH
        ? Optional.empty()
        : Optional.of(markerTerm.concat(stem));
  }

  /// Replaces two frequent endings that Snowball retains with equivalents that it removes:
  /// `migrações` must match `migração`, and `déployons` must match `déployer`.
  private String replaceUnstemmedEnding(String word) {
    if (this == PORTUGUESE && word.endsWith("ões")) {
      return word.substring(0, word.length() - 3).concat("ão");
    }
    int endingStart = word.length() - (word.endsWith("s") ? 3 : 2);
    // A noun such as `bouton` has the same ending, so its singular is replaced too.
    return this == FRENCH
            && word.startsWith("on", endingStart)
            && !word.startsWith("i", endingStart - 1)
        ? word.substring(0, endingStart).concat("ez")
        : word;
  }
}
