package dev.carryover.review;

import dev.carryover.io.Json;
import dev.carryover.text.Texts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Derives Claude Code permission rules from the prohibitions that such rules can enforce.
public final class DenyRules {
  private static final Pattern PROHIBITION =
      Pattern.compile(
          "(?i)(?:\\b(?:never|don['’]t(?: ever)?|do not(?: ever)?|must not)\\s+|(?:不要|禁止|不准|不得|别)(?:直接|手动)?)"
              + "(?<verb>read|open|cat|print|access|读取|读|打开|查看|访问"
              + "|(?<edit>edit|modify|change|touch|write to|overwrite|修改|编辑|改动|改)"
              + "|(?<run>run|execute|运行|执行))"
              + "(?: or (?<also>\\w+))?\\s*"
              + "(?:(?:the|any|anything|files?|in|under|from)\\s+){0,4}"
              + "(?<target>`[^`()\\n]{1,80}`|[\\w~.*/@-]{2,120})");

  /// With any of these words the prohibition is conditional, and a deny rule would be too broad.
  private static final Pattern CONDITION_WORD =
      Pattern.compile("(?i)\\b(?:unless|without|except|before|until|while|when|if)\\b|除非|之前");

  private static final Pattern PATH_LIKE = Pattern.compile("\\S*(?:/|\\.[A-Za-z])\\S*");

  private DenyRules() {}

  /// Returns the deny rules for a `text` such as "Never read .env", or an empty list if it contains
  /// no enforceable prohibition.
  public static List<String> deriveRules(String text) {
    Set<String> rules = new LinkedHashSet<>();
    for (String sentence : Texts.splitSentences(text)) {
      Matcher match = PROHIBITION.matcher(sentence);
      while (match.find() && !CONDITION_WORD.matcher(sentence).find()) {
        addRules(match, rules);
      }
    }
    return List.copyOf(rules);
  }

  /// Returns `rules` as the JSON of a settings file.
  public static String formatSettings(List<String> rules) {
    return Json.serialize(Map.of("permissions", Map.of("deny", rules)));
  }

  private static void addRules(Matcher match, Set<String> rules) {
    boolean quoted = match.group("target").startsWith("`");
    String target = match.group("target").replace("`", "").strip().replaceFirst("\\.+$", "");
    if (match.group("run") != null) {
      // Only backticks delimit a command.
      if (quoted) {
        rules.add("Bash(" + target + " *)");
      }
    } else if (PATH_LIKE.matcher(target).matches()) {
      String path = toRulePath(target) + (target.endsWith("/") ? "**" : "");
      String secondVerb =
          Objects.requireNonNullElse(match.group("also"), "").toLowerCase(Locale.ROOT);
      if (match.group("edit") == null || secondVerb.equals("read")) {
        rules.add("Read(" + path + ")");
      }
      if (match.group("edit") != null || secondVerb.matches("edit|modify|change|write|touch")) {
        rules.add("Edit(" + path + ")");
      }
    }
  }

  /// In a rule, one leading slash means the project directory, and two mean the file system root.
  private static String toRulePath(String path) {
    if (path.startsWith("/")) {
      return "/" + path;
    }
    return path.matches("(?:~/|\\./|\\*).*") ? path : "./" + path;
  }
}
