package dev.carryover.cli.hook;

import dev.carryover.InjectedContext;
import dev.carryover.io.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/// The output of a hook. It cannot express a decision, so it never blocks or permits an action.
///
/// @param context the text for the model
/// @param message the text for the user, which the agent does not send to the model
record HookResponse(String context, String message) {
  static final HookResponse EMPTY = new HookResponse("", "");

  static HookResponse ofMessage(String message) {
    return new HookResponse("", message);
  }

  /// Returns a response that injects `injected`, and names its items to the user.
  static HookResponse ofInjection(InjectedContext injected) {
    return new HookResponse(injected.markdown(), UserMessages.describeInjection(injected));
  }

  /// Returns this response followed by `other`.
  HookResponse append(HookResponse other) {
    return new HookResponse(joinLines(context, other.context), joinLines(message, other.message));
  }

  private static String joinLines(String first, String second) {
    return first.isEmpty() || second.isEmpty()
        ? first + second
        : first.stripTrailing() + "\n" + second;
  }

  /// Returns one line of JSON with only the two fields that all agents accept, or an empty string.
  String toJson(String eventName) {
    Map<String, Object> output = new LinkedHashMap<>();
    if (!context.isEmpty()) {
      output.put(
          "hookSpecificOutput",
          Json.createObject("hookEventName", eventName, "additionalContext", context));
    }
    if (!message.isEmpty()) {
      output.put("systemMessage", message);
    }
    return output.isEmpty() ? "" : Json.serialize(output);
  }
}
