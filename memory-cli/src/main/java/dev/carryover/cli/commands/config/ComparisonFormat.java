package dev.carryover.cli.commands.config;

import dev.carryover.Item;
import dev.carryover.cli.io.JsonViews;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.TextStyle;
import dev.carryover.eval.Comparison;
import dev.carryover.eval.Comparison.Difference;
import dev.carryover.eval.Comparison.Totals;
import dev.carryover.io.Dates;
import dev.carryover.io.Json;
import dev.carryover.text.Texts;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// The text and JSON output of `eval`.
final class ComparisonFormat {
  private static final int MAX_TEXT_LENGTH = 100;
  private static final int LABEL_WIDTH = 26;
  private static final int VALUE_WIDTH = 12;

  private ComparisonFormat() {}

  /// Prints each difference, and then the totals of both configurations.
  static void printComparison(Printer printer, Comparison comparison, String candidateName) {
    comparison.differences().forEach(difference -> printDifference(printer, difference));
    printer.printLine(
        "Replayed ",
        Printer.formatCount(comparison.promptCount(), "prompt", "prompts"),
        " of ",
        Printer.formatCount(comparison.sessionCount(), "session", "sessions"),
        ": ",
        Printer.formatCount(comparison.differences().size(), "context differs", "contexts differ"),
        comparison.differences().isEmpty()
            ? "."
            : " (- only now, + only with " + candidateName + ").");
    printRow(printer, "", "now", candidateName);
    Map<String, String> candidateValues = formatTotals(comparison.candidate());
    formatTotals(comparison.baseline())
        .forEach((label, value) ->
            printRow(printer, label, value, candidateValues.getOrDefault(label, "")));
    comparison.baseline().warnings().forEach(warning -> printer.printLine("now: ", warning));
    comparison
        .candidate()
        .warnings()
        .forEach(warning -> printer.printLine(candidateName, ": ", warning));
  }

  private static void printDifference(Printer printer, Difference difference) {
    printer.printLine(
        TextStyle.DIM.applyTo(Dates.formatDateTime(difference.time()) + "  "),
        TextStyle.BOLD.applyTo(
            difference.prompt().map(ComparisonFormat::abbreviateText).orElse("(the brief)")),
        TextStyle.DIM.applyTo(
            "  %d → %d tokens"
                .formatted(difference.baseline().tokens(), difference.candidate().tokens())));
    printItems(printer, "-", difference.listRemovedItems());
    printItems(printer, "+", difference.listAddedItems());
    printer.printLine();
  }

  private static void printItems(Printer printer, String sign, List<Item> items) {
    for (Item item : items) {
      printer.printLine("  ", sign, " ", item.id(), "  ", abbreviateText(item.text()));
    }
  }

  private static String abbreviateText(String text) {
    return Texts.truncate(Texts.collapseWhitespace(text), MAX_TEXT_LENGTH);
  }

  private static void printRow(Printer printer, String label, String baseline, String candidate) {
    printer.printLine(
        Printer.padRight(label, LABEL_WIDTH), Printer.padRight(baseline, VALUE_WIDTH), candidate);
  }

  private static Map<String, String> formatTotals(Totals totals) {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("Tokens in briefs", Printer.formatNumber(totals.briefTokens()));
    values.put("Tokens at prompts", Printer.formatNumber(totals.promptTokens()));
    values.put("Prompts with an injection", Printer.formatNumber(totals.injectedPromptCount()));
    values.put("Median latency (ms)", formatDecimal(toMillis(totals.medianLatency())));
    values.put("95th percentile (ms)", formatDecimal(toMillis(totals.p95Latency())));
    totals
        .retrieval()
        .ifPresent(metrics -> {
          values.put("recall@" + metrics.k(), formatDecimal(metrics.recall()));
          values.put("MRR", formatDecimal(metrics.meanReciprocalRank()));
        });
    return values;
  }

  private static String formatDecimal(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }

  private static double toMillis(Duration duration) {
    return duration.toNanos() / 1e6;
  }

  static Map<String, Object> createJsonView(Comparison comparison) {
    return Json.createObject(
        "sessions", comparison.sessionCount(),
        "prompts", comparison.promptCount(),
        "baseline", createJsonView(comparison.baseline()),
        "candidate", createJsonView(comparison.candidate()),
        "differences",
            comparison.differences().stream().map(ComparisonFormat::createJsonView).toList());
  }

  private static Map<String, Object> createJsonView(Totals totals) {
    Map<String, Object> view =
        Json.createObject(
            "brief_tokens", totals.briefTokens(),
            "prompt_tokens", totals.promptTokens(),
            "injected_prompts", totals.injectedPromptCount(),
            "median_ms", toMillis(totals.medianLatency()),
            "p95_ms", toMillis(totals.p95Latency()),
            "warnings", totals.warnings());
    totals
        .retrieval()
        .ifPresent(metrics -> {
          view.put("k", metrics.k());
          view.put("recall", metrics.recall());
          view.put("mrr", metrics.meanReciprocalRank());
        });
    return view;
  }

  private static Map<String, Object> createJsonView(Difference difference) {
    Map<String, Object> view =
        Json.createObject(
            "session", difference.session(),
            "time", difference.time(),
            "baseline_tokens", difference.baseline().tokens(),
            "candidate_tokens", difference.candidate().tokens(),
            "removed", difference.listRemovedItems().stream().map(JsonViews::of).toList(),
            "added", difference.listAddedItems().stream().map(JsonViews::of).toList());
    difference.prompt().ifPresent(prompt -> view.put("prompt", prompt));
    return view;
  }
}
