package dev.carryover.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// The function words of each [Language]: Snowball's stop word lists, which the build copies from
/// Lucene. A list is read when it is first used.
final class FunctionWords {
  /// The base letters of U+00E0 to U+00FF. [java.text.Normalizer] is too slow to load in a hook.
  private static final String LATIN_1_BASE_LETTERS = "aaaaaaæceeeeiiiiðnooooo÷ouuuuyþy";

  /// Snowball lists these as participles of "estar", but they are also the noun "state".
  private static final Set<String> CONTENT_WORDS = Set.of("estado", "estados");

  private static final Map<Language, Set<String>> WORDS_BY_LANGUAGE = new ConcurrentHashMap<>();

  private FunctionWords() {}

  /// Returns true if `lowerCaseWord`, with or without its accents, is in the list of `language`.
  static boolean containsWord(Language language, String lowerCaseWord) {
    Set<String> words = WORDS_BY_LANGUAGE.get(language);
    if (words == null) {
      words = readWords(language);
      WORDS_BY_LANGUAGE.put(language, words);
    }
    return words.contains(removeAccents(lowerCaseWord));
  }

  private static Set<String> readWords(Language language) {
    Set<String> words = new HashSet<>();
    // A line has one word, a comment that starts with a vertical bar, or both.
    for (String line : readList(language).split("\n", -1)) {
      int commentStart = line.indexOf('|');
      words.add(removeAccents((commentStart < 0 ? line : line.substring(0, commentStart)).trim()));
    }
    Collections.addAll(words, getUnlistedWords(language).split(" ", -1));
    words.removeAll(CONTENT_WORDS);
    return words;
  }

  /// Returns the frequent function words that Snowball's list lacks, without accents.
  private static String getUnlistedWords(Language language) {
    return switch (language) {
      case SPANISH ->
          "ahi ahora aqui asi cada debe despues favor hace hacer nunca puede puedes ser siempre solo tan";
      case PORTUGUESE ->
          "agora antes aqui cada deve entao estar favor fazer nunca onde pode porque pra sempre ser sobre ter";
      case FRENCH ->
          "alors apres aussi avant avoir car chaque comme doit donc est ete etre faire fait faut jamais peut peux plus pourquoi quand si son toujours tous tout toute toutes tres ca";
      case GERMAN ->
          "beim bitte immer kannst mal mehr mussen nie niemals schon sollen wann warum wer";
      case RUSSIAN -> "это эта нужно пожалуйста почему которая которые который очень";
    };
  }

  private static String readList(Language language) {
    String name = language.name().toLowerCase(Locale.ROOT).concat("_stop.txt");
    try (InputStream in =
        Objects.requireNonNull(FunctionWords.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String removeAccents(String lowerCaseWord) {
    String result = lowerCaseWord;
    for (int i = 0; i < lowerCaseWord.length(); i++) {
      char c = lowerCaseWord.charAt(i);
      if (c >= 0xE0 && c <= 0xFF) {
        result = result.replace(c, LATIN_1_BASE_LETTERS.charAt(c - 0xE0));
      }
    }
    return result.replace("ß", "ss").replace('ё', 'е');
  }
}
