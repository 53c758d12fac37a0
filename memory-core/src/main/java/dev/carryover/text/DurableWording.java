package dev.carryover.text;

import java.util.Locale;

/// Detects wording that often introduces a rule, a decision or a correction. It favours recall, and
/// uses no regular expression and no resource, because it runs in a cold hook.
public final class DurableWording {
  /// Longer prompts are mostly pasted text.
  private static final int MAX_PROMPT_LENGTH = 2_000;

  /// A space stands for a word boundary, and a full stop for the start of a clause.
  private static final String[] MARKERS =
      """
       remember | from now on | going forward | in the future | next time | every time | whenever |\
       always |. never | should never | must | we never | should not | shouldn t | we use | we don t |\
       we dont | we do not | we re not | decided | we chose | prefer | i d rather | i rather | avoid |\
       i don t want | i dont want | i don t like | i dont like | i told you | convention | rule |\
       source of truth |. stop |. don t |. dont |. do not | no longer | anymore |\
       recuerda | lembre| souviens| retiens | merk dir | merke |запомни|覚えて|기억해|记住|記住|以后|以後|一律|永远|每次|不要|统一\
      """
          .split("\\|", -1);

  private DurableWording() {}

  /// Returns true if `prompt` seems to contain something that a later session should know.
  public static boolean occursIn(String prompt) {
    if (prompt.length() > MAX_PROMPT_LENGTH) {
      return false;
    }
    String words = normalizeSeparators(prompt.toLowerCase(Locale.ROOT));
    for (String marker : MARKERS) {
      if (words.contains(marker)) {
        return true;
      }
    }
    return false;
  }

  /// Returns the words of `text` between single spaces, with a full stop before each clause.
  private static String normalizeSeparators(String text) {
    StringBuilder words = new StringBuilder(". ");
    for (char c : (text + " ").toCharArray()) {
      if (Character.isLetterOrDigit(c)) {
        words.append(c);
        continue;
      }
      if (words.charAt(words.length() - 1) != ' ') {
        words.append(' ');
      }
      if (".,;:!?\n".indexOf(c) >= 0) {
        words.append(". ");
      }
    }
    return words.toString();
  }
}
