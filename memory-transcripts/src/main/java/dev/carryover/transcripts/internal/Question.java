package dev.carryover.transcripts.internal;

import dev.carryover.Turn.Act;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/// A question that the agent asks through a tool. All four agents use the same fields for it.
///
/// @param text the question
/// @param options the options, each with a `label` and a `description`
public record Question(String text, List<JsonObject> options) {
  /// The separator of the labels in an answer with several selected options.
  private static final String LABEL_SEPARATOR = ", ";

  /// Returns the questions in the `arguments` of a tool call.
  public static List<Question> parseAll(JsonObject arguments) {
    return arguments.getObjects("questions").stream()
        .map(question ->
            new Question(question.getString("question"), question.getObjects("options")))
        .toList();
  }

  /// Emits this question, the options that `answers` select, and the remainder of `answers` as
  /// typed text. Emits nothing if the user did not answer.
  public void emitWithAnswers(String id, List<String> answers, TurnEmitter emitter) {
    StringJoiner selectedOptions = new StringJoiner("\n");
    StringJoiner typedText = new StringJoiner("\n");
    for (String answer : answers) {
      String remainder = answer.strip();
      for (Optional<JsonObject> option = findLeadingOption(remainder);
          option.isPresent();
          option = findLeadingOption(remainder)) {
        selectedOptions.add(describeOption(option.get()));
        int end = option.get().getString("label").length() + LABEL_SEPARATOR.length();
        remainder = remainder.substring(Math.min(end, remainder.length()));
      }
      if (!remainder.isBlank()) {
        typedText.add(remainder);
      }
    }
    if (selectedOptions.length() > 0 || typedText.length() > 0) {
      // A typed answer may refer to the options, as in "both".
      emitter.emitMessage(
          id + "-question", Act.QUESTION, selectedOptions.length() > 0 ? text : formatWithLabels());
      emitter.emitMessage(id + "-option", Act.APPROVAL, selectedOptions.toString());
      emitter.emitMessage(id + "-answer", Act.ANSWER, typedText.toString());
    }
  }

  private Optional<JsonObject> findLeadingOption(String answer) {
    return options.stream()
        .filter(option -> !option.getString("label").isEmpty())
        .filter(option ->
            (answer + LABEL_SEPARATOR).startsWith(option.getString("label") + LABEL_SEPARATOR))
        .max(Comparator.comparingInt(option -> option.getString("label").length()));
  }

  private static String describeOption(JsonObject option) {
    String label = option.getString("label").replace(" (Recommended)", "");
    String description = option.getString("description");
    return description.isBlank() ? label : label + ": " + description;
  }

  private String formatWithLabels() {
    return options.isEmpty()
        ? text
        : options.stream()
            .map(option -> option.getString("label"))
            .collect(Collectors.joining(" / ", text + " (", ")"));
  }
}
