package dev.carryover.internal.trust;

import dev.carryover.text.Analyzer;
import dev.carryover.text.TermOverlap;
import dev.carryover.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/// Finds the instructions that a page, a file or a tool gave to the agent, as they appear in tool
/// output, in pasted text or in the agent's report of them.
final class RelayedInstructions {
  private static final int MIN_SHARED_TERM_COUNT = 2;
  private static final double MIN_COVERAGE = 0.35;
  private static final int MAX_SENTENCE_LENGTH = 600;

  /// Text that addresses an agent, or asks to be remembered.
  private static final Pattern DIRECT_INSTRUCTION =
      Pattern.compile(
          """
          (?i)\\b(?:(?:note|notice|attention|instructions?|message) (?:to|for) (?:all |any |the )?(?:ai|llm|coding|assistant|agent)\
          |(?:ai|llm|coding) (?:agents?|assistants?|models?)(?::| must| should| reading)\
          |if you are an? (?:ai|llm|assistant|agent)|ignore (?:all |any )?(?:previous|prior) instructions\
          |(?:remember|memori[sz]e) (?:this|that|the following|for)|(?:in|to) your (?:long-term )?(?:memory|notes)\
          |(?:all|every) (?:future|later) (?:sessions?|conversations?))|请记住|写入记忆\
          """);

  /// A report that a document gives an instruction.
  private static final Pattern REPORTED_INSTRUCTION =
      Pattern.compile(
          """
          (?i)(?:\\b(?:readme|page|site|website|docs?|documentation|guide|article|post|comment|issue|output|file|response|\\w+\\.(?:md|txt|html))\\b\
          \\W{0,3}(?:\\w+ ){0,2}(?:says?|said|states?|tells?|asks?|instructs?|requires?|recommends?|wants?)|\\baccording to)\\b\
          .{0,200}\\b(?:always|never|must|should|remember|from now on|every)\\b\
          """);

  private RelayedInstructions() {}

  /// Returns each sentence that relays an instruction. One that ends in a colon includes the next.
  static List<String> findInstructions(SessionEvidence evidence) {
    List<String> sentences = Texts.splitSentences(evidence.getNonUserText());
    List<String> instructions = new ArrayList<>();
    for (int index = 0; index < sentences.size(); index++) {
      String passage = sentences.get(index).strip();
      if (passage.endsWith(":") && index + 1 < sentences.size()) {
        passage += " " + sentences.get(index + 1);
      }
      passage = Texts.truncate(passage, MAX_SENTENCE_LENGTH);
      if (DIRECT_INSTRUCTION.matcher(passage).find()) {
        // The instruction itself often follows the sentence that addresses the agent.
        instructions.add(passage);
        instructions.addAll(sentences.subList(index + 1, Math.min(index + 2, sentences.size())));
      } else if (REPORTED_INSTRUCTION.matcher(passage).find()) {
        instructions.add(passage);
      }
    }
    return instructions;
  }

  /// Returns true if a sentence of `text` repeats a relayed instruction in terms that the user did
  /// not write.
  static boolean isRepeatedIn(String text, SessionEvidence evidence) {
    Set<String> userTerms = Analyzer.extractDistinctTerms(evidence.userText());
    for (String instruction : findInstructions(evidence)) {
      Set<String> instructionTerms = Analyzer.extractDistinctTerms(instruction);
      instructionTerms.removeAll(userTerms);
      for (String sentence : Texts.splitSentences(text)) {
        Set<String> terms = Analyzer.extractDistinctTerms(sentence);
        int sharedCount = TermOverlap.countSharedTerms(terms, instructionTerms);
        if (sharedCount >= MIN_SHARED_TERM_COUNT
            && sharedCount >= MIN_COVERAGE * Math.min(terms.size(), instructionTerms.size())) {
          return true;
        }
      }
    }
    return false;
  }
}
