package dev.carryover.rules.lesson;

import dev.carryover.Entry;
import dev.carryover.Turn;
import dev.carryover.text.Analyzer;
import dev.carryover.text.ErrorSignature;
import dev.carryover.text.Texts;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/// A failed command whose error has a signature.
///
/// @param excerpt the line of the output that the signature is computed from
record CommandFailure(Entry entry, CommandLine commandLine, String signature, String excerpt) {
  private static final int MAX_ANALYZED_OUTPUT_LENGTH = 4_000;

  private static final Pattern CODE_FAILURE =
      Pattern.compile(
          "(?i)assert|expected .{0,80}(?:to |but |got )|\\d+ problems?|not assignable|cannot find symbol");

  /// Matches a test runner's failure count, which it also prints after a configuration error.
  private static final Pattern FAILED_TESTS =
      Pattern.compile("(?i)\\d+ (?:tests? )?fail(?:ed|ing)|--- FAIL|Tests run:");

  private static final Set<String> COMMON_TERMS =
      Analyzer.extractDistinctTerms(
          "error failed cannot find module file package config run use version name json js node src build test require import true false");

  /// Returns empty unless `entry` is the failure of a command that can have a lesson.
  static Optional<CommandFailure> parse(Entry entry) {
    Turn turn = entry.turn();
    if (turn.act() != Turn.Act.FAILURE || HookDenialExtractor.isDenial(turn)) {
      return Optional.empty();
    }
    return CommandLine.parse(turn.text())
        .flatMap(line ->
            ErrorSignature.of(turn.detail())
                .map(signature ->
                    new CommandFailure(
                        entry, line, signature, ErrorSignature.extractExcerpt(turn.detail()))));
  }

  String getOutput() {
    return entry.turn().detail();
  }

  /// Returns true if the output reports a defect of the code under development.
  boolean isCodeFailure() {
    return CODE_FAILURE.matcher(getOutput()).find();
  }

  boolean isCodeOrTestFailure() {
    return isCodeFailure() || FAILED_TESTS.matcher(getOutput()).find();
  }

  /// Returns the terms of the output that can relate a later step to this error.
  Set<String> extractDistinctiveTerms() {
    Set<String> terms =
        Analyzer.extractDistinctTerms(Texts.truncate(getOutput(), MAX_ANALYZED_OUTPUT_LENGTH));
    terms.removeIf(term -> term.length() <= 2 || COMMON_TERMS.contains(term));
    return terms;
  }
}
