package dev.carryover.bench.model;

import java.util.List;
import java.util.Locale;

/// Accumulates precision and recall over messages. A message is correct if it yields a memory of at
/// most 300 characters that contains a required phrase.
final class ExtractionMetrics {
  private int correctCount;
  private int predictedCount;
  private int positiveCount;
  private int negativeCount;
  private int falsePositiveCount;

  /// Counts `message`, from which the memories with `memoryTexts` were extracted.
  void addMessage(LabelledMessage message, List<String> memoryTexts) {
    correctCount += memoryTexts.stream().anyMatch(message::isCorrectMemory) ? 1 : 0;
    predictedCount += memoryTexts.isEmpty() ? 0 : 1;
    positiveCount += message.positive() ? 1 : 0;
    if (message.randomSample() && !message.positive()) {
      negativeCount++;
      falsePositiveCount += memoryTexts.isEmpty() ? 0 : 1;
    }
  }

  private double getPrecision() {
    return toPercent(correctCount, predictedCount);
  }

  private double getRecall() {
    return toPercent(correctCount, positiveCount);
  }

  private double getF1() {
    return toPercent(2 * correctCount, predictedCount + positiveCount);
  }

  private double getFalsePositiveRate() {
    return toPercent(falsePositiveCount, negativeCount);
  }

  private static double toPercent(int part, int total) {
    return total == 0 ? 0 : 100.0 * part / total;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "precision %5.1f  recall %5.1f  F1 %5.1f  false positives %4.1f  (%d positive, %d negative)",
        getPrecision(),
        getRecall(),
        getF1(),
        getFalsePositiveRate(),
        positiveCount,
        negativeCount);
  }
}
