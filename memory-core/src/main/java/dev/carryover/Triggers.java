package dev.carryover;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/// The limits of the trigger fields `keywords`, `paths` and `commands`.
public final class Triggers {
  /// The maximum number of values in one field.
  public static final int MAX_COUNT = 50;

  /// The maximum length of one value, in chars.
  public static final int MAX_LENGTH = 300;

  private Triggers() {}

  /// Returns `values` without duplicates.
  ///
  /// @param field the name of the field, for the error message
  /// @throws IllegalArgumentException if a value is blank, has a control character or is longer
  ///   than [#MAX_LENGTH], or if there are more than [#MAX_COUNT] values
  public static List<String> requireValid(String field, List<String> values) {
    List<String> distinct =
        List.copyOf(
            requireNonNull(values, field).size() < 2 ? values : new LinkedHashSet<>(values));
    if (distinct.size() > MAX_COUNT) {
      throw new IllegalArgumentException(
          "%s has %s values, but at most %s are allowed."
              .formatted(field, distinct.size(), MAX_COUNT));
    }
    for (String value : distinct) {
      String problem = describeProblem(value);
      if (!problem.isEmpty()) {
        // The value is not quoted, since it has not been redacted.
        throw new IllegalArgumentException(
            "Value %s of %s %s.".formatted(values.indexOf(value) + 1, field, problem));
      }
    }
    return distinct;
  }

  /// Returns the first [#MAX_COUNT] distinct and valid elements of `values`.
  public static List<String> retainValid(List<String> values) {
    List<String> valid = new ArrayList<>();
    for (String value : new LinkedHashSet<>(values)) {
      if (valid.size() < MAX_COUNT && describeProblem(value).isEmpty()) {
        valid.add(value);
      }
    }
    return valid;
  }

  /// Returns `existing`, followed by the new and valid elements of `added` up to [#MAX_COUNT].
  public static List<String> mergeValues(List<String> existing, List<String> added) {
    List<String> merged = new ArrayList<>(existing);
    for (String value : retainValid(added)) {
      if (merged.size() < MAX_COUNT && !merged.contains(value)) {
        merged.add(value);
      }
    }
    return merged;
  }

  /// Returns why `value` is invalid, or an empty string if it is valid.
  private static String describeProblem(String value) {
    if (value.isBlank()) {
      return "is blank";
    }
    if (value.length() > MAX_LENGTH) {
      return "has %s characters, but at most %s are allowed".formatted(value.length(), MAX_LENGTH);
    }
    for (int i = 0; i < value.length(); i++) {
      if (Character.isISOControl(value.charAt(i))) {
        return "contains a line break or another control character";
      }
    }
    return "";
  }
}
