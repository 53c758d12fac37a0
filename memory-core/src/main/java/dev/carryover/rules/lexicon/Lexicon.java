package dev.carryover.rules.lexicon;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The phrases of `cues.txt`, `compounds.txt` and `names.txt`, as a trie whose edges are words or
/// Chinese characters.
final class Lexicon {
  static final TrieNode ROOT = new TrieNode();

  static {
    Cue cue = Cue.IDIOM;
    for (String line : ResourceTables.readLines("cues.txt")) {
      if (line.charAt(0) == '[') {
        cue = Cue.valueOf(line.substring(1, line.length() - 1));
        continue;
      }
      for (String phrase : line.split(",", -1)) {
        TrieNode node = insertPhrase(phrase);
        node.cues |= cue.toMask();
      }
    }
    for (String line : ResourceTables.readLines("compounds.txt")) {
      for (String word : line.split(",", -1)) {
        insertPhrase(word);
      }
    }
    for (String line : ResourceTables.readLines("names.txt")) {
      boolean projectWide = line.startsWith("*");
      String[] names = line.substring(projectWide ? 1 : 0).split(",", -1);
      NameCategory category = new NameCategory(names[0].strip(), projectWide);
      for (String name : names) {
        insertPhrase(name).category = category;
      }
    }
  }

  private Lexicon() {}

  /// Mutated only by the static initializer. `phrase` is empty if no phrase ends at this node.
  static final class TrieNode {
    private @Nullable Map<String, TrieNode> children;
    String phrase = "";
    long cues;
    @Nullable NameCategory category;

    @Nullable TrieNode findChild(String word) {
      return children == null ? null : children.get(word);
    }
  }

  private static TrieNode insertPhrase(String phrase) {
    TrieNode node = ROOT;
    for (Token word : Tokenizer.splitWords(phrase)) {
      TrieNode child = node.findChild(word.text());
      if (child == null) {
        child = new TrieNode();
        if (node.children == null) {
          node.children = new HashMap<>();
        }
        node.children.put(word.text(), child);
      }
      node = child;
    }
    node.phrase = phrase.strip().replace(' ', '_');
    return node;
  }
}
