package dev.carryover.tools;

import java.util.Map;

/// The definition of one tool, for a framework to adapt.
///
/// @param name the name by which the model calls the tool
/// @param description one sentence for the model
/// @param inputSchema the JSON Schema of the arguments
/// @param effect what a call does to the stored memories
/// @param handler runs a call
public record MemoryTool(
    String name, String description, String inputSchema, Effect effect, Handler handler) {
  /// What a tool does to the stored memories.
  public enum Effect {
    READ,
    ADD,
    REMOVE
  }

  /// The implementation of a tool.
  @FunctionalInterface
  public interface Handler {
    /// Returns the result for the model, in which stored text is escaped.
    ///
    /// @param arguments the parsed JSON arguments
    /// @throws IllegalArgumentException if an argument is invalid; the message is for the model
    String handleCall(ToolCaller caller, Map<String, Object> arguments);
  }
}
