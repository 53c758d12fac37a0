package dev.carryover.model;

import dev.carryover.Turn;
import dev.carryover.text.Analyzer;
import dev.carryover.text.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/// Detects the user turns that justify a call. Most turns that contain a memory have no trigger
/// word, so it rejects only acknowledgements, routine commands and short questions.
final class TurnFilter {
  private static final int MIN_QUESTION_TERMS = 10;

  private static final Pattern RULE_KEYWORD_PATTERN =
      Pattern.compile(
          "(?i)\\b(?:always|never|remember|instead|from now|stop|don['’]?t|not|no|wrong|only|should|use|keep)\\b"
              + "|以后|总是|记住|不要|别|错|应该|用");

  private static final Pattern ROUTINE_CHINESE_PATTERN =
      Pattern.compile("好的?|是的?|可以|继续|谢谢|确认|开始|执行|提交|推送|重试|测试|运行|代码|一下|没问题|[请行对嗯吧了啊并]");

  private static final Set<String> ROUTINE_TERMS =
      Analyzer.extractDistinctTerms(
          "ok okay yes yeah yep y sure thanks thank great good nice cool perfect looks sounds lgtm hi"
              + " hello please go ahead continue proceed resume next try again retry run rerun test"
              + " build fix commit push merge pr changes let's now still error failing work done");

  private TurnFilter() {}

  static boolean isSubstantive(Turn userTurn, List<String> triggerWords) {
    String text = userTurn.text().toLowerCase(Locale.ROOT);
    return userTurn.act() != Turn.Act.PROMPT
        || triggerWords.stream().anyMatch(word -> text.contains(word.toLowerCase(Locale.ROOT)))
        || RULE_KEYWORD_PATTERN.matcher(text).find()
        || Texts.splitSentences(text).stream().anyMatch(TurnFilter::hasEnoughNonRoutineTerms);
  }

  private static boolean hasEnoughNonRoutineTerms(String sentence) {
    long termCount =
        Analyzer.extractTerms(ROUTINE_CHINESE_PATTERN.matcher(sentence).replaceAll(" ")).stream()
            .filter(term -> !ROUTINE_TERMS.contains(term))
            .count();
    boolean isQuestion = sentence.strip().endsWith("?") || sentence.strip().endsWith("？");
    return termCount >= (isQuestion ? MIN_QUESTION_TERMS : 1);
  }
}
